// The range of a choice depends on an earlier wide draw, so not every state can reach every outcome.
bool goal;

int main(void)
{
    int range = uniform(2000000) < 600000 ? 2000000000 : 2;
    int pick = ndet(range);
    goal = pick == 1999999999;
    return 0;
}

// RUN: --prop 'Pmax goal'
// ENGINE: game
// VALUE: 3/10
// WHY: only the wide range holds the goal
