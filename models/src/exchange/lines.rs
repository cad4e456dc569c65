//! Reading files that are lines of words.

use dashu::rational::RBig;
use games::{NumberId, Numbers};
use rustc_hash::FxHashMap;

use super::KINDS;
use crate::expr::Type;
use crate::system::Variable;
use crate::{Diagnostic, ModelKind, Place};

/// The text of a file, with the number that its [places](Place) are to have.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    /// The number.
    pub source: usize,
    /// The text.
    pub text: &'a str,
}

/// Reads numbers, of which a file has few distinct ones.
#[derive(Default)]
pub(super) struct NumberReader<'a> {
    known: FxHashMap<&'a str, NumberId>,
}

impl<'a> Text<'a> {
    /// The lines that are not blank, and do not start with `comment`.
    pub(super) fn lines(self, comment: &'static str) -> impl Iterator<Item = &'a str> {
        self.text.lines().map(str::trim).filter(move |line| !line.is_empty() && !line.starts_with(comment))
    }

    /// The lines that start with `comment`, before any other but blank ones.
    pub(super) fn heading(self, comment: &'static str) -> impl Iterator<Item = &'a str> {
        self.text.lines().map(str::trim).take_while(move |line| line.is_empty() || line.starts_with(comment))
    }

    /// The type of model that has this `name`.
    pub(super) fn kind(self, name: &str) -> Result<ModelKind, Diagnostic> {
        let kind = KINDS.iter().find(|it| it.0.eq_ignore_ascii_case(name));
        kind.map(|it| it.1).ok_or_else(|| self.error("the types are `DTMC`, `CTMC` and `MDP`", name))
    }

    /// Where `part`, which is a slice of the text, is.
    pub(super) fn place(self, part: &str) -> Place {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Place::new(self.source, start..start + part.len())
    }

    pub(super) fn error(self, message: impl Into<String>, part: &str) -> Diagnostic {
        Diagnostic::new(message, self.place(part))
    }

    pub(super) fn ended(self, what: &str) -> Diagnostic {
        self.error(format!("the file ends before {what}"), &self.text[self.text.trim_end().len()..][..0])
    }

    /// A whole number below `limit`.
    pub(super) fn index(self, word: &str, limit: usize, what: &str) -> Result<usize, Diagnostic> {
        match word.parse::<usize>() {
            Ok(index) if index < limit => Ok(index),
            Ok(_) => Err(self.error(format!("{what} must be less than {limit}"), word)),
            Err(_) => Err(self.error(format!("expected {what}, found `{word}`"), word)),
        }
    }

    /// How many there are of something that the file has a line for.
    pub(super) fn count(self, word: &str, what: &str) -> Result<usize, Diagnostic> {
        self.index(word, self.text.len().max(1 << 20), &format!("the number of {what}"))
    }

    /// Refuses a file that was cut short.
    pub(super) fn check_count(self, word: &str, found: usize, what: &str) -> Result<(), Diagnostic> {
        if self.count(word, what)? == found {
            return Ok(());
        }
        Err(self.error(format!("this announces {word} {what}, but the file has {found}"), word))
    }
}

/// The value that `word` gives a `variable`, whose type and range are made to fit it.
pub(super) fn admit(variable: &mut Variable, word: &str) -> Option<i32> {
    let (ty, value) = match word {
        "true" | "false" => (Type::Bool, i32::from(word == "true")),
        _ => (Type::Int, word.parse().ok()?),
    };
    let fits = variable.low > variable.high || variable.ty == ty;
    (variable.ty, variable.low, variable.high) = (ty, variable.low.min(value), variable.high.max(value));
    fits.then_some(value)
}

/// A variable that has had no value yet.
pub(super) fn blank_variable(name: &str) -> Variable {
    Variable { name: name.to_owned(), ty: Type::Int, low: i32::MAX, high: i32::MIN }
}

impl<'a> NumberReader<'a> {
    /// A decimal or a fraction that is not negative.
    pub(super) fn read(
        &mut self,
        text: Text,
        word: &'a str,
        numbers: &mut Numbers,
    ) -> Result<NumberId, Diagnostic> {
        if let Some(&id) = self.known.get(word) {
            return Ok(id);
        }
        let (above, below) = word.split_once('/').unwrap_or((word, "1"));
        let quotient = |(above, below): (RBig, RBig)| (!below.is_zero()).then(|| above / below);
        let number = property::decimal(above).zip(property::decimal(below)).and_then(quotient);
        let number = number.filter(|number| *number >= RBig::ZERO).ok_or_else(|| {
            text.error(format!("expected a number that is not negative, found `{word}`"), word)
        })?;
        Ok(*self.known.entry(word).or_insert(numbers.intern(&number)))
    }
}
