//! The contents of an object as a stored state has them: without the dead bytes, and in canonical form.

use std::ops::Range;

use index_vec::define_index_type;
use rustc_hash::FxHashMap;

use super::canonical::Generaliser;
use crate::execute::{Byte, Cell, FANOUT, Memory, Tree};
use crate::interner::Interner;
use crate::term::Terms;

define_index_type! {
    /// The live bytes of an object.
    pub(super) struct MaskId = u32;
}

#[derive(Default)]
pub(super) struct Masks {
    /// Sorted and disjoint ranges. The last one of an object that is live to its end has no end.
    ranges: Interner<MaskId, (u64, u64)>,
    /// What has become of shared trees, each at an offset.
    results: FxHashMap<(u32, MaskId, u64), u32>,
}

impl Masks {
    /// None if all `size` bytes are live.
    pub(super) fn of(&mut self, live: &[Range<u64>], size: u64) -> Option<MaskId> {
        let ranges: Vec<_> =
            live.iter().map(|it| (it.start, if it.end >= size { u64::MAX } else { it.end })).collect();
        (ranges != [(0, u64::MAX)]).then(|| self.ranges.intern(&ranges))
    }

    /// The tree, which starts at offset `start`, with every byte outside the mask forgotten.
    pub(super) fn apply(
        &mut self,
        memory: &mut Memory,
        terms: &Terms,
        tree: Tree,
        mask: MaskId,
        start: u64,
    ) -> Tree {
        let (stride, ranges) = (tree.stride(), self.ranges.get(mask));
        let end = start + stride * FANOUT as u64;
        let ranges = &ranges[ranges.partition_point(|it| it.1 <= start)..];
        match ranges.first() {
            Some(&(first, last)) if first <= start && last >= end => return tree,
            Some(&(first, _)) if first < end => {}
            _ => return memory.uniform(Cell::FORGOTTEN, tree.level, terms),
        }
        if tree.level > 0
            && let Some(&node) = self.results.get(&(tree.node, mask, start))
        {
            return Tree { node, ..tree };
        }
        let old = *memory.entries(tree.node);
        let mut entries = [Cell::FORGOTTEN.0; FANOUT];
        if tree.level == 0 {
            for &(first, last) in ranges.iter().take_while(|it| it.0 < end) {
                let kept = first.saturating_sub(start) as usize..(last.min(end) - start) as usize;
                entries[kept.clone()].copy_from_slice(&old[kept]);
            }
        } else {
            for ((entry, node), place) in entries.iter_mut().zip(old).zip(0..) {
                *entry = self.apply(memory, terms, tree.child(node), mask, start + place * stride).node;
            }
        }
        if !tree.is_shared() {
            memory.overwrite(tree, &entries);
            return tree;
        }
        let result = if entries == old { tree } else { memory.intern(&entries, tree.level, terms) };
        self.results.extend((tree.level > 0).then_some(((tree.node, mask, start), result.node)));
        result
    }
}

/// The shared tree with the same contents, in terms of the stored state's symbols and objects.
pub(super) fn canonical(
    memory: &mut Memory,
    terms: &mut Terms,
    generaliser: &mut Generaliser,
    tree: Tree,
) -> Tree {
    if memory
        .plain_references(tree, generaliser.changes_no_symbol())
        .is_some_and(|objects| objects.iter().all(|&it| generaliser.objects.number(it) == it))
    {
        return tree;
    }
    generaliser.rewritten_nodes += 1;
    let (mut entries, mut last) = (*memory.entries(tree.node), None);
    for entry in &mut entries {
        if tree.level > 0 {
            // An array that is filled with one value has one subtree over and over.
            let known = last.filter(|&(before, _)| before == *entry).map(|(_, after)| after);
            let after =
                known.unwrap_or_else(|| canonical(memory, terms, generaliser, tree.child(*entry)).node);
            (last, *entry) = (Some((*entry, after)), after);
        } else if *entry > Cell::FORGOTTEN.0 {
            match memory.decode(Cell(*entry)) {
                Byte::Term(term) => *entry = Cell::of_term(generaliser.generalise(terms, term)).0,
                Byte::Pointer(object, offset, byte) => {
                    let number = generaliser.objects.number(object);
                    if number != object {
                        *entry = memory.pointer_cell(number, offset).0 + byte;
                    }
                }
                Byte::Unread(..) => {}
            }
        }
    }
    memory.intern(&entries, tree.level, terms)
}
