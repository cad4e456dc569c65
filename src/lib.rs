//! A verifier for probabilistic C programs.

mod answer;
mod command;
mod constants;
mod job;
mod limits;
mod message;
mod options;
mod output;
mod report;
mod supervisor;
mod worker;

// For the binary alone, and no part of the interface.
#[doc(hidden)]
pub use command::main as __command;
