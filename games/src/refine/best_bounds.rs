//! All that the rounds so far have shown of the model's value.

use std::cmp::Ordering;

use dashu::rational::RBig;

use super::{Bounds, Status};
use crate::{Comparison, Direction, Exact, Query, Threshold};

/// A bound that may be strict: the number itself, or a point infinitesimally above or below it. Graph analysis can show
/// that a value is above 0 or below 1 without saying by how much.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Limit(pub(super) Exact, pub(super) Ordering);

impl Limit {
    pub(super) fn at(number: Exact) -> Self {
        Self(number, Ordering::Equal)
    }
}

/// The best limits on the value. One game's need not be better than those of the game before.
#[derive(Clone, Debug)]
pub struct Knowledge {
    query: Query,
    lower: Limit,
    upper: Limit,
}

impl Knowledge {
    /// What holds before any game is solved.
    pub fn new(query: &Query) -> Self {
        let upper = Limit::at(Exact::of_float(query.objective.top()));
        Self { query: query.clone(), lower: Limit::at(Exact::Finite(RBig::ZERO)), upper }
    }

    /// Notes a lower limit if `side` minimises, and else an upper one.
    pub(super) fn learn(&mut self, side: Direction, limit: Limit) {
        let known = if side == Direction::Minimise { &mut self.lower } else { &mut self.upper };
        if side.prefers(known, &limit) {
            *known = limit;
        }
        // That would be a bug, and no such interval must be reported.
        assert!(self.lower <= self.upper, "the games contradict each other: {:?}", self.bounds());
    }

    /// This together with what `other` knows of the same value.
    #[must_use]
    pub fn meet(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.learn(Direction::Minimise, other.lower.clone());
        both.learn(Direction::Maximise, other.upper.clone());
        both
    }

    /// What this shows of another value, which differs from its own by at most `slack`.
    #[must_use]
    pub fn widened(&self, slack: &Exact) -> Self {
        let mut wider = Self::new(&self.query);
        let Exact::Finite(slack) = slack else { return wider };
        for (side, Limit(value, beside), shift) in
            [(Direction::Minimise, &self.lower, -slack), (Direction::Maximise, &self.upper, slack.clone())]
        {
            let shifted =
                if let Exact::Finite(value) = value { Exact::Finite(value + shift) } else { value.clone() };
            wider.learn(side, Limit(shifted, *beside));
        }
        wider
    }

    /// The limits, rounded outwards.
    pub fn bounds(&self) -> Bounds {
        Bounds { lower: self.lower.0.enclosure().lo, upper: self.upper.0.enclosure().hi }
    }

    /// The value, if the limits meet.
    pub fn value(&self) -> Option<&Exact> {
        (self.lower == self.upper).then_some(&self.lower.0)
    }

    /// The answer, if there is one yet.
    pub fn status(&self) -> Option<Status> {
        match &self.query.threshold {
            Some(threshold) => {
                self.meets(threshold).map(|met| if met { Status::Holds } else { Status::Violated })
            }
            None => self.query.precision.accepts(self.bounds()).then_some(Status::Converged),
        }
    }

    /// Whether the query needs nothing more.
    pub fn suffices(&self) -> bool {
        self.value().is_some() || (!self.query.exact && self.status().is_some())
    }

    /// The value, if the query asks for it as a fraction and it is known.
    pub(super) fn exact(&self) -> Option<Exact> {
        self.value().filter(|_| self.query.exact).cloned()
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
