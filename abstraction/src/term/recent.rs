//! The results of recent operations. Many blocks run one loop over the same symbols, such as a checksum.

use std::hash::BuildHasher;

use frontend::cfg::{BinaryOp, Width};
use rustc_hash::FxBuildHasher;

use super::{TermId, Terms};

const SLOTS: usize = 1 << 13;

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
        Self(vec![None; SLOTS])
    }
}

impl Terms {
    /// The result of `operation`, which `compute` gives.
    pub(super) fn recalling(
        &mut self,
        operation: Operation,
        compute: impl FnOnce(&mut Self) -> TermId,
    ) -> TermId {
        let slot = FxBuildHasher.hash_one(operation) as usize % SLOTS;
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
