//! Player 1 can stay in a loop for ever, unless predicates count its turns. A proof that the loop ends forbids that
//! (see [`crate::loops`]).

use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::loops::Summariser;
use crate::state::Scalars;
use crate::tuning::MANY_PREDICATES;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "ranking",
    summary: "prove by a ranking function that a loop is left almost surely",
    make: |_| Box::<Ranking>::default(),
};

#[derive(Default)]
struct Ranking {
    is_tried: bool,
}

impl<'a> Tactic<'a> for Ranking {
    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let multiply = first.boolean.predicates.most_learned() >= MANY_PREDICATES;
        if self.is_tried || !first.has_pivots || !(multiply || first.stuck) || !settings.tracks_freely() {
            return None;
        }
        self.is_tried = true;
        let mut member = first.sibling(settings, Scalars::default(), |_| {}).auxiliary();
        member.builder.summariser = Some(Summariser::for_ranking());
        member.has_summaries(interrupt).then_some(member)
    }
}
