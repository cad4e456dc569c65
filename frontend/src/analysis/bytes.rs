//! Sets of byte offsets.

use std::ops::Range;

/// Sorted ranges, of which no two touch.
#[derive(Clone, Debug, Default)]
pub(super) struct ByteSet(Vec<Range<u64>>);

impl ByteSet {
    /// Returns whether the set grew.
    pub(super) fn insert(&mut self, bytes: Range<u64>) -> bool {
        let first = self.0.partition_point(|it| it.end < bytes.start);
        let touched = first..self.0.partition_point(|it| it.start <= bytes.end);
        let merged = match &self.0[touched.clone()] {
            _ if bytes.is_empty() => return false,
            [] => bytes,
            [only] if only.start <= bytes.start && bytes.end <= only.end => return false,
            all => all[0].start.min(bytes.start)..all[all.len() - 1].end.max(bytes.end),
        };
        self.0.splice(touched, [merged]);
        true
    }

    /// The parts of `bytes` that are in the set.
    pub(super) fn common(&self, bytes: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let first = self.0.partition_point(|it| it.end <= bytes.start);
        let parts = self.0[first..].iter().map(move |it| it.start.max(bytes.start)..it.end.min(bytes.end));
        parts.take_while(|part| !part.is_empty())
    }

    pub(super) fn overlaps(&self, bytes: Range<u64>) -> bool {
        self.common(bytes).next().is_some()
    }

    pub(super) fn into_ranges(self) -> Vec<Range<u64>> {
        self.0
    }
}
