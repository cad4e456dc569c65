//! A counter has hundreds of predicates, such as `n - 1 > 0` and `n - 2 > 0`, and SAT would take a call for each
//! outcome. As sets of intervals they take none.

use super::{Member, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "intervals",
    summary: "decide comparisons of one quantity with constants without SAT",
    make: |_| Box::new(Intervals),
};

struct Intervals;

impl Tactic<'_> for Intervals {
    fn prepare(&self, member: &mut Member) {
        member.boolean.provers.uses_intervals = true;
    }
}
