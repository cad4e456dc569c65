//! Markov chains, MDPs and two-player stochastic games, and sound ways to solve them.

mod abstraction;
mod game;
mod interrupt;
mod number;
mod query;

pub use abstraction::{Abstraction, Advice, Pivot, Size};
pub use game::{Game, Kind, NodeId, Player};
pub use interrupt::Interrupt;
pub use number::{NumberId, Numbers};
pub use query::{Comparison, Direction, Objective, Precision, Query, Threshold};
