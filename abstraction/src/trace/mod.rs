//! From a solved game back to the program: its likeliest runs, and the lines that hold the bounds apart.

pub(crate) mod diagnosis;
mod observer;
pub(crate) mod replay;
mod run;
pub(crate) mod search;
mod traced;

pub use run::{Held, Integer, Pick, Picked, Run, TraceStep, Traced, Wanted};
