//! Tracked values can hide an invariant that predicates would find. So a further member tracks none.

use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::execute::Tracking;
use crate::state::Scalars;
use crate::tuning::COSTLY_VALUES;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "predicates-alone",
    summary: "where tracked values do not settle the bounds, take turns with a game that tracks none",
    make: |_| Box::<PredicatesAlone>::default(),
};

#[derive(Default)]
struct PredicatesAlone {
    has_member: bool,
}

impl<'a> Tactic<'a> for PredicatesAlone {
    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        if self.has_member || first.effort() < COSTLY_VALUES || !settings.tracks_freely() {
            return None;
        }
        self.has_member = true;
        Some(
            first
                .sibling(settings, Scalars::default(), |precision| precision.track(Tracking::Off))
                .auxiliary(),
        )
    }
}
