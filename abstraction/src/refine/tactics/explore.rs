//! Raises the budget of states, and spends it on the unexplored states that plays are likeliest to reach.

use super::{Round, Tactic, TacticEntry};
use crate::refine::round::Frontier;
use crate::tuning::{FAST_GROWTH, LARGE_GAME, RECEDING, SLOW_GROWTH};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "explore",
    summary: "explore more states, the likeliest first",
    make: |_| Box::<Explore>::default(),
};

#[derive(Default)]
struct Explore {
    /// The chance of reaching an unexplored state in the last game.
    unexplored: f64,
}

impl Tactic<'_> for Explore {
    fn refine(&mut self, round: &mut Round) {
        if round.frontier.is_none() && (round.has_progress() || round.frontier_matters()) {
            // If the chance of reaching the frontier is falling fast, a large game is nearly large enough, so it grows
            // slowly.
            let is_near =
                round.unexplored < RECEDING * self.unexplored && round.member.builder.budget() >= LARGE_GAME;
            self.unexplored = round.unexplored;
            // With costly blocks a further round takes little time beside exploring, and too large a game takes much.
            let is_slow = round.has_progress() || is_near || round.member.builder.has_costly_blocks();
            let growth = if is_slow { SLOW_GROWTH } else { FAST_GROWTH };
            let recedes = round.member.builder.widen_search(round.advice, growth);
            round.frontier = Some(if recedes { Frontier::Explored } else { Frontier::Stays });
        }
    }
}
