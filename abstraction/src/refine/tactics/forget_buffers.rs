//! Noise on each byte of a packet gives more contents than can be listed, though a protocol treats nearly all of them
//! alike. So a further member keeps just the likeliest contents of each buffer. For any other contents, player 1
//! decides what is read, such as whether the checksum is right.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::state::Scalars;
use crate::tuning::{FAST_GROWTH, MOST_TRIALS};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "forget-buffers",
    summary: "take turns with a game that keeps just the likeliest contents of each buffer",
    make: |_| Box::<ForgetBuffers>::default(),
};

#[derive(Default)]
struct ForgetBuffers {
    trials: usize,
    is_wanted: bool,
    /// The chance of reaching an unexplored state in the last game.
    unexplored: f64,
}

impl<'a> Tactic<'a> for ForgetBuffers {
    fn refine(&mut self, round: &mut Round) {
        let is_receding =
            round.unexplored < std::mem::replace(&mut self.unexplored, round.unexplored) / FAST_GROWTH;
        if round.member.comes_from(&ENTRY) {
            round.gives_up |= !round.frontier_matters();
        } else if round.member.is_first()
            && !round.member.goes_first
            && !is_receding
            && self.trials < MOST_TRIALS
        {
            self.trials += usize::from(round.frontier_matters());
            self.is_wanted = round.buffers_multiply();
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
