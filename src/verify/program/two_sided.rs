//! The answer to a [formula](super::temporal) whose two bounds come from two monitors.

use games::{Bounds, Comparison, Objective, Outcome, Precision, Query, Reason, Status};

/// What the checks of the two monitors have shown so far.
pub(super) struct TwoSided {
    query: Query,
    pub(super) bounds: Bounds,
    verdict: Option<Status>,
    /// The value of each, if it is known as a fraction.
    exact: Vec<Option<games::Exact>>,
    reason: Reason,
}

impl TwoSided {
    pub(super) fn new(query: &Query) -> Self {
        let bounds = Bounds { lower: 0.0, upper: 1.0 };
        Self { query: query.clone(), bounds, verdict: None, exact: Vec::new(), reason: Reason::Stuck }
    }

    /// What to ask of the monitor that has this `objective`. Each may leave half of the gap.
    pub(super) fn query(&self, objective: Objective) -> Query {
        let precision = match self.query.precision {
            Precision::Relative(epsilon) => Precision::Relative(epsilon / 2.0),
            Precision::Absolute(epsilon) => Precision::Absolute(epsilon / 2.0),
        };
        Query { objective, precision, ..self.query.clone() }
    }

    /// The bounds on the formula, given some on the value of the monitor that has this `objective`.
    pub(super) fn with(&self, objective: &Objective, Bounds { lower, upper }: Bounds) -> Bounds {
        match objective {
            Objective::Reach => Bounds { lower: lower.max(self.bounds.lower), ..self.bounds },
            _ => Bounds { upper: upper.min(self.bounds.upper), ..self.bounds },
        }
    }

    /// Notes how the check of that monitor has ended, and returns whether the other is needless.
    pub(super) fn learn(&mut self, objective: &Objective, outcome: &Outcome) -> bool {
        self.bounds = self.with(objective, outcome.bounds);
        self.exact.push(outcome.exact.clone());
        if let Status::Unknown(reason) = outcome.status {
            self.reason = reason;
        }
        if let Some(threshold) = &self.query.threshold {
            let wants_high = matches!(threshold.comparison, Comparison::AtLeast | Comparison::Above);
            let decisive =
                if wants_high == (*objective == Objective::Reach) { Status::Holds } else { Status::Violated };
            self.verdict = self.verdict.or((outcome.status == decisive).then_some(decisive));
        }
        self.verdict.is_some() && !self.query.exact
    }

    /// Whether both checks have ended well, and yet do not answer the query.
    pub(super) fn is_apart(&self) -> bool {
        self.status() == Status::Unknown(Reason::Stuck)
    }

    fn status(&self) -> Status {
        let is_close = self.query.threshold.is_none() && self.query.precision.accepts(self.bounds);
        self.verdict.unwrap_or(if is_close { Status::Converged } else { Status::Unknown(self.reason) })
    }

    /// Makes the `outcome` of one monitor that of the formula.
    pub(super) fn apply_to(&self, outcome: &mut Outcome) {
        let exact = if let [first, second] = &self.exact[..] {
            first.clone().filter(|_| first == second)
        } else {
            None
        };
        (outcome.status, outcome.bounds, outcome.exact) = (self.status(), self.bounds, exact);
    }
}
