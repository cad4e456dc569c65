//! A block ends where a wide draw is converted to floating point. So two draws that are scaled are not counted together, and a reward
//! that a draw sets has too many values to list. In a further member, one edge takes all such steps (see [`crate::state`]).

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::state::Scalars;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "join-draws",
    summary: "count draws that are scaled one after the other together, and earn a reward that they set as its mean",
    make: |_| Box::<JoinDraws>::default(),
};

#[derive(Default)]
struct JoinDraws {
    is_due: bool,
    has_member: bool,
}

impl<'a> Tactic<'a> for JoinDraws {
    fn refine(&mut self, round: &mut Round) {
        if round.member.is_first() && !self.is_due {
            let builder = &mut round.member.builder;
            self.is_due = builder.built.overflowed.iter().any(|&it| builder.space.graph.interrupts_draws(it));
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
        member.builder.space.graph.joined = Some(Default::default());
        member.has_summaries(first, interrupt)?.then_some(member)
    }
}
