//! An allocation is best made for each of its sizes. Where those stay too many, its size becomes a term, and each
//! access to it a branch on whether it fits.

use super::{Round, Tactic, TacticEntry};
use crate::execute::Interpreter;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "wide-objects",
    summary: "keep the size of an allocation as a term, where it has too many values",
    make: |_| Box::new(WideObjects),
};

struct WideObjects;

impl Tactic<'_> for WideObjects {
    fn refine(&mut self, round: &mut Round) {
        let is_stuck = round.is_blocked && !round.has_progress();
        let Interpreter { precision, feedback, .. } =
            &mut round.member.builder.space.graph.machine.interpreter;
        if is_stuck && !feedback.wide_allocations.is_empty() {
            precision.wide_allocations.extend(feedback.wide_allocations.drain());
            round.member.builder.forget_edges();
            round.learned = true;
        }
    }
}
