//! The library's interface. It makes the job that the command would, and gives it to the same worker.

mod check;
mod model;
mod outcome;

pub use check::Check;
pub use model::{Input, Model};
pub use outcome::{Diagnostic, Outcome, Pivot, Round, Status};
