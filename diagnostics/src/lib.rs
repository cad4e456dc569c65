//! Errors, warnings and assumptions, as data for the caller to print.

mod place;
mod spelling;

use std::fmt;

pub use place::{Document, Place};
pub use spelling::{did_you_mean, distance, nearest, resembles, suggestion};

/// A message about the user's input.
///
/// A parser that does not know the name of its file has a lighter kind of place `P`, such as a range of bytes. Its
/// caller [turns that](Self::map_place) into a [`Place`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic<P = Place> {
    /// The cause, in lower case and without a full stop.
    pub message: String,
    /// Where the cause is, if it is anywhere.
    pub place: Option<P>,
    /// Further facts, such as the state in which it happens.
    pub notes: Vec<String>,
    /// What the user can do about it.
    pub hint: Option<String>,
}

impl<P> Diagnostic<P> {
    /// One with no note and no hint.
    pub fn new(message: impl Into<String>, place: impl Into<Option<P>>) -> Self {
        Self { message: message.into(), place: place.into(), notes: Vec::new(), hint: None }
    }

    /// Sets the place.
    pub fn at(self, place: P) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Sets the hint.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.maybe_hint(Some(hint.into()))
    }

    /// Sets the hint, if there is one.
    pub fn maybe_hint(self, hint: Option<String>) -> Self {
        Self { hint: hint.or(self.hint), ..self }
    }

    /// Sets the hint to the [`suggestion`] for `name`, if there is one.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        self.maybe_hint(suggestion(name, candidates))
    }

    /// Adds a note.
    pub fn note(self, note: impl Into<String>) -> Self {
        self.maybe_note(Some(note.into()))
    }

    /// Adds a note, if there is one.
    pub fn maybe_note(mut self, note: Option<String>) -> Self {
        self.notes.extend(note);
        self
    }

    /// The same words, at the place that `convert` makes of its own.
    pub fn map_place<Q>(self, convert: impl FnOnce(P) -> Q) -> Diagnostic<Q> {
        let Self { message, place, notes, hint } = self;
        Diagnostic { message, place: place.map(convert), notes, hint }
    }
}

impl Diagnostic {
    /// One that is about no place.
    pub fn plain(message: impl Into<String>) -> Self {
        Self::new(message, None)
    }

    /// The file and the line, counted from 1, at which it starts.
    pub fn line(&self) -> Option<(&str, u32)> {
        self.place.as_ref()?.line()
    }

    /// The message, after the file and the line.
    pub fn one_line(&self) -> String {
        self.line().map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default() + &self.message
    }

    /// The message, the notes and the hint, each on a line.
    pub fn with_notes(&self) -> String {
        self.message.clone() + &self.further_lines()
    }

    /// [`Self::with_notes`], after the file and the line.
    pub fn in_full(&self) -> String {
        self.one_line() + &self.further_lines()
    }

    fn further_lines(&self) -> String {
        let notes = self.notes.iter().map(|note| format!("\nnote: {note}"));
        notes.chain(self.hint.iter().map(|hint| format!("\nhelp: {hint}"))).collect()
    }
}

impl<P> fmt::Display for Diagnostic<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl<P: fmt::Debug> std::error::Error for Diagnostic<P> {}
