//! The BDD for `rand() % n` is as wide as `n`. With the remainder and the quotient as the variables, it is tiny. That
//! takes a known `n`, so one that has few values is listed. A draw that is scaled is split likewise.

use super::{Member, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "remainders",
    summary: "count a draw that is scaled, or taken modulo a constant, by its results and their weights",
    make: |_| Box::new(Remainders),
};

struct Remainders;

impl Tactic<'_> for Remainders {
    fn prepare(&self, member: &mut Member) {
        member.boolean.provers.splits_remainders = true;
        member.builder.space.graph.machine.interpreter.precision.lists_divisors = true;
    }
}
