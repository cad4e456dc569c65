//! The value of an expression in some states.

use dashu::rational::RBig;
use games::Interrupt;
use games::mdp::{Accuracy, Wanted};
use rayon::prelude::*;

use super::vector::{Vector, connect};
use super::verdict::Estimate;
use crate::explicit::Space;
use crate::explicit::code::{Compiler, Evaluator, Fault};
use crate::expr::{Node, Op, Range, Type};
use crate::query::{Filter, Fold, Measure, Quantity, Query};
use crate::{Diagnostic, Expr, Stop};

/// The states that one thread takes at a time.
const SHARE: usize = 1 << 14;

pub(super) struct Checker<'a> {
    pub(super) space: &'a mut Space,
    pub(super) accuracy: Accuracy,
    pub(super) interrupt: &'a Interrupt,
    pub(super) listings: Vec<Diagnostic>,
}

impl Checker<'_> {
    /// Of a whole property, which is asked of the initial states unless it is a range.
    pub(super) fn estimate(mut self, property: &Expr) -> Result<Estimate, Stop> {
        let initial: Vec<_> = (0..self.space.initial as u32).collect();
        let (wanted, len) = (Wanted::Some(&initial), initial.len());
        let (values, truths) = match property.as_query() {
            Some(Query::Filter(filter @ Filter { fold: Fold::Range, .. })) => {
                let selection = self.select(filter)?;
                let [least, greatest] = [Fold::Min, Fold::Max].map(|how| selection.fold(how));
                return Ok(Estimate { least, greatest, truth: None, listings: self.listings });
            }
            Some(Query::Threshold(quantity, op, bound)) => {
                let (values, truths) = self.threshold(quantity, *op, bound, wanted)?;
                (values, Some(truths))
            }
            _ => {
                let values = self.evaluate(property, wanted)?;
                let truths = (property.ty == Type::Bool).then(|| values.clone().into_truths(len));
                (values, truths)
            }
        };
        let extreme =
            |op| (1..len).fold(values.at(0), |all, index| Range::apply(op, &[all, values.at(index)]));
        let truth = truths.and_then(|all| all.into_iter().reduce(|a, b| connect(Op::And, a, b))?);
        Ok(Estimate { least: extreme(Op::Min), greatest: extreme(Op::Max), truth, listings: self.listings })
    }

    pub(super) fn evaluate(&mut self, expr: &Expr, wanted: Wanted) -> Result<Vector, Stop> {
        let states = wanted.states(self.space.states());
        let query = match &expr.node {
            Node::Constant(value) => return Ok(Vector::Uniform(value.into())),
            Node::Query(query) => &**query,
            Node::Apply(op, operands) if !expr.is_plain => {
                let operands =
                    operands.iter().map(|it| self.evaluate(it, wanted)).collect::<Result<_, _>>()?;
                return Ok(Vector::apply(*op, operands, states.len()));
            }
            _ => return self.plain(expr, wanted),
        };
        Ok(match query {
            Query::Initial => Vector::Truths(states.map(|state| Some(state < self.space.initial)).collect()),
            Query::Deadlock => {
                let is_deadlock = |state| Some(self.space.deadlocks.binary_search(&(state as u32)).is_ok());
                Vector::Truths(states.map(is_deadlock).collect())
            }
            Query::Value(quantity) => match self.cases(quantity, self.accuracy, wanted)? {
                (values, None) => values,
                (values, Some(others)) => values.hull(&others, states.len()),
            },
            Query::Threshold(quantity, op, bound) => {
                Vector::Truths(self.threshold(quantity, *op, bound, wanted)?.1)
            }
            Query::Filter(filter) => self.filter(filter, expr.place, wanted)?,
        })
    }

    /// The truth of a formula in every state.
    pub(super) fn truths(&mut self, formula: &Expr) -> Result<Vec<Option<bool>>, Stop> {
        if let Some((_, set)) = self.space.known.iter().find(|(known, _)| known.is(formula)) {
            return Ok(set.iter().copied().map(Some).collect());
        }
        Ok(self.evaluate(formula, Wanted::All)?.into_truths(self.space.states()))
    }

    fn plain(&self, expr: &Expr, wanted: Wanted) -> Result<Vector, Stop> {
        if expr.ty == Type::Real {
            let exactly =
                |evaluator: &mut Evaluator, state: &[u64]| Ok(Range::from(&evaluator.exactly(expr, state)?));
            return self.map(wanted, Range::ALL, exactly).map(Vector::Ranges);
        }
        let code = Compiler::new(&self.space.layout).integer(expr);
        if expr.ty == Type::Bool {
            self.map(wanted, None, |evaluator, state| evaluator.holds(&code, state).map(Some))
                .map(Vector::Truths)
        } else {
            self.map(wanted, 0, |evaluator, state| evaluator.integer(&code, state)).map(Vector::Integers)
        }
    }

    /// The `value` of each wanted state, or the fault of the first that has none.
    fn map<T: Clone + Send>(
        &self,
        wanted: Wanted,
        blank: T,
        value: impl Fn(&mut Evaluator, &[u64]) -> Result<T, Fault> + Sync,
    ) -> Result<Vec<T>, Stop> {
        let (space, interrupt) = (&*self.space, self.interrupt);
        let mut all = vec![blank; wanted.states(space.states()).len()];
        let stop = all.par_chunks_mut(SHARE).enumerate().find_map_first(|(index, share)| {
            let mut evaluator = Evaluator::new(&space.layout);
            let fill = |(place, result): (usize, &mut T)| {
                value(&mut evaluator, space.state(wanted.state(index * SHARE + place))).map(|it| *result = it)
            };
            if interrupt.is_raised() {
                return Some(Stop::Interrupted);
            }
            share.iter_mut().enumerate().try_for_each(fill).err().map(|fault| Stop::Refused(*fault))
        });
        stop.map_or(Ok(all), Err)
    }

    /// The values that are compared, and the outcome.
    fn threshold(
        &mut self,
        quantity: &Quantity,
        op: Op,
        bound: &RBig,
        wanted: Wanted,
    ) -> Result<(Vector, Vec<Option<bool>>), Stop> {
        let len = wanted.states(self.space.states()).len();
        let (accuracy, is_end) = threshold_accuracy(quantity, bound, self.accuracy);
        let (values, others) = self.cases(quantity, accuracy, wanted)?;
        let mut truths = values.compare(op, bound, is_end, len);
        let Some(others) = others else { return Ok((values, truths)) };
        for (truth, other) in truths.iter_mut().zip(others.compare(op, bound, is_end, len)) {
            *truth = truth.filter(|_| *truth == other);
        }
        Ok((values.hull(&others, len), truths))
    }

    /// The quantity if its formulas are false wherever they are undecided and, unless that is nowhere, if they
    /// are true there. It is monotone in them, so its value lies between the two.
    fn cases(
        &mut self,
        quantity: &Quantity,
        accuracy: Accuracy,
        wanted: Wanted,
    ) -> Result<(Vector, Option<Vector>), Stop> {
        let formulas = quantity.measure.formulas().into_iter().map(|formula| self.truths(formula));
        let formulas = formulas.collect::<Result<Vec<_>, _>>()?;
        let mut case = |formulas: Vec<Vec<Option<bool>>>, guess| {
            let set = |truths: Vec<Option<bool>>| truths.into_iter().map(|it| it.unwrap_or(guess)).collect();
            let sets: Vec<Vec<bool>> = formulas.into_iter().map(set).collect();
            super::measure::values(self.space, quantity, &sets, accuracy, self.interrupt, wanted)
                .map(Vector::from)
        };
        let is_undecided = formulas.iter().any(|truths| truths.contains(&None));
        let others = is_undecided.then(|| case(formulas.clone(), true)).transpose()?;
        Ok((case(formulas, false)?, others))
    }
}

/// The accuracy that a threshold needs of the `usual` one, and whether its bound is the least or the greatest value
/// there can be, so that the graph decides it.
pub(crate) fn threshold_accuracy(quantity: &Quantity, bound: &RBig, usual: Accuracy) -> (Accuracy, bool) {
    let is_end = bound.is_zero() || (bound.is_one() && !matches!(quantity.measure, Measure::Reward(..)));
    (if is_end && usual != Accuracy::Exact { Accuracy::Qualitative } else { usual }, is_end)
}
