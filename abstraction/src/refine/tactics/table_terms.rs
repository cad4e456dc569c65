//! Keeps a look-up in a table of constants as a term. Listing its index would, for a CRC, multiply the states by 256
//! for each byte.

use super::{Member, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "table-terms",
    summary: "keep a look-up in a constant table as a term, as for a CRC",
    make: |_| Box::new(TableTerms),
};

struct TableTerms;

impl Tactic<'_> for TableTerms {
    fn prepare(&self, member: &mut Member) {
        member.builder.space.graph.machine.interpreter.precision.table_terms = true;
    }
}
