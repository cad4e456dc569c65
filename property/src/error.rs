//! Mistakes in properties.

use crate::Span;

/// A mistake in a property.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The cause, in lower case and without a full stop.
    pub message: String,
    /// What to underline. It is empty where something is missing at the end.
    pub span: Span,
    /// What the user can do about it.
    pub hint: Option<String>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>, span: Span) -> Self {
        Self { message: message.into(), span, hint: None }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}
