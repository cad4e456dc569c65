//! Mistakes of syntax.

use crate::Span;

/// A mistake in a text.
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
    /// An error with no hint.
    pub fn new(message: impl Into<String>, span: Span) -> Self {
        Self { message: message.into(), span, hint: None }
    }

    /// The error, with a hint.
    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

/// A hint that names the candidate most like `name`, if any is much like it.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let distance = |other: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    let (distance, nearest) = candidates.into_iter().map(|other| (distance(other), other)).min()?;
    (3 * distance <= name.len()).then(|| format!("did you mean `{nearest}`?"))
}
