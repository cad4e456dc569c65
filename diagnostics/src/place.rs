//! Places in the user's input.

use std::ops::Range;
use std::sync::Arc;

/// A place in the user's input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A line of a file. In C, macro expansion moves columns, so there is none.
    Line {
        /// The path, as the user or the preprocessor names it.
        file: String,
        /// Counted from 1.
        line: u32,
    },
    /// Some bytes of a text.
    Text(Arc<Document>, Range<usize>),
}

/// The text of a model, of a properties file, or of one property or formula.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Document {
    /// The file that it was read from, if any.
    pub file: Option<String>,
    /// The whole text.
    pub text: String,
}

impl Place {
    /// Some bytes of a formula that comes from no file.
    pub fn in_formula(text: &str, span: Range<usize>) -> Self {
        Self::Text(Arc::new(Document { file: None, text: text.to_owned() }), span)
    }

    /// The file and the line, counted from 1, at which it starts.
    pub fn line(&self) -> Option<(&str, u32)> {
        match self {
            Self::Line { file, line } => Some((file, *line)),
            Self::Text(document, span) => {
                let breaks = document.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                Some((document.file.as_ref()?, u32::try_from(breaks + 1).ok()?))
            }
        }
    }
}
