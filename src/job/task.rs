//! A property, as the reports see it.

use std::sync::Arc;

use games::Bounds;
use models::prism::Scale;
use property::{Optimum, Span};

use crate::message::{Document, Message};

/// One property to check.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) name: Option<String>,
    pub(crate) text: String,
    pub(crate) scale: Scale,
    /// If it is a threshold, which value decides it, and the bound if that is known before the work starts.
    pub(crate) threshold: Option<(Optimum, Option<f64>)>,
    pub(super) source: Arc<Document>,
    pub(super) span: Span,
}

impl Task {
    /// The bounds that hold before anything is known.
    pub(crate) fn widest_bounds(&self) -> Bounds {
        match self.scale {
            Scale::Probability | Scale::Truth => Bounds { lower: 0.0, upper: 1.0 },
            Scale::Reward => Bounds { lower: 0.0, upper: f64::INFINITY },
            Scale::Number => Bounds { lower: f64::NEG_INFINITY, upper: f64::INFINITY },
        }
    }

    /// What to write on an axis of its values.
    pub(crate) fn axis_title(&self) -> &'static str {
        match self.scale {
            Scale::Probability => "probability",
            Scale::Reward => "expected value",
            Scale::Truth => "truth",
            Scale::Number => "value",
        }
    }

    /// The bound of a threshold.
    pub(crate) fn level(&self) -> Option<f64> {
        self.threshold?.1
    }

    /// A message that underlines the whole property.
    pub(crate) fn message(&self, text: impl Into<String>) -> Message {
        Message::new(text).at(&self.source, self.span.clone())
    }

    /// The text of its file from the end of the `earlier` task up to it.
    pub(crate) fn text_since(&self, earlier: Option<&Self>) -> &str {
        let earlier = earlier.filter(|earlier| Arc::ptr_eq(&earlier.source, &self.source));
        &self.source.text[earlier.map_or(0, |earlier| earlier.span.end)..self.span.start]
    }

    /// Its words.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_')
    }
}
