//! Where predicates are costly, listing may be cheap: a further member lists every choice of a moderate size, as the
//! engine `explicit` does. Beside a wider choice of the adversary it offers the small values, which find most faults.

use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::state::Scalars;
use crate::tuning::{COSTLY_PREDICATES, MODERATE_CHOICE};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "list-choices",
    summary: "where predicates are costly, take turns with a game that lists choices, and tries small values",
    make: |_| Box::<ListChoices>::default(),
};

#[derive(Default)]
struct ListChoices {
    has_member: bool,
}

impl<'a> Tactic<'a> for ListChoices {
    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        if self.has_member || first.boolean.provers.effort < COSTLY_PREDICATES || !settings.tracks_freely() {
            return None;
        }
        self.has_member = true;
        let mut member = first.sibling(settings, Scalars::default(), |precision| {
            (precision.most_listed_draws, precision.most_listed_choices) = (MODERATE_CHOICE, MODERATE_CHOICE);
            (precision.lists_results, precision.offers_small_values) = (true, true);
        });
        member.builder.counts_turns = true;
        Some(member.auxiliary())
    }
}
