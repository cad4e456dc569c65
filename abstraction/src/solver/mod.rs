//! Decision procedures for terms: which values are possible, and how often.
//!
//! | module | question | method |
//! | --- | --- | --- |
//! | `sat` | one model, or all (ALL-SAT) | bit-blasting (`blast`), and a SAT solver behind `backend` |
//! | `incremental` | one model, or the assumptions that fail, under clauses that are kept | the same |
//! | `intervals` | all models of comparisons with constants | sets of intervals |
//! | `truth_table` | all models of deep terms over a few bits | evaluation |
//! | `cuts` | the same, roughly, for terms with long sums | cut points, and then SAT |
//! | `elimination` | whether equations between products imply another | solving equations |
//! | `count` | the distribution of terms over uniform draws | model counting on BDDs |
//! | `diagram` | the values of terms over draws and choices, as a game | BDDs of a `circuit`, in each `order` |
//! | `belief`, `oblivious` | that game, or bounds, from a diagram whose order shows the adversary too much | distributions over its nodes, and fixed strategies |
//! | `symmetry`, `projection` | terms that give the same game with a smaller diagram | renaming draws, and ALL-SAT |

mod backend;
mod balance;
mod batsat;
mod bdd;
mod belief;
mod blast;
mod circuit;
mod clauses;
mod count;
mod cuts;
mod diagram;
mod draw;
mod elimination;
mod incremental;
mod intervals;
mod lift;
mod oblivious;
mod order;
mod parity;
mod projection;
mod sat;
mod symmetry;
mod truth_table;
mod varisat;

pub(crate) use backend::TooHard;
pub(crate) use count::Count;
pub(crate) use cuts::cut_points;
pub(crate) use diagram::{Decision, Race, Source};
pub(crate) use draw::sole_remainder;
pub(crate) use elimination::decide_by_algebra;
pub(crate) use incremental::Incremental;
pub(crate) use intervals::Intervals;
pub(crate) use lift::Lifter;
pub(crate) use projection::projected;
pub(crate) use sat::{Constraint, Solver, Usage};
pub(crate) use truth_table::TruthTable;
