//! C text to a probabilistic control-flow graph.

pub mod cfg;
mod diagnostic;
mod library;
mod request;
mod syntax;

pub use diagnostic::{Diagnostic, Place};
pub use request::{Deadline, Earnings, Input, Monitor};
