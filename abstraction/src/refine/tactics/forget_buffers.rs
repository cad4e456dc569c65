//! Noise on each byte of a packet gives more contents than can be listed, though a protocol treats nearly all of them
//! alike. So a further member keeps just the likeliest contents of each buffer. For any other contents, player 1
//! decides what is read, such as whether the checksum is right.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::state::Scalars;
use crate::tuning::{MOST_TRIALS, SAMPLED_STATES, STATES_PER_BUFFERLESS_STATE};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "forget-buffers",
    summary: "take turns with a game that keeps just the likeliest contents of each buffer",
    make: |_| Box::<ForgetBuffers>::default(),
};

#[derive(Default)]
struct ForgetBuffers {
    trials: usize,
    is_wanted: bool,
}

impl<'a> Tactic<'a> for ForgetBuffers {
    fn refine(&mut self, round: &mut Round) {
        if round.member.comes_from(&ENTRY) {
            round.gives_up |= !round.frontier_matters();
        } else if round.member.is_first()
            && !round.member.goes_first
            && self.trials < MOST_TRIALS
            && round.frontier_matters()
        {
            self.trials += 1;
            let builder = &mut round.member.builder;
            let latest = builder.built.latest(SAMPLED_STATES);
            let distinct = builder.space.graph.machine.count_ignoring_buffers(&latest);
            log::debug!("{} states become {distinct} without their buffers", latest.len());
            self.is_wanted = distinct > 0 && distinct * STATES_PER_BUFFERLESS_STATE <= latest.len();
        }
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        if !std::mem::take(&mut self.is_wanted) {
            return None;
        }
        self.trials = MOST_TRIALS;
        let mut member = first.sibling(settings, Scalars::default(), |_| {});
        member.builder.space.graph.machine.forget_unlikely_contents();
        member.just_explores = true;
        Some(member)
    }
}
