//! A draw that is compared with a counter, as in `uniform(n) < i`. Its chance is piecewise linear in the counter.

use std::cmp::Ordering;

use dashu::rational::RBig;
use frontend::cfg::BinaryOp;
use games::martingale::Ranges;

use super::choices::drawn_values;
use super::modes::Mode;
use crate::state::{Machine, UpdateId};
use crate::term::{Term, TermId};

pub(super) struct Threshold {
    /// What the draw is compared with, as a term over the counter.
    pub(super) bound: TermId,
    pub(super) is_signed: bool,
    pub(super) values: Ranges,
    /// How the draw relates to the bound where the comparison holds, unless that `is_negated`.
    relation: Ordering,
    is_negated: bool,
}

impl Threshold {
    /// The `condition` is over the symbols of `source` and the draws of `update`.
    pub(super) fn of(
        machine: &mut Machine,
        source: &Mode,
        update: UpdateId,
        condition: TermId,
    ) -> Option<Self> {
        let terms = &mut machine.interpreter.terms;
        let (comparison, is_negated) = terms.strip_not(condition);
        let Term::Binary(op @ (BinaryOp::Eq | BinaryOp::ULt | BinaryOp::SLt), a, b) = *terms.get(comparison)
        else {
            return None;
        };
        let relation = if op == BinaryOp::Eq { Ordering::Equal } else { Ordering::Less };
        let (draw, bound, relation) =
            if terms.facts(a).has_old { (b, a, relation.reverse()) } else { (a, b, relation) };
        let is_signed = op == BinaryOp::SLt;
        let values = drawn_values(machine, draw, update, is_signed)?;
        Some(Self { bound: source.over_counter(machine, bound)?, is_signed, values, relation, is_negated })
    }

    /// That the condition holds, for this value of the bound.
    pub(super) fn chance(&self, bound: i128) -> RBig {
        let below = |bound: i128| -> u128 {
            self.values
                .iter()
                .map(|(it, often)| (bound.clamp(it.start, it.end) - it.start) as u128 * often)
                .sum()
        };
        let count = match self.relation {
            Ordering::Less => below(bound),
            Ordering::Equal => below(bound + 1) - below(bound),
            Ordering::Greater => below(i128::MAX) - below(bound + 1),
        };
        let chance = RBig::from(count) / RBig::from(below(i128::MAX));
        if self.is_negated { RBig::ONE - chance } else { chance }
    }
}
