//! Errors and warnings, placed in the text that the user wrote.

use std::ops::Range;
use std::sync::Arc;

use frontend::{Diagnostic, Place};

/// An error, a warning or an assumption.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Message {
    pub(crate) text: String,
    pub(crate) location: Option<Location>,
    pub(crate) hint: Option<String>,
    /// Further facts, such as the setting of the constants.
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    /// A line of a C file, counted from 1.
    Line { file: String, line: u32 },
    /// Bytes of a property or a model.
    Text(Arc<Document>, Range<usize>),
}

/// The text of a model, a properties file or one `--prop`.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Document {
    pub(crate) file: Option<String>,
    pub(crate) text: String,
}

impl Message {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), location: None, hint: None, notes: Vec::new() }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn note(mut self, note: Option<String>) -> Self {
        self.notes.extend(note);
        self
    }

    pub(crate) fn at(self, source: &Arc<Document>, span: Range<usize>) -> Self {
        Self { location: Some(Location::Text(source.clone(), span)), ..self }
    }

    /// The file and the line, counted from 1, at which it starts. A `--prop` has none.
    pub(crate) fn line(&self) -> Option<(&str, u32)> {
        match self.location.as_ref()? {
            Location::Line { file, line } => Some((file, *line)),
            Location::Text(source, span) => {
                let breaks = source.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                Some((source.file.as_ref()?, u32::try_from(breaks + 1).ok()?))
            }
        }
    }

    /// The text, the notes and the hint, each on a line.
    pub(crate) fn with_notes(&self) -> String {
        let notes = self.notes.iter().map(|note| format!("\nnote: {note}"));
        let hint = self.hint.iter().map(|hint| format!("\nhelp: {hint}"));
        std::iter::once(self.text.clone()).chain(notes).chain(hint).collect()
    }

    /// [`Self::with_notes`], after the file and the line.
    pub(crate) fn in_full(&self) -> String {
        self.line().map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default() + &self.with_notes()
    }
}

impl From<Diagnostic> for Message {
    fn from(Diagnostic { message, place, hint }: Diagnostic) -> Self {
        let location = place.map(|place| match place {
            Place::Line { file, line } => Location::Line { file, line },
            Place::Formula { text, span } => Location::Text(Arc::new(Document { file: None, text }), span),
        });
        Self { text: message, location, hint, notes: Vec::new() }
    }
}
