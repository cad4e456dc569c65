//! Tracked values can hide an invariant that predicates would find. So a further member tracks none.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::execute::Tracking;
use crate::state::Scalars;
use crate::tuning::{COSTLY_VALUES, FIRST_ALLOWANCE, HARD_STATES, MOST_TRIALS};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "predicates-alone",
    summary: "where tracked values do not settle the bounds, take turns with a game that tracks none",
    make: |_| Box::<PredicatesAlone>::default(),
};

#[derive(Default)]
struct PredicatesAlone {
    has_member: bool,
    /// For how many rounds in a row the first member has just listed states, and most runs have gone on beyond those.
    fruitless_rounds: usize,
}

impl<'a> Tactic<'a> for PredicatesAlone {
    fn refine(&mut self, round: &mut Round) {
        let is_fruitless = round.unexplored > 0.5 && round.member.boolean.provers.effort == 0;
        self.fruitless_rounds = if is_fruitless { self.fruitless_rounds + 1 } else { 0 };
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        // Where few states take much work for SAT, the terms that tracking has built may be the cause.
        let is_hard =
            first.boolean.provers.effort >= FIRST_ALLOWANCE.max(HARD_STATES * first.builder.effort());
        let is_due = is_hard || first.effort() >= COSTLY_VALUES || self.fruitless_rounds >= MOST_TRIALS;
        if self.has_member || !is_due || !settings.tracks_freely() {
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
