//! From estimates of a property, more and more accurate, to an answer. It serves any engine.

use games::mdp::Accuracy;
use games::{Bounds, Interrupt, Outcome, Precision, Reason, Status};

use crate::expr::{Range, Type};
use crate::query::Query;
use crate::{Diagnostic, Expr, Stop};

/// About the best that iteration in floats can do.
const FINEST: f64 = 1e-13;

/// What counts as an answer.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// When bounds count as converged.
    pub precision: Precision,
    /// Whether the value is wanted as a fraction too.
    pub exact: bool,
}

/// What was found.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The answer.
    pub status: Status,
    /// The bounds on the value. For a threshold, that is the value that is compared. For another formula, false is 0
    /// and true is 1.
    pub bounds: Bounds,
    /// The value, if it was wanted and found.
    pub exact: Option<String>,
    /// Why there is no one value.
    pub warning: Option<Diagnostic>,
    /// What the filters `print` and `printall` list.
    pub listings: Vec<Diagnostic>,
}

/// What one pass finds about the states that a property is asked of.
pub(crate) struct Estimate {
    /// The ranges of the least and of the greatest of their values.
    pub(crate) least: Range,
    pub(crate) greatest: Range,
    /// For a formula, whether it holds in all of them.
    pub(crate) truth: Option<bool>,
    pub(crate) listings: Vec<Diagnostic>,
}

pub(crate) fn settle(
    property: &Expr,
    demand: Demand,
    interrupt: &Interrupt,
    progress: &mut dyn FnMut(Bounds),
    mut estimate: impl FnMut(Accuracy) -> Result<Estimate, Stop>,
) -> Result<Answer, Stop> {
    let (Precision::Relative(epsilon) | Precision::Absolute(epsilon)) = demand.precision;
    // Each component along a path adds its own error, so the solvers get a tighter tolerance than was asked for.
    let usual = (epsilon / 4.0).clamp(FINEST, 1e-3);
    let finer = Some(Accuracy::Relative(FINEST)).filter(|_| usual > FINEST && !demand.exact);
    let mut known = estimate(Accuracy::Relative(usual))?;
    for accuracy in finer.into_iter().chain([Accuracy::Exact]) {
        let answer = known.answer(property, demand);
        let is_settled =
            !matches!(answer.status, Status::Unknown(_)) && answer.exact.is_some() == demand.exact;
        if is_settled || answer.warning.is_some() {
            return Ok(answer);
        }
        progress(answer.bounds);
        match if interrupt.is_raised() { Err(Stop::Interrupted) } else { estimate(accuracy) } {
            Ok(better) => known = known.improved(better),
            Err(Stop::Interrupted) => break,
            Err(refusal) => return Err(refusal),
        }
    }
    let mut answer = known.answer(property, demand);
    if interrupt.is_raised() && matches!(answer.status, Status::Unknown(_)) {
        answer.status = Status::Unknown(Reason::Interrupted);
    }
    Ok(answer)
}

impl From<Outcome> for Answer {
    fn from(Outcome { status, bounds, exact, .. }: Outcome) -> Self {
        Self { status, bounds, exact: exact.map(|it| it.to_string()), warning: None, listings: Vec::new() }
    }
}

impl Estimate {
    fn improved(self, better: Self) -> Self {
        let (least, greatest) =
            (self.least.intersect(better.least), self.greatest.intersect(better.greatest));
        Self { least, greatest, truth: self.truth.or(better.truth), listings: better.listings }
    }

    pub(super) fn answer(&self, property: &Expr, demand: Demand) -> Answer {
        let (is_formula, query) = (property.ty == Type::Bool, property.as_query());
        let range = match query {
            Some(Query::Threshold(_, op, _)) if op.accepts(std::cmp::Ordering::Less) => self.greatest.clone(),
            _ if is_formula => self.least.clone(),
            _ => self.least.clone().hull(self.greatest.clone()),
        };
        let bounds = range.bounds();
        let status = match self.truth {
            Some(true) => Status::Holds,
            Some(false) => Status::Violated,
            None if !is_formula && demand.precision.accepts(bounds) => Status::Converged,
            None => Status::Unknown(Reason::Stuck),
        };
        let varies = !is_formula && status != Status::Converged && self.least.hi < self.greatest.lo;
        let warning = varies.then(|| {
            Diagnostic::new(
                "the value differs from state to state, so the bounds span its range",
                property.place,
            )
            .hint("pick one value, as in `filter(max, ..., \"init\")`")
        });
        let exact = range.as_point().filter(|_| demand.exact).map(ToString::to_string);
        Answer { status, bounds, exact, warning, listings: self.listings.clone() }
    }
}
