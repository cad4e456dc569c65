//! What the front end tells the user: errors, warnings and assumptions, as data for the caller to print.

use std::ops::Range;

/// A message about the user's input.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    /// The cause, in lower case and without a full stop.
    pub message: String,
    /// Where the cause is, if it is anywhere.
    pub place: Option<Place>,
    /// What the user can do about it.
    pub hint: Option<String>,
}

/// A place in the user's input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A line of a C file. Macro expansion moves columns, so there is none.
    Line {
        /// The path as the preprocessor names it.
        file: String,
        /// Counted from 1.
        line: u32,
    },
    /// Part of a formula of the [`Monitor`](crate::Monitor).
    Formula {
        /// The whole formula, as it was given.
        text: String,
        /// The bytes of `text` at fault.
        span: Range<usize>,
    },
}
