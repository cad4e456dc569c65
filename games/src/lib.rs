//! Markov chains, MDPs and two-player stochastic games, and sound ways to solve them.

mod abstraction;
mod arithmetic;
mod game;
mod graph;
mod interrupt;
mod number;
mod print;
mod query;
mod refine;
mod solve;

pub use abstraction::{Abstraction, Advice, Pivot, Size};
pub use arithmetic::Exact;
pub use game::{Game, Kind, NodeId, Player};
pub use interrupt::Interrupt;
pub use number::{NumberId, Numbers};
pub use query::{Comparison, Direction, Objective, Precision, Query, Threshold};
pub use refine::{Bounds, Outcome, Reason, Round, Status, verify};
