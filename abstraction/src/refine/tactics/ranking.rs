//! Player 1 can stay in a loop for ever, unless predicates count its turns. A proof that the loop ends forbids that
//! (see [`crate::loops`]).

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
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
    /// The variables that keep taking new values in the first member, which the further one forgets.
    counters: Scalars,
    is_tried: bool,
}

impl<'a> Tactic<'a> for Ranking {
    fn refine(&mut self, round: &mut Round) {
        // Unless the runs that go on have much of the probability, exploring will do.
        if round.member.is_first() && !self.is_tried && round.unexplored > 0.1 {
            self.counters = round.diverging().iter().copied().collect();
        }
    }

    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let multiply = first.boolean.predicates.most_learned() >= MANY_PREDICATES;
        let is_due = first.has_pivots && (multiply || first.stuck) || !self.counters.is_empty();
        if self.is_tried || !is_due || !settings.tracks_freely() {
            return None;
        }
        self.is_tried = true;
        let mut member = first.sibling(settings, std::mem::take(&mut self.counters), |_| {}).auxiliary();
        member.builder.summariser = Some(Summariser::for_ranking());
        member.has_summaries(first, interrupt)?.then_some(member)
    }
}
