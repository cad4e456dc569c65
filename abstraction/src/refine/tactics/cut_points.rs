//! Replaces long sums by symbols (cut points) in ALL-SAT. A checksum verifies whatever was summed, but that is hard for
//! a SAT solver to prove through the adders.

use super::{Member, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "cut-points",
    summary: "replace what long sums share by a symbol, as for a checksum",
    make: |_| Box::new(CutPoints),
};

struct CutPoints;

impl Tactic<'_> for CutPoints {
    fn prepare(&self, member: &mut Member) {
        member.boolean.provers.uses_cut_points = true;
    }
}
