//! The paper's refinement step: where player 1 plays differently for the two bounds, add the predicates that
//! tell its choices apart.

use games::Pivot;

use super::{Round, Tactic, TacticEntry};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "split-pivots",
    summary: "add the predicates that tell player 1's choices apart, with their weakest preconditions",
    make: |_| Box::new(SplitPivots),
};

struct SplitPivots;

impl Tactic<'_> for SplitPivots {
    /// A pivot at which no choice is best for both bounds is sure to matter, so those come first.
    fn refine(&mut self, round: &mut Round) {
        for conflict in [true, false] {
            let pivots: Vec<&Pivot> =
                round.advice.pivots.iter().filter(|pivot| pivot.conflict == conflict).collect();
            if pivots.iter().any(|pivot| pivot.weight > 0.0) {
                round.split(pivots);
            }
        }
    }
}
