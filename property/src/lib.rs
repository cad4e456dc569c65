//! The grammar of properties, for programs and for models.
//!
//! It reads the operators `P`, `R`, `S` and `E` and their paths, finds where each state formula and each bound starts and ends,
//! and leaves those to a [`Language`]. Every span is a range of bytes of the text that was given.

mod ast;
mod cursor;
mod number;
mod operator;
mod path;
mod program;
mod program_path;
mod token;
mod window;

pub use ast::{
    Comparison, Connective, Counted, Limit, Logic, Measure, Operator, Optimum, Path, Quantifier, Question,
    RewardName, Until, Window,
};
pub use cursor::Cursor;
pub use number::decimal;
pub use operator::{Language, operator, quantified};
pub use program::{Constants, Formula, Property, parse, parse_file, parse_file_with, parse_with};
pub use token::{Dialect, Kind, Token, one_line, span_of, tokenize};

/// A range of bytes.
pub type Span = std::ops::Range<usize>;

/// A mistake of syntax. It always has a place, which is empty where something is missing at the end.
pub type Error = diagnostics::Diagnostic<Span>;
