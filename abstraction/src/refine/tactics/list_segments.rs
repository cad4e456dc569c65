//! A list that may grow for ever gives a state for each length. So a further member folds each run of like nodes into a
//! segment, whose length is player 1's to pick.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::refine::round::Frontier;
use crate::state::Scalars;
use crate::tuning::{LONGEST_EXACT_LIST, SAMPLED_STATES};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "list-segments",
    summary: "take turns with a game in which a run of like nodes in a linked list has any length",
    make: |_| Box::<ListSegments>::default(),
};

#[derive(Default)]
struct ListSegments {
    is_wanted: bool,
    has_member: bool,
}

impl<'a> Tactic<'a> for ListSegments {
    fn refine(&mut self, round: &mut Round) {
        if round.member.is_first() && !self.has_member && round.frontier_matters() {
            let builder = &mut round.member.builder;
            let (latest, machine) = (builder.built.latest(SAMPLED_STATES), &mut builder.space.graph.machine);
            let largest = latest.into_iter().max_by_key(|&it| machine.heap_objects(it));
            self.is_wanted = largest.is_some_and(|it| {
                machine.heap_objects(it) > LONGEST_EXACT_LIST / 2 && machine.load_folded(it)
            });
            // The further member has its game before this one explores more.
            round.frontier = round.frontier.or(self.is_wanted.then_some(Frontier::Stays));
        }
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        self.has_member |= std::mem::take(&mut self.is_wanted).then_some(true)?;
        let mut member = first.sibling(settings, Scalars::default(), |precision| {
            precision.folds_lists = true;
            precision.forgetting.clear();
            precision.dead_memory.clear();
        });
        member.goes_first = true;
        Some(member.auxiliary())
    }
}
