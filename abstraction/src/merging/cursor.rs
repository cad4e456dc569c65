//! Paths that move through a buffer at different speeds.
//!
//! If they met at the end of each turn of their loop, the place in the buffer would become a term, and every read would
//! fork on all its values. So once that is seen to happen, they wait for each other by how far they have read instead.
//! That place is then known on each path. Any order of the paths is sound.

use frontend::cfg::{FunctionId, NodeId};
use rustc_hash::FxHashMap;

use crate::execute::Access;
use crate::term::ObjectId;

/// So many forks in a row at one place must have moved on in one direction.
const FEWEST_MOVES: u32 = 2;

/// How far a path has read within an outermost loop. The least goes first.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// The rank of that loop.
    pub(super) within: usize,
    /// How often it has gone back.
    pub(super) passes: usize,
    pub(super) distance: usize,
}

/// The offsets on which paths have last forked at one place, and how often in a row they have risen and fallen.
#[derive(Default)]
struct Trend {
    least: u64,
    greatest: u64,
    rises: u32,
    falls: u32,
}

#[derive(Default)]
pub(super) struct Cursor {
    trends: FxHashMap<(FunctionId, NodeId), Trend>,
    /// Once there is a trend, whether it falls.
    falls: Option<bool>,
    buffer: Option<ObjectId>,
}

impl Cursor {
    pub(super) fn is_followed(&self) -> bool {
        self.falls.is_some()
    }

    /// Notes that a load forks on offsets in this range.
    pub(super) fn note_fork(&mut self, place: (FunctionId, NodeId), least: u64, greatest: u64) {
        let first = Trend { least, greatest, ..Trend::default() };
        let trend = self.trends.entry(place).or_insert(first);
        let rises = if least > trend.least { trend.rises + 1 } else { 0 };
        let falls = if greatest < trend.greatest { trend.falls + 1 } else { 0 };
        *trend = Trend { least, greatest, rises, falls };
        self.falls = self.falls.or((rises.max(falls) >= FEWEST_MOVES).then_some(falls > rises));
    }

    /// Moves a path on by its `accesses`. The first read of all is that of the fork which has shown the trend.
    pub(super) fn follow(&mut self, progress: &mut Progress, accesses: impl Iterator<Item = Access>) {
        for Access { object, offsets, .. } in accesses.filter(|it| !it.writes) {
            if *self.buffer.get_or_insert(object) == object {
                let distance = if self.falls == Some(true) { !offsets.start } else { offsets.start } as usize;
                progress.passes += usize::from(distance < progress.distance);
                progress.distance = distance;
            }
        }
    }
}
