int main(void)
{
    __asm__ volatile("ud2" :::);
    return 0;
}

// RUN: --prop 'P<=0.5 exit_status != 0'
// VERDICT: unknown
// SAYS: inline assembly
// WHY: the instruction raises SIGILL
