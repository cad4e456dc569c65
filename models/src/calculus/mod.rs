//! Process calculi, as front ends to the modules of the PRISM language.
//!
//! `pi` and `spa` each read their `processes`, and a `vocabulary` of constants and labels, and lower them to a
//! `network` of modules. That becomes a [model](crate::prism::Model), or `print` writes it out.
//!
//! Invariant: each term and command has a place in the user's text. A variable or a formula that is made up here
//! has a character that no name of the user's can have.

mod logic;
mod network;
mod pi;
mod print;
mod processes;
mod spa;
mod terms;
mod vocabulary;

pub use network::Network;
pub use print::{EXPORT_MARK, Exported};

use property::{Cursor, Dialect, Error};

use crate::Diagnostic;
use crate::diagnostic::in_source;
use crate::prism::term::Parser;
use crate::prism::{Properties, Property};

/// A language of processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calculus {
    /// The simple probabilistic pi-calculus, which gives an MDP.
    Pi,
    /// CASPA's stochastic process algebra, which gives a CTMC, with requirements in SPDL.
    Spa,
}

/// A system of processes that has been parsed.
#[derive(Debug)]
pub struct Specification(Language);

#[derive(Debug)]
enum Language {
    Pi(pi::Specification),
    Spa(spa::Specification),
}

impl Specification {
    /// Reads the text of a model and the texts of its properties, which are numbered from 1. Gives the properties
    /// of each text, starting with the model's own.
    pub fn parse(
        calculus: Calculus,
        model: &str,
        properties: &[&str],
    ) -> Result<(Self, Vec<Properties>), Diagnostic> {
        let (mut language, own) = Language::read(calculus, model).map_err(|it| in_source(it, 0))?;
        let mut files = vec![own];
        for (source, text) in (1..).zip(properties) {
            files.push(match &mut language {
                Language::Pi(_) => Properties::parse(text, source)?,
                Language::Spa(own) => own.read_properties(text, source)?,
            });
        }
        match &mut language {
            Language::Pi(own) => own.define_labels(&files)?,
            Language::Spa(own) => own.define_labels(&files)?,
        }
        Ok((Self(language), files))
    }

    /// Whether the property adds automata to the model. Their states multiply, so it is best lowered alone.
    pub fn adds_automata(&self, property: &Property) -> bool {
        matches!(&self.0, Language::Spa(own) if own.has_program(property))
    }

    /// Lowers the processes to modules. A property that [adds automata](Self::adds_automata) gets them only if it is
    /// among those `asked`. The `constants` will be set from outside, so their values in the text are dropped.
    pub fn lower(&self, asked: &[&Property], constants: &[(&str, &str)]) -> Result<Network, Diagnostic> {
        let mut network = match &self.0 {
            Language::Pi(own) => own.lower()?,
            Language::Spa(own) => own.lower(asked)?,
        };
        for constant in &mut network.declarations.constants {
            constant.value.take_if(|_| constants.iter().any(|given| given.0 == constant.name.text));
        }
        Ok(network)
    }
}

impl Language {
    /// Gives the properties that the model holds too.
    fn read(calculus: Calculus, model: &str) -> Result<(Self, Properties), Error> {
        let tokens = property::tokenize(model, Dialect::Prism)?;
        let (parser, tokens) = (&Parser::new(0, false), &mut Cursor::new(&tokens));
        match calculus {
            Calculus::Pi => Ok((Self::Pi(pi::Specification::read(parser, tokens)?), Properties::default())),
            Calculus::Spa => spa::Specification::read(parser, tokens).map(|it| (Self::Spa(it.0), it.1)),
        }
    }
}
