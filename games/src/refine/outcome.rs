//! What the refinement loop reports.

use std::time::Duration;

use super::Knowledge;
use crate::{Advice, Exact, Precision, Size};

/// An interval that holds the model's value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The value is at least this.
    pub lower: f64,
    /// The value is at most this, which may be infinite.
    pub upper: f64,
}

impl Bounds {
    /// The upper bound less the lower one.
    pub fn gap(self) -> f64 {
        if self.lower == self.upper { 0.0 } else { self.upper - self.lower }
    }
}

impl Precision {
    /// Whether `bounds` count as converged.
    pub fn accepts(self, Bounds { lower, upper }: Bounds) -> bool {
        let allowed = match self {
            Self::Relative(epsilon) => epsilon * upper.abs().max(lower.abs()),
            Self::Absolute(epsilon) => epsilon,
        };
        lower == upper || ((upper - lower).is_finite() && upper - lower <= allowed)
    }
}

/// One game, built and solved.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    /// The best bounds so far.
    pub bounds: Bounds,
    /// How large the abstraction was.
    pub size: Size,
    /// How many nodes the game had.
    pub nodes: usize,
    /// The time taken to build the game.
    pub building: Duration,
    /// The time taken to solve it.
    pub solving: Duration,
    /// The time taken by the refinement before it, with the search for advice.
    pub refining: Duration,
}

/// The answer to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// There is no threshold, and the bounds are as close as was asked.
    Converged,
    /// The value meets the threshold.
    Holds,
    /// The value does not meet the threshold.
    Violated,
    /// The bounds neither converged nor decided the threshold.
    Unknown(Reason),
}

/// Why refinement ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The interrupt was raised.
    Interrupted,
    /// It made as many refinements as it was allowed.
    RefinementLimit,
    /// The engine cannot refine further, or floats cannot reach the precision that was asked for.
    Stuck,
}

/// How refinement ended. The bounds are sound in every case.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The answer.
    pub status: Status,
    /// The best bounds found.
    pub bounds: Bounds,
    /// The value, if the query asked for it and it was found.
    pub exact: Option<Exact>,
    /// Every round, of which there is at least one.
    pub rounds: Vec<Round>,
    /// Why the bounds of the last game differ. It is empty if the query is answered, or if an interrupt left no time to
    /// find out.
    pub advice: Advice,
}

impl Outcome {
    /// The outcome of `rounds` that showed `knowledge`. `reason` counts just if that is no answer.
    pub fn new(knowledge: &Knowledge, reason: Reason, mut rounds: Vec<Round>, advice: Advice) -> Self {
        let bounds = knowledge.bounds();
        if let Some(last) = rounds.last_mut() {
            last.bounds = bounds;
        }
        let status = knowledge.status().unwrap_or(Status::Unknown(reason));
        Self { status, bounds, exact: knowledge.exact(), rounds, advice }
    }
}
