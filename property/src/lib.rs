//! The grammar of properties and of properties files.
//!
//! It finds where each state formula starts and ends, and leaves the formula itself to the language of the
//! model, through [`Atom`]. Every span is a range of bytes of the text that was given.

mod ast;
mod error;
mod number;
mod parser;
mod token;

pub use ast::{Atom, Comparison, Deadline, Formula, Measure, Optimum, Path, Property, Question, Until};
pub use error::Error;
pub use number::decimal;
pub use parser::{Constants, parse, parse_file, parse_file_with, parse_with};

/// A range of bytes.
pub type Span = std::ops::Range<usize>;
