// Monty Hall with a player who picks door 0 and always switches. The adversary is the host,
// who has a choice only when the car is behind door 0.
int opened;
bool won;

int main(void)
{
    int car = uniform(3);
    opened = car == 0 ? 1 + ndet(2) : 3 - car;
    int final_pick = 3 - opened;
    won = final_pick == car;
    return 0;
}

// RUN: --prop 'Pmin won'
// VALUE: 2/3
// WHY: native enumeration
