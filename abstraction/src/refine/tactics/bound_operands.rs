//! An address or a size with too many possible values stops a play. It may have few where its symbols are
//! chosen, or under the branches that lead to it.

use super::{Round, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "bound-operands",
    summary: "carry an index or a size that has too many values back to where it has few",
    make: || Box::new(BoundOperands),
};

struct BoundOperands;

impl Tactic for BoundOperands {
    fn refine(&mut self, round: &mut Round) {
        if round.is_blocked || !round.has_progress() && !round.advice.pivots.is_empty() {
            round.propagate(|propagation, game| propagation.bound_operands(game.overflowed.iter().copied()));
        }
    }
}
