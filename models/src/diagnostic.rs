//! Errors, warnings and assumptions, placed in the text that the user wrote.

use games::mdp::Interrupted;
use property::Span;

/// Bytes of one of the texts that were read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// The number that the text was given when it was parsed.
    pub source: usize,
    start: u32,
    end: u32,
}

/// An error, a warning or an assumption.
pub type Diagnostic = diagnostics::Diagnostic<Place>;

/// Why there is no result.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The interrupt was raised.
    Interrupted,
    /// The model or the property is at fault.
    Refused(Diagnostic),
    /// The model or the property is beyond this engine's limits, though another engine may handle it.
    Outgrown(Diagnostic),
}

impl Place {
    /// The offsets fit in 32 bits, since longer files are refused.
    pub(crate) fn new(source: usize, span: Span) -> Self {
        Self { source, start: span.start as u32, end: span.end as u32 }
    }

    /// The bytes.
    pub fn span(self) -> Span {
        self.start as usize..self.end as usize
    }

    /// From the start of this place to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

/// A mistake of syntax in the text with the number `source`.
pub(crate) fn in_source(error: property::Error, source: usize) -> Diagnostic {
    error.map_place(|span| Place::new(source, span))
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(diagnostic)
    }
}

impl From<Box<Diagnostic>> for Stop {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self::Refused(*diagnostic)
    }
}

impl From<Interrupted> for Stop {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}
