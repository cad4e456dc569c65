//! The results of recent operations. Many blocks run one loop over the same symbols, such as a checksum.

use std::hash::BuildHasher;

use frontend::cfg::{BinaryOp, Width};
use rustc_hash::FxBuildHasher;

use super::{TermId, Terms};

/// Between these, there are a few slots for each term, so that a long computation is still there when it is repeated.
const FEWEST_SLOTS: usize = 1 << 13;
const MOST_SLOTS: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Binary(BinaryOp, TermId, TermId),
    Extract(TermId, Width, Width),
    Resize(TermId, Width),
    Pair(TermId, TermId),
}

/// A direct-mapped cache.
pub(super) struct Recent(Vec<Option<(Operation, TermId)>>);

impl Default for Recent {
    fn default() -> Self {
        Self(vec![None; FEWEST_SLOTS])
    }
}

impl Terms {
    /// The result of `operation`, which `compute` gives.
    pub(super) fn recalling(
        &mut self,
        operation: Operation,
        compute: impl FnOnce(&mut Self) -> TermId,
    ) -> TermId {
        let slots = self.recent.0.len();
        if 4 * self.facts.len() > slots && slots < MOST_SLOTS {
            // Each entry is copied to both slots that it may now belong in.
            self.recent.0.extend_from_within(..);
        }
        let slot = FxBuildHasher.hash_one(operation) as usize & (self.recent.0.len() - 1);
        match self.recent.0[slot] {
            Some((known, result)) if known == operation => result,
            _ => {
                let result = compute(self);
                self.recent.0[slot] = Some((operation, result));
                result
            }
        }
    }
}
