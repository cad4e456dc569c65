//! Keeps the times in a system concrete where it can. One symbolic time-out would spread to every other time, and each
//! comparison of two times would need a predicate. So a play stops at a time that is not known, and refinement bounds
//! it as it does a size. If that does not help, times are allowed to be terms.

use super::{Member, Round, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "known-times",
    summary: "in a system, treat a time-out as a size for as long as that helps",
    make: |_| Box::new(KnownTimes),
};

struct KnownTimes;

impl Tactic<'_> for KnownTimes {
    fn prepare(&self, member: &mut Member) {
        member.builder.space.graph.machine.interpreter.precision.needs_constants = true;
    }

    fn refine(&mut self, round: &mut Round) {
        let is_stuck = round.is_blocked && !round.has_progress();
        let interpreter = &mut round.member.builder.space.graph.machine.interpreter;
        if is_stuck && std::mem::take(&mut interpreter.feedback.lacks_constant) {
            interpreter.precision.needs_constants = false;
            round.member.builder.forget_edges();
            round.learned = true;
        }
    }
}
