//! Makes an infinite game finite: the states beyond the budget forget the variables that keep taking new values.
//!
//! However unlikely the frontier is, it makes the upper bound on a reward infinite, and keeps a probability from
//! being exactly 0. If some rounds of predicates do not settle the coarser states, the counters are tracked again.

use super::{Round, Tactic, TacticEntry};
use crate::refine::round::Frontier;
use crate::tuning::{COARSE_ROUNDS, FAST_GROWTH, MANY_STATES, NEGLIGIBLE_CHANCE};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "forget-counters",
    summary: "beyond the explored states, forget the variables that keep taking new values",
    make: |_| Box::<ForgetCounters>::default(),
};

#[derive(Default)]
struct ForgetCounters {
    /// While counters are forgotten, for how many more rounds.
    rounds_left: Option<u32>,
}

impl Tactic<'_> for ForgetCounters {
    fn refine(&mut self, round: &mut Round) {
        let (has_progress, matters) = (round.has_progress(), round.frontier_matters());
        let builder = &mut round.member.builder;
        let is_endless = round.unexplored < NEGLIGIBLE_CHANCE || builder.budget() >= MANY_STATES;
        let changes = match self.rounds_left.take() {
            Some(rounds @ 1..) if has_progress => {
                self.rounds_left = Some(rounds - 1);
                false
            }
            Some(_) => builder.track_diverging(FAST_GROWTH),
            None if !has_progress && matters && is_endless && builder.forget_diverging() => {
                self.rounds_left = Some(COARSE_ROUNDS);
                true
            }
            None => return,
        };
        round.frontier = Some(if changes { Frontier::Changes } else { Frontier::Stays });
    }
}
