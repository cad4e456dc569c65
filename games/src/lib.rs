//! Markov chains, MDPs and two-player stochastic games, and sound ways to solve them.
//!
//! An engine implements [`Abstraction`], and [`verify`] refines it until its games answer a [`Query`]. Each game is
//! solved once for each bound, by strongly connected components, in reverse topological order:
//!
//! | component | method | why it is sound |
//! | --- | --- | --- |
//! | a node on no cycle | one step in interval arithmetic | it rounds outwards |
//! | any with a cycle | attractors settle the values 0, 1 and infinity | there is no arithmetic |
//! | the rest, if sparse | strategy iteration, with elimination in 128-bit floats | the error has an a-priori bound, since nothing is subtracted |
//! | the rest, if soon left | Gauss-Seidel value iteration, which is optimistic in an MDP | a last sweep shows each bound to be inductive |
//! | any, for a tie or a fraction | strategy iteration in rationals | nothing is rounded |
//!
//! Each module depends only on those after it: `refine` (the loop and its [`Advice`]) and [`mdp`] (every state of a
//! concrete model), `endless` (plays that never end, and yet count), [`self_check`], `solve`, `graph`, `arithmetic` and `threads`.
//!
//! [`counter`], [`martingale`] and [`polyhedra`] have the mathematics with which an engine summarises a loop.
//!
//! Three words recur. A play ends at the *goal*, or at a *miss*, which is any other end. The *frontier* is the nodes
//! that have not been explored, and may be worth anything. A *side* is one of the two bounds, named by the direction in
//! which player 1 plays for it.

mod abstraction;
mod arithmetic;
mod cache;
pub mod counter;
mod endless;
mod game;
mod graph;
mod interrupt;
pub mod martingale;
pub mod mdp;
mod number;
pub mod polyhedra;
mod print;
mod query;
mod refine;
pub mod self_check;
mod solve;
mod threads;

pub use abstraction::{Abstraction, Advice, Pivot, Size};
pub use arithmetic::{Exact, Interval};
pub use cache::prefetch;
pub use endless::{Leg, Tour};
pub use game::{Game, Kind, MarkSet, NodeId, Player};
pub use interrupt::Interrupt;
pub use number::{NumberId, Numbers};
pub use query::{Comparison, Direction, Objective, Precision, Query, Threshold};
pub use refine::{
    Bounds, Knowledge, Outcome, Reason, Refinement, Round, Status, Strategy, bounds, strategy, verify,
};
