//! From a probabilistic control-flow graph to a stochastic game, by game-based abstraction refinement
//! (Kattenbelt, Kwiatkowska, Norman and Parker).
//!
//! The modules follow the method, and each uses just those before it:
//!
//! 1. `term`: word-level terms over symbols.
//! 2. `solver`: SAT, ALL-SAT and model counting for terms.
//! 3. `execute`: symbolic execution of the CFG, one large block at a time.
//! 4. `state`: symbolic and abstract states, and the graph of large blocks.
//! 5. `boolean_program`: predicate abstraction of each block.
//! 6. `game`: the two-player game over abstract states. The crate `games` solves it. It has parts from
//!    `loops`, which summarises loops, from `merging`, which merges the paths of a finite program, from `houdini`,
//!    `polyhedra` and `pdr`, which rule branches of the whole `flow` out by invariants, and from `fuzzing`, which finds inputs by random runs.
//! 7. `refine`: from the solved game to new predicates, by pivots and weakest preconditions.
//! 8. `trace`: from the solved game to runs and source lines.
//! 9. `engine`: all of these, behind the interface of the refinement loop.
//! 10. `verify`: the loops for one property, with undefined behaviour and the runs that do not end.

mod boolean_program;
mod effort;
mod engine;
mod execute;
mod flow;
mod fuzzing;
mod game;
mod houdini;
mod interner;
mod loop_nest;
mod loops;
mod merging;
mod pdr;
mod polyhedra;
mod refine;
mod solver;
mod state;
mod term;
mod trace;
mod tuning;
mod verify;

pub use boolean_program::{PrintedProgram, UserPredicate};
pub use engine::{Engine, ExplicitEngine, GameEngine, Method};
pub use execute::Tracking;
pub use refine::{Settings, TACTICS, TacticEntry, heuristics};
pub use trace::{
    Integer, NamedValue, Pick, Picked, Run, SampleEnd, Simulator, TraceStep, Traced, UsedFunction, Wanted,
};
pub use verify::{Answer, OpenChecks, Progress, Question, Unfinished, UnfinishedKind, Verifier};
