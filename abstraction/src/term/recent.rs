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
pub(super) struct Recent {
    slots: Vec<Option<(Operation, TermId)>>,
    /// Whether an operation is under way.
    is_nested: bool,
}

impl Default for Recent {
    fn default() -> Self {
        Self { slots: vec![None; FEWEST_SLOTS], is_nested: false }
    }
}

impl Terms {
    /// The result of `operation`, which `compute` gives.
    pub(super) fn recalling(
        &mut self,
        operation: Operation,
        compute: impl FnOnce(&mut Self) -> TermId,
    ) -> TermId {
        // The wiring within an operation is shallow, and would just push the operations themselves out.
        if self.recent.is_nested && !matches!(operation, Operation::Binary(..)) {
            return compute(self);
        }
        let slots = self.recent.slots.len();
        if 4 * self.facts.len() > slots && slots < MOST_SLOTS {
            // Each entry is copied to both slots that it may now belong in.
            self.recent.slots.extend_from_within(..);
        }
        let slot = FxBuildHasher.hash_one(operation) as usize & (self.recent.slots.len() - 1);
        match self.recent.slots[slot] {
            Some((known, result)) if known == operation => result,
            _ => {
                let was_nested = std::mem::replace(&mut self.recent.is_nested, true);
                let result = compute(self);
                self.recent.is_nested = was_nested;
                self.recent.slots[slot] = Some((operation, result));
                result
            }
        }
    }
}
