//! When no predicate is left to add, abstracts the edges again without approximation, or with a greater SAT budget.

use super::{Round, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "harder-queries",
    summary: "when no new predicate is found, abstract edges exactly and give SAT more time",
    make: |_| Box::new(HarderQueries),
};

struct HarderQueries;

impl Tactic<'_> for HarderQueries {
    fn refine(&mut self, round: &mut Round) {
        if !round.has_progress() && (round.has_pivots || round.is_blocked) {
            round.learned = round.member.boolean.sharpen();
        }
    }
}
