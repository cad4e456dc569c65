//! The results of recent operations. Many blocks run one loop over the same symbols, such as a checksum.

use std::hash::BuildHasher;

use frontend::cfg::{BinaryOp, Width};
use rustc_hash::FxBuildHasher;

use super::{TermId, Terms};

/// Within these limits the cache has a few slots for each term, so a long computation is still cached when it is
/// repeated.
const FEWEST_SLOTS: usize = 1 << 13;
const MOST_SLOTS: usize = 1 << 22;
const SLOTS_PER_TERM: usize = 4;
/// The operations on one term are spread over so many slots.
const SPREAD: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Binary(BinaryOp, TermId, TermId),
    Extract(TermId, Width, Width),
    Resize(TermId, Width),
    Pair(TermId, TermId),
    Ite(TermId, TermId, TermId),
}

impl Operation {
    /// It lies near the slots of its youngest operand, so a computation that is repeated reads them nearly in sequence.
    fn slot(self) -> usize {
        let youngest = match self {
            Self::Binary(_, a, b) | Self::Pair(a, b) => a.max(b),
            Self::Ite(condition, a, b) => condition.max(a).max(b),
            Self::Extract(term, ..) | Self::Resize(term, _) => term,
        };
        SLOTS_PER_TERM * youngest.index() + FxBuildHasher.hash_one(self) as usize % SPREAD
    }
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
        // Slices and concatenations within an operation are cheap, and caching them would evict the operations
        // themselves.
        if self.recent.is_nested && !matches!(operation, Operation::Binary(..) | Operation::Ite(..)) {
            return compute(self);
        }
        let slots = self.recent.slots.len();
        if SLOTS_PER_TERM * self.facts.len() > slots && slots < MOST_SLOTS {
            // Each entry is copied to both slots that it may now belong in.
            self.recent.slots.extend_from_within(..);
        }
        let slot = operation.slot() & (self.recent.slots.len() - 1);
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
