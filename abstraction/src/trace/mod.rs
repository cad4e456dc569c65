//! From a solved game back to the program: its likeliest runs, and the lines that hold the bounds apart.

pub(crate) mod diagnosis;
mod observer;
pub(crate) mod reliance;
pub(crate) mod replay;
mod run;
pub(crate) mod search;
mod simulate;
mod traced;

pub use reliance::Reliance;
pub use run::{Held, Integer, Pick, Picked, Run, TraceStep, Traced, Wanted};
pub use simulate::{SampleEnd, Simulator};
