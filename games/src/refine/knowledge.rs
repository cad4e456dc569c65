//! All that the rounds so far have shown of the model's value.

use std::cmp::Ordering;

use dashu::rational::RBig;

use super::{Bounds, Status};
use crate::{Comparison, Direction, Exact, Query, Threshold};

/// A number, or a place just beside it. The graph shows a value to be above 0 or below 1, and not how far.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Limit(pub(super) Exact, pub(super) Ordering);

impl Limit {
    pub(super) fn at(number: Exact) -> Self {
        Self(number, Ordering::Equal)
    }
}

/// The best limits on the value. One game's need not be better than those of the game before.
pub(super) struct Knowledge<'a> {
    query: &'a Query,
    lower: Limit,
    upper: Limit,
}

impl<'a> Knowledge<'a> {
    pub(super) fn new(query: &'a Query) -> Self {
        let upper = Limit::at(Exact::of_float(query.objective.top()));
        Self { query, lower: Limit::at(Exact::Finite(RBig::ZERO)), upper }
    }

    /// Notes a lower limit if `side` minimises, and else an upper one.
    pub(super) fn learn(&mut self, side: Direction, limit: Limit) {
        let known = if side == Direction::Minimise { &mut self.lower } else { &mut self.upper };
        if side.prefers(known, &limit) {
            *known = limit;
        }
        debug_assert!(self.lower <= self.upper, "the games contradict each other: {:?}", self.bounds());
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds { lower: self.lower.0.enclosure().lo, upper: self.upper.0.enclosure().hi }
    }

    /// The value, if the limits meet.
    pub(super) fn value(&self) -> Option<&Exact> {
        (self.lower == self.upper).then_some(&self.lower.0)
    }

    /// The answer, if there is one yet.
    pub(super) fn status(&self) -> Option<Status> {
        match &self.query.threshold {
            Some(threshold) => {
                self.meets(threshold).map(|met| if met { Status::Holds } else { Status::Violated })
            }
            None => self.query.precision.accepts(self.bounds()).then_some(Status::Converged),
        }
    }

    /// Whether the query needs nothing more.
    pub(super) fn suffices(&self) -> bool {
        self.value().is_some() || (!self.query.exact && self.status().is_some())
    }

    fn meets(&self, threshold: &Threshold) -> Option<bool> {
        let bound = Limit::at(Exact::Finite(threshold.bound.clone()));
        let meets = |limit: &Limit| match threshold.comparison {
            Comparison::Below => *limit < bound,
            Comparison::AtMost => *limit <= bound,
            Comparison::AtLeast => *limit >= bound,
            Comparison::Above => *limit > bound,
        };
        (meets(&self.lower) == meets(&self.upper)).then(|| meets(&self.lower))
    }
}
