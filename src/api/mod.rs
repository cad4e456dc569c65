//! The library's interface: builders that fill in a request, and copies of the findings that are safe to make public.

mod check;
mod model;
mod outcome;
mod stop;

pub use check::{Check, tactics};
pub use model::{Input, Model};
pub use outcome::{Diagnostic, Outcome, Pivot, Reason, Round, Run, Status, Step, Unfinished};
pub use stop::Stop;
