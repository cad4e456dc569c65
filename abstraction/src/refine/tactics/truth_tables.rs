//! SAT is slow on a long chain of exclusive ors. If just one byte of a block is unknown, trying its values is quick.

use super::{Member, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "truth-tables",
    summary: "decide a deep term over a few bits by trying each value, as for one damaged byte under a CRC",
    make: |_| Box::new(TruthTables),
};

struct TruthTables;

impl Tactic<'_> for TruthTables {
    fn prepare(&self, member: &mut Member) {
        member.boolean.provers.truth_table = Some(Default::default());
    }
}
