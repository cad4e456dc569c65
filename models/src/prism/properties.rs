//! Properties files.

use property::{Cursor, Dialect, Error, Measure, Operator, Optimum, Question};

use super::ast::{Declarations, Name, Node, Term};
use super::term::Parser;
use crate::diagnostic::in_source;
use crate::query::Fold;
use crate::{Diagnostic, Place};

/// A properties file that has been parsed.
#[derive(Debug, Default)]
pub struct Properties {
    pub(crate) declarations: Declarations,
    pub(crate) list: Vec<Property>,
    /// Those that are not asked for, though others may refer to them.
    pub(crate) unasked: Vec<Property>,
    /// Each use of a label.
    pub(crate) mentioned: Vec<Name>,
}

/// One property.
#[derive(Debug)]
pub struct Property {
    /// The property without its name and comments, on one line.
    pub text: String,
    /// Where it is, without its name.
    pub place: Place,
    pub(crate) name: Option<Name>,
    pub(crate) term: Term,
}

/// What the bounds on a property are bounds of, as far as its text tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// From 0 to 1.
    Probability,
    /// From 0 to infinity.
    Reward,
    /// 0 for false, and 1 for true.
    Truth,
    /// Any number.
    Number,
}

impl Properties {
    /// Reads `text`, whose [places](Place) are to have the number `source`.
    pub fn parse(text: &str, source: usize) -> Result<Self, Diagnostic> {
        Self::parse_among(text, source, |_| Ok(None))
    }

    /// Likewise, where `foreign` reads each property that is in another language.
    pub(crate) fn parse_among(
        text: &str,
        source: usize,
        foreign: impl FnMut(&mut Cursor) -> Result<Option<Property>, Error>,
    ) -> Result<Self, Diagnostic> {
        let tokens = property::tokenize(text, Dialect::Prism);
        let all = tokens
            .and_then(|tokens| Parser::new(source, true).properties(&mut Cursor::new(&tokens), foreign));
        all.map_err(|error| in_source(error, source))
    }

    /// The properties, in order.
    pub fn list(&self) -> &[Property] {
        &self.list
    }

    /// Leaves in the [list](Self::list) just those for which `is_asked` gives true. It is called once for each, in order.
    pub fn select(&mut self, mut is_asked: impl FnMut() -> bool) {
        self.unasked.extend(self.list.extract_if(.., |_| !is_asked()));
    }

    /// Those that are asked for, and then the others.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Property> {
        self.list.iter().chain(&self.unasked)
    }
}

impl Parser {
    /// properties = {declaration | (foreign | property) (";" | end of line) | ";"}
    fn properties(
        &self,
        tokens: &mut Cursor,
        mut foreign: impl FnMut(&mut Cursor) -> Result<Option<Property>, Error>,
    ) -> Result<Properties, Error> {
        let mut all = Properties::default();
        while !tokens.rest().is_empty() {
            if tokens.eat(";") || self.declaration(tokens, &mut all.declarations)? {
                continue;
            }
            all.list.push(foreign(tokens)?.map_or_else(|| self.property(tokens), Ok)?);
            if tokens.rest().first().is_some_and(|next| !next.is(";") && !next.starts_line) {
                tokens.finish("property")?;
            }
        }
        Ok(Properties { mentioned: self.mentioned.take(), ..all })
    }

    /// property = [quoted ":"] term
    fn property(&self, tokens: &mut Cursor) -> Result<Property, Error> {
        let name = tokens.sees(1, ":").then(|| self.quoted(tokens)).transpose()?;
        tokens.take(name.iter().count());
        let start = *tokens;
        let term = self.term(tokens)?;
        Ok(Property {
            text: property::one_line(tokens.since(start)),
            place: self.place(start, tokens),
            name,
            term,
        })
    }
}

impl Property {
    /// The `"name":` before it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_ref().map(|name| name.text.as_str())
    }

    /// What its bounds are bounds of.
    pub fn scale(&self) -> Scale {
        match (self.threshold_operator(), &self.term.node) {
            (Some(operator), _) => scale_of(operator),
            (None, _) => self.term.scale(),
        }
    }

    /// If it is a threshold, which value decides it, with the bound if that is written as a number.
    pub fn threshold(&self) -> Option<(Optimum, Option<f64>)> {
        let Question::Threshold(optimum, _, bound) = &self.threshold_operator()?.question else {
            return None;
        };
        let level = if let Node::Literal(value, _) = &bound.node {
            Some(value.real().to_f64().value())
        } else {
            None
        };
        Some((*optimum, level))
    }

    fn threshold_operator(&self) -> Option<&Operator<Term, Term>> {
        let Node::Operator(operator) = &self.term.node else { return None };
        (matches!(operator.question, Question::Threshold(..)) && operator.selectors.is_empty())
            .then_some(operator)
    }
}

impl Term {
    fn scale(&self) -> Scale {
        match &self.node {
            Node::Operator(operator) if matches!(operator.question, Question::Threshold(..)) => Scale::Truth,
            Node::Operator(operator) => scale_of(operator),
            Node::Quantified(..) => Scale::Truth,
            Node::Apply(op, _) if op.is_logical() || op.is_comparison() => Scale::Truth,
            Node::Filter(Fold::ForAll | Fold::Exists | Fold::ArgMin | Fold::ArgMax, ..) => Scale::Truth,
            Node::Filter(fold, value, _) if !matches!(fold, Fold::Sum | Fold::Count) => value.scale(),
            _ => Scale::Number,
        }
    }
}

fn scale_of(operator: &Operator<Term, Term>) -> Scale {
    if matches!(operator.measure, Measure::Reward { .. }) { Scale::Reward } else { Scale::Probability }
}
