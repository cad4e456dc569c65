//! The PRISM language and the explicit engine, from text to bounds. These are one crate, since each takes time to
//! build.

mod cases;
mod exchange;
mod refusals;
mod support;
