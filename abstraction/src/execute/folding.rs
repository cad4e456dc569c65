//! Folds runs of like nodes into [segments](super::segment). The heap that results stands for the one before, and for more.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Byte, Cell, FANOUT, Interpreter, Life, Object, first_dynamic};
use crate::effort::INSTRUCTIONS_PER_WORD;
use crate::term::ObjectId;
use crate::tuning::{LARGEST_NODE, LONGEST_EXACT_LIST};

/// Who points to what.
#[derive(Default)]
struct References {
    /// For each object, the others that hold a pointer to it.
    referrers: FxHashMap<ObjectId, FxHashSet<ObjectId>>,
    /// The objects that are pointed to in another way, and so are not folded.
    pinned: FxHashSet<ObjectId>,
    /// The offsets at which a node points to another.
    links: BTreeSet<u16>,
    /// The bytes that were searched.
    scanned: u64,
}

#[derive(Clone, PartialEq, Eq)]
struct Shape {
    layout: u32,
    aligned_bits: u8,
    contents: Vec<Content>,
}

/// A byte of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// That byte of a pointer to that offset of the node before it, of itself, or of the one after it.
    Neighbour(Ordering, u64, u32),
    Address(Cell),
    Data(Cell),
}

impl Interpreter<'_> {
    /// Returns whether anything has changed. The state must have just been loaded, and its variables point to the `roots`.
    pub(crate) fn fold_lists(&mut self, roots: &[ObjectId]) -> bool {
        let mut has_changed = false;
        // Once a number may encode an address, it is not known who points to what.
        while !self.state.has_exposed_address {
            let references = self.references(roots);
            self.executed += references.scanned * INSTRUCTIONS_PER_WORD;
            let fold = |&link: &u16| {
                self.chains(&references, link).iter().filter(|it| self.fold(it, link)).count() > 0
            };
            if !references.links.iter().any(fold) {
                break;
            }
            has_changed = true;
        }
        has_changed
    }

    fn is_node(&self, object: ObjectId) -> bool {
        let Object { life, size, .. } = self.state.objects[object];
        matches!(life, Life::Heap | Life::Listed(_)) && (1..=LARGEST_NODE).contains(&size)
    }

    fn references(&self, roots: &[ObjectId]) -> References {
        let mut found = References { pinned: roots.iter().copied().collect(), ..References::default() };
        for (id, object) in self.state.objects.iter_enumerated().filter(|it| it.1.writable) {
            let size = if object.is_wide { FANOUT as u64 } else { object.size };
            if !self.memory.has_address(object.contents, 0..size, &self.terms) {
                continue;
            }
            found.scanned += size;
            let mut previous = None;
            self.memory.for_each_term_or_pointer(object.contents, 0..size, &mut |offset, byte| match byte {
                Byte::Pointer(target, ..) if target < first_dynamic(self.program) || target == id => {}
                Byte::Pointer(target, ..) if object.is_wide => _ = found.pinned.insert(target),
                Byte::Pointer(target, ..) => {
                    found.referrers.entry(target).or_default().insert(id);
                    let is_start = previous.replace((target, offset + 1)) != Some((target, offset));
                    found.links.extend(
                        (is_start && self.is_node(id) && self.is_node(target)).then_some(offset as u16),
                    );
                }
                Byte::Term(term) => found.pinned.extend(self.objects_in(term)),
                Byte::Unread(..) => {}
            });
        }
        found
    }

    /// The longest rows of nodes to which just their neighbours point, each with the objects before and after it.
    fn chains(&self, references: &References, link: u16) -> Vec<Vec<ObjectId>> {
        let before = |node: ObjectId| {
            (self.is_node(node) && !references.pinned.contains(&node)).then_some(())?;
            let next = self.linked(node, link).filter(|&it| it != node)?;
            let others = references.referrers.get(&node)?.iter().copied().filter(|&it| it != next);
            let previous = others.exactly_one().ok().filter(|&it| self.linked(it, link) == Some(node))?;
            // Otherwise the end of a segment could outlive its start.
            let points = |from, to| references.referrers.get(&to).is_some_and(|it| it.contains(&from));
            (!points(next, node) || points(node, previous)).then_some(previous)
        };
        let chain = |first: ObjectId| {
            let mut chain = vec![before(first).filter(|&it| before(it).is_none())?, first];
            while let [.., previous, last] = chain[..]
                && before(last) == Some(previous)
            {
                chain.push(self.linked(last, link)?);
            }
            Some(chain)
        };
        self.state.objects.indices().filter_map(chain).collect()
    }

    /// What a node holds, with the pointers to itself and to its neighbours made relative. `row` has those three.
    fn shape(&self, row: &[ObjectId]) -> Shape {
        let Object { size, layout, aligned_bits, .. } = self.state.objects[row[1]];
        let relative = |cell| match self.memory.decode(cell) {
            Byte::Pointer(object, offset, byte)
                if let Some(place) = row.iter().position(|&it| it == object) =>
            {
                Content::Neighbour(place.cmp(&1), offset, byte)
            }
            Byte::Pointer(..) => Content::Address(cell),
            Byte::Term(term) if self.terms.facts(term).has_address => Content::Address(cell),
            Byte::Term(_) | Byte::Unread(..) => Content::Data(cell),
        };
        Shape {
            layout,
            aligned_bits,
            contents: self.cells(row[1], 0, size).into_iter().map(relative).collect(),
        }
    }

    /// Returns whether anything has changed.
    fn fold(&mut self, chain: &[ObjectId], link: u16) -> bool {
        let (nodes, shapes) =
            (&chain[1..chain.len() - 1], Vec::from_iter(chain.windows(3).map(|row| self.shape(row))));
        let (mut start, mut has_changed) = (0, false);
        while start < nodes.len() {
            let run = [1, 2].into_iter().find_map(|period| {
                Some((period, self.run_length(&nodes[start..], &shapes[start..], link, period)?))
            });
            let Some((period, length)) = run else {
                start += 1;
                continue;
            };
            has_changed |= length > 2 * period || self.segment(nodes[start]).is_none();
            let (run, last) = (&nodes[start..start + length], length - period);
            self.redirect(run[period - 1], &[run[period]], &[run[last]]);
            self.redirect(run[last], &[run[last - 1]], &[run[period - 1]]);
            self.mark_segment(&[&run[..period], &run[last..]].concat(), link);
            run[period..last].iter().for_each(|&it| self.kill(it, Life::Expired));
            start += length;
        }
        has_changed || nodes.len() > LONGEST_EXACT_LIST && self.forget_differences(nodes, &shapes)
    }

    /// How many of the first nodes are copies of one block, if they are at least two. They cut through no segment, and any
    /// among them has the same link and a block at least as long.
    fn run_length(&self, nodes: &[ObjectId], shapes: &[Shape], link: u16, period: usize) -> Option<usize> {
        let is_alike = |&index: &usize| {
            shapes[index] == shapes[index % period]
                && self
                    .segment(nodes[index])
                    .is_none_or(|it| it.link == link && usize::from(it.period) >= period)
        };
        let may_end =
            |&length: &usize| self.segment(nodes[length - 1]).is_none_or(|it| it.index == 2 * it.period - 1);
        let blocks = (0..nodes.len()).take_while(is_alike).count() / period;
        let length = (2..=blocks).rev().map(|it| it * period).find(may_end);
        length.filter(|_| self.segment(nodes[0]).is_none_or(|it| it.index == 0))
    }

    /// Forgets the data in which nodes differ that are otherwise alike, so that they can be folded. Returns whether there are any.
    fn forget_differences(&mut self, nodes: &[ObjectId], shapes: &[Shape]) -> bool {
        const FORGOTTEN: Content = Content::Data(Cell::FORGOTTEN);
        let blank = |it: &Content| if let Content::Data(_) = it { FORGOTTEN } else { *it };
        let is_alike = |a: &Shape, b: &Shape| a.contents.iter().map(blank).eq(b.contents.iter().map(blank));
        let (mut nodes, mut has_changed) = (nodes.iter(), false);
        for group in shapes.chunk_by(is_alike) {
            let differs = |&offset: &usize| !group.iter().map(|it| it.contents[offset]).all_equal();
            let offsets = Vec::from_iter((0..group[0].contents.len()).filter(differs));
            for &node in nodes.by_ref().take(group.len()) {
                for &offset in &offsets {
                    self.memory.write(
                        &mut self.state.objects[node].contents,
                        offset as u64,
                        &[Cell::FORGOTTEN],
                    );
                }
            }
            has_changed |= !offsets.is_empty();
        }
        has_changed
    }
}
