//! Where linear invariants are looked for, a recursive call is run apart from its callers, and passed by a relation between
//! its entry and its exits (see [`crate::execute::Activation`]). So the proof holds at any depth.

use super::{Member, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "call-summaries",
    summary: "rule the goal out at any depth of recursion, by linear relations between a call's entry and its exits",
    make: |_| Box::new(CallSummaries),
};

struct CallSummaries;

impl Tactic<'_> for CallSummaries {
    /// Such a proof shows just that no run reaches the goal, so nothing else of a run may matter.
    fn prepare(&self, member: &mut Member) {
        let program = member.builder.machine().program();
        member.summarises_calls = program.coroutines.is_empty() && program.has_just_a_goal();
    }
}
