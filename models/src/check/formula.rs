//! The value of an expression in some states, by recursion on its structure. It serves every [`Backend`].

use dashu::rational::RBig;
use games::mdp::Accuracy;

use super::backend::{Backend, Threshold};
use super::filter::Selection;
use super::partial::is_unlimited;
use super::verdict::Estimate;
use crate::expr::{End, Node, Op, Range, Type};
use crate::query::{Filter, Fold, Measure, Quantity, Query};
use crate::{Diagnostic, Expr, Stop};

pub(crate) struct Checker<B> {
    pub(super) backend: B,
    accuracy: Accuracy,
    /// What the filters `print` and `printall` have listed.
    pub(super) listings: Vec<Diagnostic>,
}

impl<B: Backend> Checker<B> {
    pub(crate) fn new(backend: B, accuracy: Accuracy) -> Self {
        Self { backend, accuracy, listings: Vec::new() }
    }

    /// Evaluates a whole property. It is asked of the initial states, unless it is the filter `range`.
    pub(crate) fn estimate(mut self, property: &Expr) -> Result<Estimate, Stop> {
        let initial = self.backend.initial();
        let (values, truths) = match property.as_query() {
            Some(Query::Filter(filter @ Filter { fold: Fold::Range, .. })) => {
                let selection = self.select(filter)?;
                return Ok(self.summary(&selection, None));
            }
            Some(Query::Threshold(quantity, op, bound)) => {
                let (values, truths) = self.threshold(quantity, *op, bound, &initial)?;
                (values, Some(truths))
            }
            _ => {
                let values = self.evaluate(property, &initial)?;
                let truths = (property.ty == Type::Bool).then(|| values.clone());
                (values, truths)
            }
        };
        let selection = truths.map(|truths| self.whole(truths, self.backend.initial()));
        let truth = selection.and_then(|it| self.fold(Fold::ForAll, &it).truth());
        let selection = self.whole(values, initial);
        Ok(self.summary(&selection, truth))
    }

    fn summary(self, selection: &Selection<B>, truth: Option<bool>) -> Estimate {
        let [least, greatest] = [Fold::Min, Fold::Max].map(|how| self.fold(how, selection));
        Estimate { least, greatest, truth, listings: self.listings }
    }

    pub(super) fn evaluate(&mut self, expr: &Expr, states: &B::States) -> Result<B::Vector, Stop> {
        let query = match &expr.node {
            Node::Query(query) => &**query,
            Node::Apply(op, operands) if !expr.is_propositional => {
                let operands =
                    operands.iter().map(|it| self.evaluate(it, states)).collect::<Result<_, _>>()?;
                return Ok(self.backend.apply(*op, operands, states));
            }
            _ => return self.backend.propositional(expr, states),
        };
        Ok(match query {
            Query::Initial => self.indicator(&self.backend.initial(), states),
            Query::Deadlock => self.indicator(&self.backend.deadlocks(), states),
            Query::Value(quantity) => match self.cases(quantity, self.accuracy, states)? {
                (values, None) => values,
                (values, Some(others)) => self.backend.hull(&values, &others, states),
            },
            Query::Threshold(quantity, op, bound) => self.threshold(quantity, *op, bound, states)?.1,
            Query::Filter(filter) => self.filter(filter, expr.place, states)?,
        })
    }

    /// Whether each of the `states` is in `set`.
    pub(super) fn indicator(&self, set: &B::States, states: &B::States) -> B::Vector {
        self.backend.transfer(&self.backend.uniform(Range::from(Some(true)), set), set, states)
    }

    /// The values that are compared, and the outcome.
    fn threshold(
        &mut self,
        quantity: &Quantity,
        op: Op,
        bound: &RBig,
        states: &B::States,
    ) -> Result<(B::Vector, B::Vector), Stop> {
        let is_qualitative =
            bound.is_zero() || (bound.is_one() && !matches!(quantity.measure, Measure::Reward(..)));
        let accuracy = if is_qualitative && self.accuracy != Accuracy::Exact {
            Accuracy::Qualitative
        } else {
            self.accuracy
        };
        let (values, others) = self.cases(quantity, accuracy, states)?;
        let (backend, threshold) = (&self.backend, Threshold { op, bound, is_qualitative });
        let truths = backend.compare(&values, threshold, states);
        let Some(others) = others else { return Ok((values, truths)) };
        let other_truths = backend.compare(&others, threshold, states);
        Ok((backend.hull(&values, &others, states), backend.hull(&truths, &other_truths, states)))
    }

    /// Solves the quantity with its formulas taken as false where they are undecided. If there is such a state, it is
    /// also solved with them taken as true. It is monotone in them, so its value lies between the two.
    /// A conditional probability is not, and may then be anything.
    fn cases(
        &mut self,
        quantity: &Quantity,
        accuracy: Accuracy,
        states: &B::States,
    ) -> Result<(B::Vector, Option<B::Vector>), Stop> {
        let reachable = self.backend.reachable();
        let formulas =
            quantity.measure.formulas().into_iter().map(|formula| self.evaluate(formula, &reachable));
        let formulas = formulas.collect::<Result<Vec<_>, _>>()?;
        let has_frontier = self.backend.has_frontier();
        let is_undecided = has_frontier || !formulas.iter().all(|truths| self.backend.is_decided(truths));
        if is_undecided && matches!(quantity.measure, Measure::Conditional(..)) {
            let [least, most] = [0, 1].map(|end| self.backend.uniform(Range::of_count(end), states));
            return Ok((least, Some(most)));
        }
        if has_frontier && is_unlimited(&quantity.measure) {
            let least = self.backend.solve(quantity, formulas, false, accuracy, states)?;
            return Ok((least, Some(self.backend.uniform(Range::point(End::Infinity), states))));
        }
        let mut solve = |formulas, guess| self.backend.solve(quantity, formulas, guess, accuracy, states);
        let others = is_undecided.then(|| solve(formulas.clone(), true)).transpose()?;
        Ok((solve(formulas, false)?, others))
    }
}
