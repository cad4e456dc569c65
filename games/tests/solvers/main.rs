//! The solvers and the refinement loop, through the crate's public interface.

mod brute_force;
mod large;
mod printing;
mod random;
mod refinement;
mod support;
mod traps;
