//! The bytes of objects, as persistent radix trees, so that states share what they have in common.
//!
//! A node has 32 entries: cells at level 0, and subtrees above. A *shared* node is interned and never changes. A
//! write first copies the path to its cell into *scratch* nodes, which last until the state is stored.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use index_vec::define_index_type;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::interner::Interner;
use crate::term::{ObjectId, SiteId, TermId, Terms};

const BITS: u32 = 5;
pub(crate) const FANOUT: usize = 1 << BITS;

pub(crate) type Node = [u32; FANOUT];

define_index_type! {
    struct ReferencesId = u32;
}

/// One byte of memory. The cells below 256 are constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cell(pub(crate) u32);

/// What a cell holds.
#[derive(Clone, Copy)]
pub(crate) enum Byte {
    /// A term of 8 bits.
    Term(TermId),
    /// The byte of a pointer that has so many less significant ones.
    Pointer(ObjectId, u64, u32),
    /// What the adversary has picked at that site, for the offset of this cell plus this number. So a buffer that
    /// it has filled is one cell over and over. What a step has forgotten is such a cell too, with the number 0 or
    /// [`WAS_ADDRESS`].
    Unread(SiteId, u32),
}

/// Marks forgotten bytes among which there may have been an address. They count as one, so no run gets to read them.
pub(super) const WAS_ADDRESS: u32 = 1 << 31;

const UNREAD: u32 = 1 << 30;
const POINTER: u32 = 1 << 31;

impl Cell {
    pub(crate) const FORGOTTEN: Self = Self::of_term(TermId::FORGOTTEN_BYTE);

    pub(crate) const fn of_term(term: TermId) -> Self {
        Self(term.raw())
    }

    pub(crate) fn is_pointer(self) -> bool {
        self.0 & POINTER != 0
    }

    pub(crate) fn is_unread(self) -> bool {
        self.0 & (POINTER | UNREAD) == UNREAD
    }
}

/// The contents of an object, or a subtree of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tree {
    pub(crate) node: u32,
    pub(crate) level: u8,
}

const SCRATCH: u32 = 1 << 31;

impl Tree {
    /// The level of the tree for an object of that size.
    pub(crate) fn level_for(size: u64) -> u8 {
        (size.saturating_sub(1).max(1).ilog2() / BITS) as u8
    }

    pub(crate) fn is_shared(self) -> bool {
        self.node & SCRATCH == 0
    }

    /// How many bytes each of its entries covers.
    pub(crate) fn stride(self) -> u64 {
        1 << (BITS * u32::from(self.level))
    }

    pub(crate) fn child(self, node: u32) -> Self {
        Self { node, level: self.level - 1 }
    }
}

/// What is in a shared tree.
#[derive(Clone, Copy)]
struct Summary {
    level: u8,
    /// Whether it has a term with a symbol or an address in it.
    has_terms: bool,
    /// Whether such a term has an address in it.
    has_address_terms: bool,
    /// Whether it has such a term or a pointer.
    has_address: bool,
    /// The objects, other than statics and functions, that its pointers refer to, in order.
    references: ReferencesId,
}

pub(crate) struct Memory {
    shared: Vec<Node>,
    summaries: Vec<Summary>,
    table: HashTable<u32>,
    references: Interner<ReferencesId, ObjectId>,
    scratch: Vec<Node>,
    /// The scratch nodes of objects that have died.
    free: Vec<u32>,
    uniform: FxHashMap<(Cell, u8), u32>,
    pointers: IndexSet<(ObjectId, u64), FxBuildHasher>,
    unread: IndexSet<(SiteId, u32), FxBuildHasher>,
    /// The objects before this one are statics and functions.
    first_dynamic: ObjectId,
}

impl Memory {
    pub(super) fn new(first_dynamic: ObjectId) -> Self {
        let (shared, summaries, table, scratch, free, uniform, pointers, unread) = Default::default();
        let references = Interner::with_empty();
        Self { shared, summaries, table, references, scratch, free, uniform, pointers, unread, first_dynamic }
    }

    /// The cell for the least significant byte of a pointer. Those for the others follow it.
    #[inline]
    pub(crate) fn pointer_cell(&mut self, object: ObjectId, offset: u64) -> Cell {
        Cell(POINTER | (self.pointers.insert_full((object, offset)).0 as u32) << 3)
    }

    pub(super) fn unread_cell(&mut self, site: SiteId, distance: u32) -> Cell {
        Cell(UNREAD | self.unread.insert_full((site, distance)).0 as u32)
    }

    #[inline]
    pub(crate) fn decode(&self, cell: Cell) -> Byte {
        if cell.is_pointer() {
            let (object, offset) = self.pointers[(cell.0 & !POINTER) as usize >> 3];
            Byte::Pointer(object, offset, cell.0 & 7)
        } else if cell.is_unread() {
            let (site, distance) = self.unread[(cell.0 & !UNREAD) as usize];
            Byte::Unread(site, distance)
        } else {
            Byte::Term(TermId::from_raw(cell.0))
        }
    }

    #[inline(always)]
    pub(crate) fn entries(&self, node: u32) -> &Node {
        if node & SCRATCH == 0 {
            &self.shared[node as usize]
        } else {
            &self.scratch[(node & !SCRATCH) as usize]
        }
    }

    /// The node of level 0 that holds the offset.
    #[inline(always)]
    pub(super) fn page(&self, tree: Tree, offset: u64) -> &Node {
        let mut entries = self.entries(tree.node);
        for level in (1..=u32::from(tree.level)).rev() {
            entries = self.entries(entries[(offset >> (BITS * level)) as usize % FANOUT]);
        }
        entries
    }

    #[inline(always)]
    pub(super) fn page_mut(&mut self, tree: &mut Tree, offset: u64) -> &mut Node {
        tree.node = self.writable(tree.node);
        let mut index = (tree.node & !SCRATCH) as usize;
        for level in (1..=u32::from(tree.level)).rev() {
            let place = (offset >> (BITS * level)) as usize % FANOUT;
            let child = self.writable(self.scratch[index][place]);
            self.scratch[index][place] = child;
            index = (child & !SCRATCH) as usize;
        }
        &mut self.scratch[index]
    }

    #[inline(always)]
    fn writable(&mut self, node: u32) -> u32 {
        if node & SCRATCH == 0 { self.copy_to_scratch(node) } else { node }
    }

    fn copy_to_scratch(&mut self, node: u32) -> u32 {
        let entries = self.shared[node as usize];
        if let Some(index) = self.free.pop() {
            self.scratch[index as usize] = entries;
            return index | SCRATCH;
        }
        self.scratch.push(entries);
        (self.scratch.len() - 1) as u32 | SCRATCH
    }

    /// Takes back the scratch nodes of a tree that is no longer used.
    pub(super) fn release(&mut self, tree: Tree) {
        if !tree.is_shared() {
            if tree.level > 0 {
                let entries = *self.entries(tree.node);
                entries.into_iter().for_each(|child| self.release(tree.child(child)));
            }
            self.free.push(tree.node & !SCRATCH);
        }
    }

    /// Drops every scratch node.
    pub(super) fn clear_scratch(&mut self) {
        self.scratch.clear();
        self.free.clear();
    }

    /// Appends the cells at the offsets.
    pub(crate) fn read(&self, tree: Tree, offsets: Range<u64>, cells: &mut impl Extend<Cell>) {
        for part in pages(offsets) {
            let within = part.start as usize % FANOUT;
            cells.extend(
                self.page(tree, part.start)[within..][..(part.end - part.start) as usize]
                    .iter()
                    .map(|&it| Cell(it)),
            );
        }
    }

    pub(crate) fn write(&mut self, tree: &mut Tree, start: u64, cells: &[Cell]) {
        for part in pages(start..start + cells.len() as u64) {
            let source = &cells[(part.start - start) as usize..(part.end - start) as usize];
            let target = &mut self.page_mut(tree, part.start)[part.start as usize % FANOUT..];
            target.iter_mut().zip(source).for_each(|(entry, cell)| *entry = cell.0);
        }
    }

    /// Sets the cells at the offsets, which count from the start of the tree.
    pub(super) fn fill(&mut self, tree: &mut Tree, offsets: Range<u64>, cell: Cell, terms: &Terms) {
        let stride = tree.stride();
        if offsets.start == 0 && offsets.end >= stride * FANOUT as u64 {
            self.release(*tree);
            *tree = self.uniform(cell, tree.level, terms);
            return;
        }
        tree.node = self.writable(tree.node);
        let index = (tree.node & !SCRATCH) as usize;
        for place in offsets.start / stride..offsets.end.div_ceil(stride).min(FANOUT as u64) {
            self.scratch[index][place as usize] = if tree.level == 0 {
                cell.0
            } else {
                let (mut child, start) = (tree.child(self.scratch[index][place as usize]), place * stride);
                self.fill(&mut child, offsets.start.saturating_sub(start)..offsets.end - start, cell, terms);
                child.node
            };
        }
    }

    /// The shared tree that has this cell everywhere.
    pub(crate) fn uniform(&mut self, cell: Cell, level: u8, terms: &Terms) -> Tree {
        if let Some(&node) = self.uniform.get(&(cell, level)) {
            return Tree { node, level };
        }
        let entry = if level == 0 { cell.0 } else { self.uniform(cell, level - 1, terms).node };
        let tree = self.intern(&[entry; FANOUT], level, terms);
        self.uniform.insert((cell, level), tree.node);
        tree
    }

    /// Gives a scratch node other entries.
    pub(crate) fn overwrite(&mut self, tree: Tree, entries: &Node) {
        self.scratch[(tree.node & !SCRATCH) as usize] = *entries;
    }

    /// The shared tree with these entries, which are cells or shared nodes.
    pub(crate) fn intern(&mut self, entries: &Node, level: u8, terms: &Terms) -> Tree {
        let hash = FxBuildHasher.hash_one(entries);
        let same = |&node: &u32| {
            self.shared[node as usize] == *entries && self.summaries[node as usize].level == level
        };
        if let Some(&node) = self.table.find(hash, same) {
            return Tree { node, level };
        }
        let (node, summary) = (self.shared.len() as u32, self.summarise(entries, level, terms));
        self.shared.push(*entries);
        self.summaries.push(summary);
        self.table.insert_unique(hash, node, |&node| FxBuildHasher.hash_one(self.shared[node as usize]));
        Tree { node, level }
    }

    /// The same contents as a shared tree.
    pub(super) fn share(&mut self, tree: Tree, terms: &Terms) -> Tree {
        if tree.is_shared() {
            return tree;
        }
        let mut entries = *self.entries(tree.node);
        entries
            .iter_mut()
            .filter(|_| tree.level > 0)
            .for_each(|it| *it = self.share(tree.child(*it), terms).node);
        self.intern(&entries, tree.level, terms)
    }

    fn summarise(&mut self, entries: &Node, level: u8, terms: &Terms) -> Summary {
        let (mut has_terms, mut references) = (false, IndexSet::<ObjectId, FxBuildHasher>::default());
        let (mut has_address_terms, mut has_pointer) = (false, false);
        for &entry in entries {
            if level > 0 {
                has_address_terms |= self.summaries[entry as usize].has_address_terms;
                has_terms |= self.summaries[entry as usize].has_terms;
                has_pointer |= self.summaries[entry as usize].has_address;
                references.extend(self.references.get(self.summaries[entry as usize].references));
            } else if entry > Cell::FORGOTTEN.0 {
                match self.decode(Cell(entry)) {
                    Byte::Term(term) => {
                        has_address_terms |= terms.facts(term).has_address;
                        has_terms |= terms.facts(term).has_symbol() || has_address_terms;
                    }
                    Byte::Pointer(object, ..) => {
                        has_pointer = true;
                        references.extend((object >= self.first_dynamic).then_some(object));
                    }
                    Byte::Unread(_, distance) => has_pointer |= distance == WAS_ADDRESS,
                }
            }
        }
        let references = self.references.intern(&references.into_iter().collect::<SmallVec<[_; 8]>>());
        Summary {
            level,
            has_terms,
            has_address_terms,
            has_address: has_pointer || has_address_terms,
            references,
        }
    }

    /// The objects that a tree refers to, other than statics and functions, if it is shared and just its pointers do so.
    /// Unless it `may_have_symbols`, it must have none.
    pub(crate) fn plain_references(&self, tree: Tree, may_have_symbols: bool) -> Option<&[ObjectId]> {
        let is_plain = |it: &&Summary| !if may_have_symbols { it.has_address_terms } else { it.has_terms };
        let summary = self.summaries.get(tree.node as usize).filter(is_plain)?;
        Some(self.references.get(summary.references))
    }

    /// Whether any cell at the offsets is or was part of an address.
    pub(super) fn has_address(&self, tree: Tree, offsets: Range<u64>, terms: &Terms) -> bool {
        if self.summaries.get(tree.node as usize).is_some_and(|it| !it.has_address) {
            return false;
        }
        let stride = tree.stride();
        (offsets.start / stride..offsets.end.div_ceil(stride).min(FANOUT as u64)).any(|place| {
            let (entry, start) = (self.entries(tree.node)[place as usize], place * stride);
            if tree.level > 0 {
                let within = offsets.start.saturating_sub(start)..offsets.end - start;
                return self.has_address(tree.child(entry), within, terms);
            }
            entry > Cell::FORGOTTEN.0
                && match self.decode(Cell(entry)) {
                    Byte::Term(term) => terms.facts(term).has_address,
                    Byte::Pointer(..) => true,
                    Byte::Unread(_, distance) => distance == WAS_ADDRESS,
                }
        })
    }

    /// Visits each cell of the tree, in order, that is neither a constant nor unread, with its offset.
    pub(crate) fn for_each_term_or_pointer(
        &self,
        tree: Tree,
        offsets: Range<u64>,
        visit: &mut impl FnMut(u64, Byte),
    ) {
        for part in pages(offsets) {
            let page = self.page(tree, part.start);
            for offset in part {
                let cell = Cell(page[offset as usize % FANOUT]);
                if cell.0 > Cell::FORGOTTEN.0 && !cell.is_unread() {
                    visit(offset, self.decode(cell));
                }
            }
        }
    }
}

/// The offsets, cut where pages end.
fn pages(Range { mut start, end }: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    std::iter::from_fn(move || {
        let next = end.min((start + 1).next_multiple_of(FANOUT as u64));
        (start < end).then(|| std::mem::replace(&mut start, next)..next)
    })
}
