//! Refinement: from a solved game whose bounds differ to a more precise one.
//!
//! - `pivots`: the predicates that tell player 1's choices at a pivot apart.
//! - `preconditions`: those predicates, carried back by weakest preconditions.
//! - `tactics`: every means of making the next game more precise, and the schedule that orders them.
//! - `member` and `portfolio`: a sequence of ever more precise games, and several that take turns.
//! - `heuristics`: the choices that the method leaves open.

mod attempts;
pub mod heuristics;
mod member;
mod pivots;
mod portfolio;
mod preconditions;
mod round;
mod settings;
mod tactics;
mod variables;

pub(crate) use member::Member;
pub(crate) use portfolio::Portfolio;
pub use settings::Settings;
pub use tactics::{TACTICS, TacticEntry};
