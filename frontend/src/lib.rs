//! C text to a probabilistic control-flow graph.

mod analysis;
pub mod cfg;
mod diagnostic;
mod library;
mod request;
mod syntax;

pub use analysis::{Live, LiveFrame, Liveness, reduce};
pub use diagnostic::{Diagnostic, Place};
pub use request::{Deadline, Earnings, Input, Monitor};
