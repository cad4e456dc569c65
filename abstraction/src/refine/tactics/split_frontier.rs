//! Splits the choices of player 1 that lead to the frontier.
//!
//! A frontier node has the least value for the lower bound and the greatest for the upper one. So player 1 moves
//! towards it for both bounds, and that choice is no pivot, although no run of the program may take it.

use super::{Round, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "split-frontier",
    summary: "add predicates on the way to unexplored states, where exploring does not make them less likely",
    make: |_| Box::<SplitFrontier>::default(),
};

#[derive(Default)]
struct SplitFrontier {
    /// The chance of an unexplored state in the game before.
    unexplored: f64,
}

impl Tactic<'_> for SplitFrontier {
    fn refine(&mut self, round: &mut Round) {
        if round.is_blocked
            || round.unexplored > std::mem::replace(&mut self.unexplored, round.unexplored) / 2.0
        {
            round.split(round.advice.agreed.iter().collect());
        }
    }
}
