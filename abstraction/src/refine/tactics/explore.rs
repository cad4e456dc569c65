//! Raises the budget of states, and spends it on the unexplored states that plays are likeliest to reach.

use super::{Round, Tactic, TacticEntry};
use crate::refine::round::Frontier;
use crate::tuning::{FAST_GROWTH, SLOW_GROWTH};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "explore",
    summary: "explore more states, the likeliest first",
    make: |_| Box::new(Explore),
};

struct Explore;

impl Tactic<'_> for Explore {
    fn refine(&mut self, round: &mut Round) {
        if round.frontier.is_none() && (round.has_progress() || round.frontier_matters()) {
            let growth = if round.has_progress() { SLOW_GROWTH } else { FAST_GROWTH };
            let recedes = round.member.builder.widen_search(round.advice, growth);
            round.frontier = Some(if recedes { Frontier::Explored } else { Frontier::Stays });
        }
    }
}
