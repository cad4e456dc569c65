//! From a solved game back to the program: its likeliest runs, and the lines that hold the bounds apart.

pub(crate) mod diagnosis;
mod observer;
pub(crate) mod replay;
mod run;
pub(crate) mod search;
mod simulate;
mod traced;
pub(crate) mod used_functions;

pub use run::{Integer, NamedValue, Pick, Picked, Run, TraceStep, Traced, Wanted};
pub use simulate::{SampleEnd, Simulator};
pub use used_functions::UsedFunction;
