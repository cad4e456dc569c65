//! A property, as the reports see it, whatever it is asked of.

use std::sync::Arc;

use diagnostics::{Diagnostic, Document, Place};
use games::Bounds;
use property::{Optimum, Span};

/// One property to check.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) name: Option<String>,
    pub(crate) text: String,
    pub(crate) scale: Scale,
    /// For a threshold, which value decides it, and the bound if that is known before the work starts.
    pub(crate) threshold: Option<(Optimum, Option<f64>)>,
    /// Where it is written.
    pub(crate) document: Arc<Document>,
    pub(crate) span: Span,
}

/// What kind of value a property has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scale {
    Probability,
    Reward,
    /// 0 for false, and 1 for true.
    Truth,
    Number,
}

impl Scale {
    /// The bounds that hold before anything is known.
    pub(crate) fn widest_bounds(self) -> Bounds {
        match self {
            Self::Probability | Self::Truth => Bounds { lower: 0.0, upper: 1.0 },
            Self::Reward => Bounds { lower: 0.0, upper: f64::INFINITY },
            Self::Number => Bounds { lower: f64::NEG_INFINITY, upper: f64::INFINITY },
        }
    }

    /// What to write on an axis of such values.
    pub(crate) fn axis_title(self) -> &'static str {
        match self {
            Self::Probability => "probability",
            Self::Reward => "expected value",
            Self::Truth => "truth",
            Self::Number => "value",
        }
    }
}

impl Task {
    /// What goes before its text. A property of a JANI file has no text but its name.
    pub(crate) fn label(&self) -> String {
        self.name
            .as_ref()
            .filter(|name| **name != self.text)
            .map(|name| format!("\"{name}\": "))
            .unwrap_or_default()
    }

    /// The bound of a threshold.
    pub(crate) fn level(&self) -> Option<f64> {
        self.threshold?.1
    }

    /// A message that underlines the whole property.
    pub(crate) fn message(&self, text: impl Into<String>) -> Diagnostic {
        Diagnostic::new(text, Place::Text(self.document.clone(), self.span.clone()))
    }

    /// The text of its file from the end of the `earlier` task up to it.
    pub(crate) fn text_since(&self, earlier: Option<&Self>) -> &str {
        let earlier = earlier.filter(|earlier| Arc::ptr_eq(&earlier.document, &self.document));
        &self.document.text[earlier.map_or(0, |earlier| earlier.span.end)..self.span.start]
    }

    /// The names and numbers in its text.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_')
    }
}
