
// RUN: --prop 'Pmax=? [ F "end" ]'
// ENGINE: game
// REFUSED: no function `main`
// WHY: no main; there is no line to name
