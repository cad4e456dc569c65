//! Bounds from a [part of the states](crate::explicit::explore_likeliest).
//!
//! A run that comes to the frontier stays there, and earns nothing more. Each measure is solved with its formulas false
//! there, and with them true. Whatever the run would really have done is worth something in between.

use games::Interrupt;
use games::mdp::Accuracy;

use super::formula::Checker;
use super::sparse::Sparse;
use super::{Answer, Demand};
use crate::explicit::Space;
use crate::query::{Earning, Filter, Measure, Query};
use crate::{Expr, Stop};

/// Whether a part of the states can bound the `property`.
pub fn has_partial_bounds(property: &Expr) -> bool {
    let mut has_bounds = true;
    property.walk(&mut |part| has_bounds &= part.as_query().is_none_or(is_bounded));
    has_bounds
}

fn is_bounded(query: &Query) -> bool {
    match (query, query.quantity().map(|it| &it.measure)) {
        // Any other filter may select states that have not been found.
        (Query::Filter(Filter { states, .. }), _) => matches!(states.as_query(), Some(Query::Initial)),
        // No run at the frontier earns its way up to a lower limit.
        (_, Some(Measure::RewardBounded(_, bounds))) => bounds.iter().all(|it| it.from.is_none()),
        // An automaton reads every atom, and no atom is decided at the frontier.
        (_, measure) => measure.is_none_or(|it| !it.needs_automaton()),
    }
}

/// Whether the frontier gives the `measure` just a lower bound, since a run may earn any amount beyond it.
pub(super) fn is_unlimited(measure: &Measure) -> bool {
    matches!(measure, Measure::Reward(_, earning) if !matches!(earning, Earning::Reach(_)))
}

/// What the `space` shows of a `property` that [has partial bounds](has_partial_bounds). Each is found to within the
/// relative `tolerance`.
pub fn partial_answer(
    space: &mut Space,
    property: &Expr,
    (demand, tolerance): (Demand, f64),
    interrupt: &Interrupt,
) -> Result<Answer, Stop> {
    let checker = Checker::new(Sparse { space, interrupt }, Accuracy::Relative(tolerance));
    Ok(checker.estimate(property)?.answer(property, demand))
}
