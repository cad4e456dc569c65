//! Zones know less than polyhedra, and stay cheap where a program has many cursors and lengths. Each tactic that looks for
//! linear invariants tries them first (see [`crate::refine::attempts`]).

use super::{Member, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "zones",
    summary: "before polyhedra, try bounds on the differences between variables, which cost far less",
    make: |_| Box::new(Zones),
};

struct Zones;

impl Tactic<'_> for Zones {
    fn prepare(&self, member: &mut Member) {
        member.tries_zones = true;
    }
}
