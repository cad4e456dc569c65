//! Passes that make a program smaller, and the analyses behind them.

mod flow;
mod liveness;
mod tidy;

pub use liveness::{Live, LiveFrame, Liveness};

use crate::cfg::Program;

/// A smaller program with the same value. Each function's nodes are numbered in reverse postorder.
pub fn reduce(mut program: Program) -> Program {
    tidy::tidy(&mut program);
    program
}
