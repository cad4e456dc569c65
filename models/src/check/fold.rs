//! Aggregates the values of many states. For some of them it may be undecided whether they are selected.

use dashu::integer::UBig;

use crate::Diagnostic;
use crate::expr::{End, Op, Range};
use crate::query::{Filter, Fold};

/// Some states that have one value.
pub(crate) struct Member {
    pub(crate) value: Range,
    /// Whether they are surely selected.
    pub(crate) is_sure: bool,
    pub(crate) count: UBig,
}

/// Refuses a filter that selects too few or too many states. `sure` counts those that surely are selected, and
/// `possible` those that may be.
pub(super) fn check_selection(filter: &Filter, [sure, possible]: [UBig; 2]) -> Result<(), Diagnostic> {
    match filter.fold {
        Fold::Sum | Fold::Count | Fold::ForAll | Fold::Exists => Ok(()),
        _ if possible.is_zero() => {
            Err(Diagnostic::new("this selects no reachable state", filter.states.place))
        }
        Fold::State if sure > UBig::ONE => {
            let message = format!("this must select one state, but selects {possible}");
            Err(Diagnostic::new(message, filter.states.place).hint("use `min`, `max` or `avg`"))
        }
        _ => Ok(()),
    }
}

/// Aggregates the `members`. A fold that picks one of them, such as `first`, gives the hull of all their values.
pub(super) fn fold(fold: Fold, members: impl Iterator<Item = Member>) -> Range {
    let (op, neutral) = match fold {
        Fold::Min | Fold::ForAll => {
            (Op::Min, if fold == Fold::Min { End::Infinity } else { End::At(1.into()) })
        }
        Fold::Max | Fold::Exists => {
            (Op::Max, if fold == Fold::Max { End::MinusInfinity } else { End::At(0.into()) })
        }
        _ => (Op::Add, End::At(0.into())),
    };
    let number = |count: UBig| Range::point(End::At(count.into()));
    let (mut all, mut hull) = (Range::point(neutral.clone()), None::<Range>);
    let (mut sure, mut has_unsure) = (UBig::ZERO, false);
    for Member { value, is_sure, count } in members {
        hull = Some(hull.map_or(value.clone(), |hull| hull.hull(value.clone())));
        // A state that is not selected counts as the neutral element.
        let value = if is_sure { value } else { value.hull(Range::point(neutral.clone())) };
        let value = if op == Op::Add && !count.is_one() {
            Range::apply(Op::Multiply, &[value, number(count.clone())])
        } else {
            value
        };
        all = Range::apply(op, &[all, value]);
        if is_sure { sure += count } else { has_unsure = true }
    }
    match fold {
        Fold::Sum | Fold::Count | Fold::ForAll | Fold::Exists => all,
        Fold::Min | Fold::Max if !sure.is_zero() => all,
        Fold::Average if !has_unsure => Range::apply(Op::Divide, &[all, number(sure)]),
        _ => hull.unwrap_or(Range::ALL),
    }
}
