//! The solvers and the refinement loop, through the crate's public interface.

mod brute_force;
mod random;
mod support;
