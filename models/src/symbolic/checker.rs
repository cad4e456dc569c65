//! The value of a property in some states, as a diagram of ranges.

use std::cell::RefCell;

use dashu::rational::RBig;
use games::mdp::Accuracy;
use indexmap::IndexSet;

use super::algebra::Number;
use super::measure::Solution;
use super::model::Model;
use crate::check::{Estimate, Member, Vector, check_selection, fold, threshold_accuracy};
use crate::dd::{Bits, Dd, Leaf, Set};
use crate::expr::{End, Node, Op, Range, Type};
use crate::query::{Filter, Fold, Quantity, Query};
use crate::{Diagnostic, Expr, Stop};

/// A range by its place in a table. The first stands for the states that are not wanted.
#[derive(Clone, Copy, PartialEq)]
struct Known(u64);

impl Leaf for Known {
    fn bits(self) -> Bits {
        [self.0, 0]
    }

    fn of_bits(bits: Bits) -> Self {
        Self(bits[0])
    }
}

pub(super) struct Checker<'a> {
    model: &'a Model,
    accuracy: Accuracy,
    ranges: RefCell<IndexSet<Option<Range>>>,
}

/// Where a formula surely holds, and where it may.
struct Truth {
    sure: Set,
    possible: Set,
}

impl<'a> Checker<'a> {
    pub(super) fn new(model: &'a Model, accuracy: Accuracy) -> Self {
        Self { model, accuracy, ranges: RefCell::new([None].into_iter().collect()) }
    }

    /// Of a whole property, which is asked of the initial states unless it is a range.
    pub(super) fn estimate(&self, property: &Expr) -> Result<Estimate, Stop> {
        let initial = &self.model.initial;
        let everywhere = Truth { sure: initial.clone(), possible: initial.clone() };
        let (values, truths, states) = match property.as_query() {
            Some(Query::Filter(filter @ Filter { fold: Fold::Range, .. })) => {
                let (values, states) = self.select(filter)?;
                (values, None, states)
            }
            Some(Query::Threshold(quantity, op, bound)) => {
                let (values, truths) = self.threshold(quantity, *op, bound, initial)?;
                (values, Some(truths), everywhere)
            }
            _ => {
                let values = self.evaluate(property, initial)?;
                (values.clone(), (property.ty == Type::Bool).then_some(values), everywhere)
            }
        };
        let [least, greatest] = [Fold::Min, Fold::Max].map(|it| fold(it, self.members(&values, &states)));
        let truth = truths.and_then(|truths| fold(Fold::ForAll, self.members(&truths, &states)).truth());
        Ok(Estimate { least, greatest, truth, listings: Vec::new() })
    }

    fn known(&self, range: impl Into<Range>) -> Known {
        Known(self.ranges.borrow_mut().insert_full(Some(range.into())).0 as u64)
    }

    fn range(&self, known: Known) -> Range {
        self.ranges.borrow()[known.0 as usize].clone().unwrap_or(Range::ALL)
    }

    fn zip(&self, a: &Dd<Known>, b: &Dd<Known>, function: impl Fn(Range, Range) -> Range) -> Dd<Known> {
        let operation = self.model.algebra.forest.operation();
        a.product_as(operation, b, |a, b| self.known(function(self.range(a), self.range(b))))
    }

    fn indicator(&self, set: &Set, wanted: &Set) -> Dd<Known> {
        set.map(|holds| self.known(Some(holds))).within(wanted)
    }

    /// It is 0 just outside the `wanted` states.
    fn evaluate(&self, expr: &Expr, wanted: &Set) -> Result<Dd<Known>, Stop> {
        let algebra = &self.model.algebra;
        let query = match &expr.node {
            Node::Query(query) => &**query,
            Node::Apply(op, operands) if !expr.is_plain => {
                let operands =
                    operands.iter().map(|it| self.evaluate(it, wanted)).collect::<Result<Vec<_>, _>>()?;
                return Ok(self.apply(*op, &operands, wanted));
            }
            _ => {
                let values = algebra.of(expr);
                self.model.refuse_faults(expr, &algebra.where_is(&values, Number::FAULT).and(wanted))?;
                let range = |value| algebra.exact(value).map_or(Range::ALL, |it| Range::point(End::At(it)));
                return Ok(values.within(wanted).map(|value| self.known(range(value))).within(wanted));
            }
        };
        Ok(match query {
            Query::Initial => self.indicator(&self.model.initial, wanted),
            Query::Deadlock => self.indicator(&self.model.deadlocks, wanted),
            Query::Value(quantity) => {
                let [low, high] = self.cases(quantity, self.accuracy, wanted)?;
                self.zip(&low, &high, Range::hull)
            }
            Query::Threshold(quantity, op, bound) => self.threshold(quantity, *op, bound, wanted)?.1,
            Query::Filter(filter) => self.filter(filter, expr, wanted)?,
        })
    }

    fn apply(&self, op: Op, operands: &[Dd<Known>], wanted: &Set) -> Dd<Known> {
        match (op, operands) {
            (_, [lone]) => self.zip(lone, lone, |a, _| Range::apply(op, &[a])),
            (Op::Choose, [condition, a, b]) => {
                let Truth { sure, possible } = self.truth(condition, wanted);
                a.within(&sure).over(&b.outside(&possible)).over(&self.zip(a, b, Range::hull))
            }
            _ => operands[1..]
                .iter()
                .fold(operands[0].clone(), |a, b| self.zip(&a, b, |a, b| Range::apply(op, &[a, b]))),
        }
    }

    fn truth(&self, values: &Dd<Known>, wanted: &Set) -> Truth {
        let [sure, possible] =
            [false, true].map(|guess| values.map(|it| self.range(it).truth().unwrap_or(guess)).and(wanted));
        Truth { sure, possible }
    }

    fn formula(&self, formula: &Expr) -> Result<Truth, Stop> {
        let Model { algebra, reachable, .. } = self.model;
        if !formula.is_plain {
            return Ok(self.truth(&self.evaluate(formula, reachable)?, reachable));
        }
        let values = algebra.of(formula);
        self.model.refuse_faults(formula, &algebra.where_is(&values, Number::FAULT).and(reachable))?;
        let sure = values.support().and(reachable);
        Ok(Truth { possible: sure.clone(), sure })
    }

    /// The values that are compared, and the outcome.
    fn threshold(
        &self,
        quantity: &Quantity,
        op: Op,
        bound: &RBig,
        wanted: &Set,
    ) -> Result<(Dd<Known>, Dd<Known>), Stop> {
        let (accuracy, is_end) = threshold_accuracy(quantity, bound, self.accuracy);
        let [low, high] = self.cases(quantity, accuracy, wanted)?;
        let compare = |value: Range| {
            let exact = Range::point(End::At(bound.clone()));
            let inside = Range::point(End::At(RBig::ONE / RBig::from(2)));
            Range::from(if is_end && value != exact { inside } else { value }.compare(op, &exact))
        };
        Ok((
            self.zip(&low, &high, Range::hull),
            self.zip(&low, &high, |low, high| compare(low).hull(compare(high))),
        ))
    }

    /// The quantity if its formulas are false wherever they are undecided, and if they are true there. It is
    /// monotone in them, so its value lies between the two.
    fn cases(&self, quantity: &Quantity, accuracy: Accuracy, wanted: &Set) -> Result<[Dd<Known>; 2], Stop> {
        let formulas = quantity.measure.formulas().into_iter().map(|formula| self.formula(formula));
        let (sure, possible): (Vec<_>, Vec<_>) =
            formulas.map(|it| it.map(|it| (it.sure, it.possible))).collect::<Result<_, _>>()?;
        let case = |sets| {
            let Solution { vector, listed } = self.model.values(quantity, sets, accuracy, wanted)?;
            self.model.poll()?;
            let values = vector.within(wanted).map(|value| self.known(value)).within(wanted);
            Ok::<_, Stop>(listed.map_or(values.clone(), |(numbering, listed)| {
                let listed = Vector::from(listed);
                numbering.vector(|state| self.known(listed.at(state))).over(&values)
            }))
        };
        let first = case(&sure)?;
        Ok([if sure == possible { first.clone() } else { case(&possible)? }, first])
    }

    /// The states that a filter may select, with their values.
    fn select(&self, filter: &Filter) -> Result<(Dd<Known>, Truth), Stop> {
        let states = self.formula(&filter.states)?;
        check_selection(filter, [states.sure.count(), states.possible.count()])?;
        Ok((self.evaluate(&filter.value, &states.possible)?, states))
    }

    fn members(&self, values: &Dd<Known>, states: &Truth) -> impl Iterator<Item = Member> {
        let parts = [(values.within(&states.sure), true), (values.outside(&states.sure), false)];
        parts.into_iter().flat_map(move |(values, is_sure)| {
            values.census().into_iter().map(move |(value, count)| Member {
                value: self.range(value),
                is_sure,
                count,
            })
        })
    }

    fn filter(&self, filter: &Filter, whole: &Expr, wanted: &Set) -> Result<Dd<Known>, Stop> {
        if matches!(filter.fold, Fold::Print | Fold::PrintAll) {
            let refusal = Diagnostic::new("the symbolic engine does not list states", whole.place);
            return Err(Stop::Outgrown(refusal.hint("use `--engine explicit`")));
        }
        let (values, states) = self.select(filter)?;
        let value = match filter.fold {
            Fold::ArgMin | Fold::ArgMax => {
                let best = fold(
                    if filter.fold == Fold::ArgMin { Fold::Min } else { Fold::Max },
                    self.members(&values, &states),
                );
                let ties = self.zip(&values, &values, |value, _| value.compare(Op::Equal, &best).into());
                let Truth { sure, possible } = self.truth(&ties, &states.possible);
                let is_lone = possible.count().is_one() && !states.sure.is_zero();
                let sure = if is_lone { possible.clone() } else { sure.and(&states.sure) };
                return Ok(self.zip(
                    &self.indicator(&sure, wanted),
                    &self.indicator(&possible, wanted),
                    Range::hull,
                ));
            }
            Fold::First if states.sure == states.possible => {
                fold(Fold::State, self.members(&values.within(&self.first(&states.sure)), &states))
            }
            other => fold(other, self.members(&values, &states)),
        };
        Ok(wanted.times(self.known(value)))
    }

    /// The one of the `states` whose variables are least, in the order of their declarations.
    fn first(&self, states: &Set) -> Set {
        let algebra = &self.model.algebra;
        let levels =
            (0..algebra.variables.len()).flat_map(|variable| algebra.encoding.levels(variable, false));
        levels.fold(states.clone(), |states, level| {
            Some(states.and(&algebra.forest.cube(&[level], 0))).filter(|it| !it.is_zero()).unwrap_or(states)
        })
    }
}
