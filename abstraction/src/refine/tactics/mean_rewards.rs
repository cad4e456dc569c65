//! A reward with too many values to list, such as a random delay in microseconds, leaves a game with no upper bound. In a
//! further member it is earned as its mean.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::state::Scalars;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "mean-rewards",
    summary: "earn a reward that a wide draw sets, such as a random delay, as its exact mean",
    make: |_| Box::<MeanRewards>::default(),
};

#[derive(Default)]
struct MeanRewards {
    is_due: bool,
    has_member: bool,
}

impl<'a> Tactic<'a> for MeanRewards {
    fn refine(&mut self, round: &mut Round) {
        if round.member.is_first() && !self.is_due {
            let builder = &mut round.member.builder;
            self.is_due = builder
                .built
                .overflowed
                .iter()
                .any(|&it| builder.space.graph.reward_of_question(it).is_some());
            round.member.awaits_member |= self.is_due;
        }
    }

    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        if !self.is_due || std::mem::replace(&mut self.has_member, true) {
            return None;
        }
        let mut member = first.sibling(settings, Scalars::default(), |_| {});
        member.builder.space.graph.averaged = Some(Default::default());
        member.has_summaries(first, interrupt)?.then_some(member)
    }
}
