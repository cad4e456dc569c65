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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// What is the matter.
    pub message: String,
    /// Where.
    pub place: Option<Place>,
    /// What to do about it.
    pub hint: Option<String>,
    /// A further fact, such as the state in which it happens.
    pub note: Option<String>,
}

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

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>, place: impl Into<Option<Place>>) -> Self {
        Self { message: message.into(), place: place.into(), hint: None, note: None }
    }

    pub(crate) fn of_syntax(error: property::Error, source: usize) -> Self {
        Self { hint: error.hint, ..Self::new(error.message, Place::new(source, error.span)) }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// With a hint that names the candidate most like `name`, if any is much like it.
    pub(crate) fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match property::suggestion(name, candidates) {
            Some(hint) => self.hint(hint),
            None => self,
        }
    }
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
