//! The PRISM language, JANI and the explicit engine, from text to bounds. These are one crate, since each takes time to
//! build.

mod automata;
mod cases;
mod exchange;
mod jani;
mod large;
mod partial;
mod refusals;
mod support;
