//! Questions about terms that are answered bit by bit: which values are possible, and how often.

mod blast;
mod count;
mod sat;

pub(crate) use count::distribution;
pub(crate) use sat::{Constraint, Solver};
