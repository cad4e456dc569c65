//! Questions about terms that are answered bit by bit: which values are possible, and how often.

mod blast;
mod count;
mod cuts;
mod draw;
mod meter;
mod sat;
mod thresholds;

pub(crate) use count::Count;
pub(crate) use cuts::cut_points;
pub(crate) use sat::{Constraint, Solver, TooHard, Usage};
pub(crate) use thresholds::Thresholds;
