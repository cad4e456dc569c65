//! The [`Backend`] of the symbolic engine, whose vectors are diagrams with a range at each leaf.

use std::cell::RefCell;

use dashu::integer::UBig;
use dashu::rational::RBig;
use games::mdp::Accuracy;
use indexmap::IndexSet;

use super::algebra::Number;
use super::measure::Solution;
use super::model::Model;
use crate::check::{Backend, Member, Selection, Threshold, Vector};
use crate::dd::{Bits, Dd, Leaf, Set};
use crate::expr::{End, Op, Range};
use crate::query::{Filter, Quantity};
use crate::{Expr, Stop};

/// A range by its place in a table. Place 0, the zero of the diagrams, marks the states where a vector is not defined.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RangeId(u64);

impl Leaf for RangeId {
    fn bits(self) -> Bits {
        [self.0, 0]
    }

    fn of_bits(bits: Bits) -> Self {
        Self(bits[0])
    }
}

type Ranges = Dd<RangeId>;

pub(super) struct Diagrams<'a> {
    model: &'a Model,
    ranges: RefCell<IndexSet<Option<Range>>>,
}

impl<'a> Diagrams<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self { model, ranges: RefCell::new([None].into_iter().collect()) }
    }

    fn intern(&self, range: impl Into<Range>) -> RangeId {
        RangeId(self.ranges.borrow_mut().insert_full(Some(range.into())).0 as u64)
    }

    fn range(&self, id: RangeId) -> Range {
        self.ranges.borrow()[id.0 as usize].clone().unwrap_or(Range::ALL)
    }

    /// It is defined where both are.
    fn zip(&self, a: &Ranges, b: &Ranges, function: impl Fn(Range, Range) -> Range) -> Ranges {
        let operation = self.model.algebra.forest.operation();
        a.product_as(operation, b, |a, b| self.intern(function(self.range(a), self.range(b))))
    }

    fn map(&self, values: &Ranges, function: impl Fn(Range) -> Range) -> Ranges {
        self.zip(values, values, |value, _| function(value))
    }

    /// Where a formula is defined and holds, if it counts as `guess` where it is undecided.
    fn holding(&self, truths: &Ranges, guess: bool) -> Set {
        truths.map(|id| id != RangeId(0) && self.range(id).truth().unwrap_or(guess))
    }
}

impl Backend for Diagrams<'_> {
    type States = Set;
    type Vector = Ranges;

    fn reachable(&self) -> Set {
        self.model.reachable.clone()
    }

    fn initial(&self) -> Set {
        self.model.initial.clone()
    }

    fn deadlocks(&self) -> Set {
        self.model.deadlocks.clone()
    }

    fn count(&self, states: &Set) -> UBig {
        states.count()
    }

    fn first(&self, states: &Set) -> Set {
        let algebra = &self.model.algebra;
        let levels =
            (0..algebra.variables.len()).flat_map(|variable| algebra.encoding.levels(variable, false));
        levels.fold(states.clone(), |states, level| {
            Some(states.and(&algebra.forest.cube(&[level], 0))).filter(|it| !it.is_zero()).unwrap_or(states)
        })
    }

    fn satisfying(&self, truths: &Ranges, guess: bool, _: &Set) -> Set {
        self.holding(truths, guess)
    }

    fn is_decided(&self, truths: &Ranges) -> bool {
        self.holding(truths, false) == self.holding(truths, true)
    }

    fn uniform(&self, value: Range, states: &Set) -> Ranges {
        states.times(self.intern(value))
    }

    fn propositional(&self, expr: &Expr, states: &Set) -> Result<Ranges, Stop> {
        let algebra = &self.model.algebra;
        let values = algebra.of(expr);
        self.model.refuse_faults(expr, &algebra.where_is(&values, Number::FAULT).and(states))?;
        let range = |value| algebra.exact(value).map_or(Range::ALL, |it| Range::point(End::At(it)));
        Ok(values.within(states).map(|value| self.intern(range(value))).within(states))
    }

    fn transfer(&self, values: &Ranges, _: &Set, to: &Set) -> Ranges {
        values.within(to).over(&self.uniform(Range::of_count(0), to))
    }

    fn apply(&self, op: Op, operands: Vec<Ranges>, states: &Set) -> Ranges {
        match (op, &operands[..]) {
            (_, [lone]) => self.map(lone, |a| Range::apply(op, &[a])),
            (Op::Choose, [condition, a, b]) => {
                let [sure, possible] = [false, true].map(|guess| self.holding(condition, guess));
                a.within(&sure).over(&b.outside(&possible)).over(&self.hull(a, b, states))
            }
            _ => operands[1..]
                .iter()
                .fold(operands[0].clone(), |a, b| self.zip(&a, b, |a, b| Range::apply(op, &[a, b]))),
        }
    }

    fn hull(&self, a: &Ranges, b: &Ranges, _: &Set) -> Ranges {
        self.zip(a, b, Range::hull)
    }

    fn compare(
        &self,
        values: &Ranges,
        Threshold { op, bound, is_qualitative }: Threshold,
        _: &Set,
    ) -> Ranges {
        let bound = Range::point(End::At(bound.clone()));
        // Any value strictly between the ends compares with a qualitative bound as this one does.
        let between = Range::point(End::At(RBig::ONE / RBig::from(2)));
        self.map(values, |value| {
            if is_qualitative && value != bound { &between } else { &value }.compare(op, &bound).into()
        })
    }

    fn solve(
        &mut self,
        quantity: &Quantity,
        formulas: Vec<Ranges>,
        guess: bool,
        accuracy: Accuracy,
        states: &Set,
    ) -> Result<Ranges, Stop> {
        let sets: Vec<_> = formulas.into_iter().map(|truths| self.holding(&truths, guess)).collect();
        let Solution { vector, listed } = self.model.values(quantity, &sets, accuracy, states)?;
        self.model.poll()?;
        let values = vector.within(states).map(|value| self.intern(value)).within(states);
        let Some((numbering, listed)) = listed else { return Ok(values) };
        let listed = Vector::from(listed);
        Ok(numbering.vector(|state| self.intern(listed.at(state))).over(&values))
    }

    fn members(
        &self,
        Selection { is_selected, values, .. }: &Selection<Self>,
    ) -> impl Iterator<Item = Member> {
        let sure = self.holding(is_selected, false);
        let parts = [(values.within(&sure), true), (values.outside(&sure), false)];
        parts.into_iter().flat_map(move |(values, is_sure)| {
            values.leaf_counts().into_iter().map(move |(id, count)| Member {
                value: self.range(id),
                is_sure,
                count,
            })
        })
    }

    fn listing(&self, _: &Filter, _: &Selection<Self>) -> Option<String> {
        None
    }
}
