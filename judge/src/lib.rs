//! Judges the `qprover` binary by programs that are compiled with `cc` and run natively.
//!
//! The judge sees only qprover's flags and JSON, and depends on no other crate of the workspace, so a fault
//! in qprover cannot also be a fault in the expected value. `docs/testing.md` gives the commands.

pub mod csmith;
pub mod layout;
mod native;
mod prover;
pub mod random;
mod report;
pub mod suite;
pub mod systems;
mod tree;
pub mod undefined;
mod value;

pub use prover::Prover;
pub use report::{Finding, Report, Verdict};
