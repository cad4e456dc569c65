//! Forgets the unlikely contents of buffers.
//!
//! States are grouped by what is left when all their buffers are forgotten. Likely states are explored first, so the
//! first few contents that a buffer has within a group are the likely ones, such as a packet that noise has not
//! touched. Those are kept. Any other is forgotten, which is sound since player 1 then picks what is read there.

use std::ops::Range;

use frontend::cfg::Layout;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::canonical::Generaliser;
use super::{Edge, Machine, Scalars, SymbolicId, Target, UpdateId};
use crate::execute::{Byte, Cell, Memory, Part, Tree};
use crate::term::{ObjectId, SiteId};
use crate::tuning::{BUFFER_SIZES, LIKELY_CONTENTS, MOST_NESTED_BUFFERS};

/// The contents that are kept, by the state without its buffers and the index of the buffer. No entry is ever removed,
/// so an edge has the same target whenever it is run.
pub(crate) type LikelyContents = FxHashMap<(SymbolicId, usize), KeptContents>;

#[derive(Default)]
pub(crate) struct KeptContents {
    contents: SmallVec<[Tree; LIKELY_CONTENTS]>,
    /// Other contents may keep a prefix that they share with the first of `contents`, if it has one of these lengths.
    /// What follows such a prefix is often left over from an earlier packet.
    prefixes: SmallVec<[usize; LIKELY_CONTENTS]>,
}

/// An array of small integers in the working state.
struct Buffer {
    object: ObjectId,
    offsets: Range<u64>,
    /// Those of the whole object.
    contents: Tree,
}

impl KeptContents {
    /// How many bytes the buffer keeps, unless it keeps all.
    fn admit(&mut self, buffer: &Buffer, memory: &Memory) -> Option<usize> {
        let read = |tree| {
            let mut cells: Vec<Cell> = vec![];
            memory.read(tree, buffer.offsets.clone(), &mut cells);
            cells
        };
        let own = read(buffer.contents);
        let mut prefix = None;
        for &likely in &self.contents {
            let common = own.iter().zip(read(likely)).position(|(&a, b)| a != b)?;
            prefix.get_or_insert(common);
        }
        let Some(prefix) = prefix.filter(|_| self.contents.len() == LIKELY_CONTENTS) else {
            self.contents.push(buffer.contents);
            return None;
        };
        if self.prefixes.len() < LIKELY_CONTENTS && !self.prefixes.contains(&prefix) {
            self.prefixes.push(prefix);
        }
        Some(if self.prefixes.contains(&prefix) { prefix } else { 0 })
    }
}

/// Visits the offsets of each buffer in the layout.
fn arrays(layout: &Layout, start: u64, visit: &mut impl FnMut(Range<u64>)) {
    match layout {
        Layout::Array(entry, _) if matches!(**entry, Layout::Scalar(..=4, _)) => {
            visit(start..start + layout.size())
        }
        Layout::Array(entry, count @ ..=MOST_NESTED_BUFFERS) => {
            (0..*count).for_each(|index| arrays(entry, start + index * entry.size(), visit))
        }
        Layout::Record(_, members) => {
            members.iter().for_each(|(offset, _, member)| arrays(member, start + offset, visit))
        }
        Layout::Scalar(..) | Layout::Array(..) => {}
    }
}

impl Machine<'_> {
    /// From now on, each edge forgets unlikely contents.
    pub(crate) fn forget_unlikely_contents(&mut self) {
        self.likely = Some(LikelyContents::default());
    }

    /// How many distinct states are left of `states` when all their buffers are forgotten.
    pub(crate) fn count_ignoring_buffers(&mut self, states: &[SymbolicId]) -> usize {
        let without_buffers = |&state: &SymbolicId| {
            let buffers = self.load_buffers(state);
            self.store_without(&buffers).0
        };
        FxHashSet::from_iter(states.iter().map(without_buffers)).len()
    }

    /// The same when these parts of memory are forgotten.
    pub(crate) fn count_ignoring(&mut self, states: &[SymbolicId], parts: &[(&Part, SiteId)]) -> usize {
        let without_parts = |&state: &SymbolicId| {
            self.load(state);
            parts.iter().for_each(|&(part, label)| self.interpreter.forget_in_all(part, label, None));
            self.store_without(&[]).0
        };
        FxHashSet::from_iter(states.iter().map(without_parts)).len()
    }

    /// The edge with the unlikely contents of its target forgotten, if there are any.
    pub(super) fn without_unlikely_contents(&mut self, edge: Edge) -> Option<Edge> {
        let (Target::State(target), Some(_)) = (edge.target, &self.likely) else { return None };
        let block = std::mem::take(&mut self.interpreter.block);
        let mut buffers = self.load_buffers(target);
        let (without_buffers, _) = self.store_without(&buffers);
        let (likely, mut places) = (self.likely.get_or_insert_default(), 0..);
        buffers.retain_mut(|buffer| {
            let likely = likely.entry((without_buffers, places.next().unwrap_or_default())).or_default();
            let kept = likely.admit(buffer, &self.interpreter.memory);
            kept.inspect(|&kept| buffer.offsets.start += kept as u64).is_some()
        });
        let coarse = (!buffers.is_empty()).then(|| {
            self.load(target);
            let (coarse, update) = self.store_without(&buffers);
            let update = if update == UpdateId::NONE { update } else { self.compose(edge.update, update) };
            Edge { target: Target::State(coarse), update, ..edge }
        });
        self.interpreter.block = block;
        coarse.filter(|it| it.target != edge.target)
    }

    /// Makes the state the working one, and returns its buffers.
    fn load_buffers(&mut self, symbolic: SymbolicId) -> Vec<Buffer> {
        self.load(symbolic);
        // Any number may encode an address now, and addresses must not be forgotten.
        if self.interpreter.state.has_exposed_address {
            return vec![];
        }
        let objects = &self.interpreter.state.objects;
        let allocated = objects.indices().skip(objects.len() - self.store.other_objects(symbolic).len());
        let mut buffers = vec![];
        for id in self.store.numbered_objects(symbolic).map(|it| it.0).chain(allocated) {
            let object = &objects[id];
            let mut visit = |offsets: Range<u64>| {
                if BUFFER_SIZES.contains(&(offsets.end - offsets.start)) && offsets.end <= object.size {
                    buffers.push(Buffer { object: id, offsets, contents: object.contents });
                }
            };
            match self.interpreter.layout(object.layout) {
                _ if object.is_wide || !object.writable => {}
                None | Some(Layout::Scalar(..=4, _)) => visit(0..object.size),
                Some(layout) => arrays(layout, 0, &mut visit),
            }
        }
        buffers
    }

    /// Stores the working state without the numbers in the `buffers`. Addresses stay, since a function with no body may
    /// write through them.
    fn store_without(&mut self, buffers: &[Buffer]) -> (SymbolicId, UpdateId) {
        let (interpreter, mut cells) = (&mut self.interpreter, vec![]);
        for Buffer { object, offsets, .. } in buffers {
            let contents = &mut interpreter.state.objects[*object].contents;
            cells.clear();
            interpreter.memory.read(*contents, offsets.clone(), &mut cells);
            for cell in &mut cells {
                if matches!(interpreter.memory.decode(*cell), Byte::Term(it) if !interpreter.terms.facts(it).has_opaque)
                {
                    *cell = Cell::FORGOTTEN;
                }
            }
            interpreter.memory.write(contents, offsets.start, &cells);
        }
        let (state, definitions) = self.store.store(interpreter, Generaliser::default(), &Scalars::default());
        (state, self.intern_update(definitions))
    }
}
