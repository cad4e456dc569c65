
// RUN: --prop 'Pmax=? [ F "end" ]'
// ENGINE: game
// REFUSED: TODO
// WHY: no main; there is no line to name
