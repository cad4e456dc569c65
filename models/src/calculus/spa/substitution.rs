//! The values of parameters.

use indexmap::IndexMap;

use super::syntax::Parameter;
use crate::Diagnostic;
use crate::calculus::network::Budget;
use crate::prism::ast::{Node, Term};

/// A term for each parameter of a definition.
#[derive(Clone, Default)]
pub(super) struct Substitution<'a>(pub(super) IndexMap<&'a str, Term>);

impl Substitution<'_> {
    pub(super) fn apply(&self, term: &Term, budget: &mut Budget) -> Result<Term, Diagnostic> {
        let result = match &term.node {
            Node::Name(name) if let Some(value) = self.0.get(&**name) => {
                budget.spend(value.size(), term.place)?;
                Term { place: term.place, ..value.clone() }
            }
            Node::Apply(op, operands) => {
                let operands = operands.iter().map(|operand| self.apply(operand, budget));
                Term::of(*op, operands.collect::<Result<_, _>>()?, term.place)
            }
            _ => term.clone(),
        };
        budget.descend(result.depth, term.place).map(|_| result)
    }

    /// The one that holds in the body of a call.
    pub(super) fn call<'b>(
        &self,
        parameters: &'b [Parameter],
        arguments: &[Term],
        budget: &mut Budget,
    ) -> Result<Substitution<'b>, Diagnostic> {
        let pair = |(parameter, argument): (&'b Parameter, _)| {
            Ok((&*parameter.name.text, self.apply(argument, budget)?))
        };
        parameters.iter().zip(arguments).map(pair).collect::<Result<_, _>>().map(Substitution)
    }
}
