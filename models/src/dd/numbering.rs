//! Counting states, and going through them one by one.

use std::collections::BTreeMap;

use dashu::integer::UBig;
use rustc_hash::FxHashMap;

use super::table::{LEAF, Ref, Table, ZERO};
use super::{Dd, Forest, Leaf, Set};

/// Numbers the states of a set in the order of their bits: an offset-labelled diagram (Parker).
pub(crate) struct Numbering {
    forest: Forest,
    /// Entry 0 stands for the empty set. Entry 1 is the terminal below the last bit, and counts as one state.
    entries: Vec<Entry>,
    root: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    children: [u32; 2],
    /// The number of states below its first child, which is the offset of the second child's states.
    before_second: u32,
    states: u32,
}

/// An entry, and the number of its first state.
type Cursor = (usize, u32);

impl<T: Leaf> Dd<T> {
    /// Each leaf but 0 of a vector, with the number of states that have it.
    pub(crate) fn leaf_counts(&self) -> Vec<(T, UBig)> {
        self.paths(2)
    }

    /// How many entries of a matrix are not 0.
    pub(crate) fn entries(&self) -> UBig {
        self.paths(1).into_iter().map(|(_, count)| count).sum()
    }

    /// For each leaf but 0, counts the assignments that lead to it. Only every `stride`-th level counts as a variable.
    fn paths(&self, stride: u32) -> Vec<(T, UBig)> {
        let table = self.forest.0.table.borrow();
        let depth = |node| (table.get(node).level.min(2 * self.forest.0.bits) / stride) as usize;
        let mut pending = BTreeMap::from([((depth(self.root), self.root), UBig::ONE << depth(self.root))]);
        let mut leaves = Vec::new();
        while let Some(((own, node), paths)) = pending.pop_first() {
            match table.bits(node) {
                Some(bits) => leaves.extend((node != ZERO).then(|| (T::of_bits(bits), paths))),
                None => {
                    table.get(node).children.into_iter().filter(|&child| child != ZERO).for_each(|child| {
                        *pending.entry((depth(child), child)).or_default() +=
                            &paths << (depth(child) - own - 1);
                    })
                }
            }
        }
        leaves
    }

    /// Its leaves but 0, and how many nodes it has.
    pub(crate) fn leaves_and_size(&self) -> (Vec<T>, usize) {
        let table = self.forest.0.table.borrow();
        let (mut seen, mut pending, mut leaves) =
            (rustc_hash::FxHashSet::default(), vec![self.root], Vec::new());
        while let Some(node) = pending.pop() {
            if node != ZERO && seen.insert(node) {
                match table.bits(node) {
                    Some(bits) => leaves.push(T::of_bits(bits)),
                    None => pending.extend(table.get(node).children),
                }
            }
        }
        (leaves, seen.len())
    }
}

impl Set {
    pub(crate) fn count(&self) -> UBig {
        self.leaf_counts().pop().map_or(UBig::ZERO, |(_, count)| count)
    }
}

impl Numbering {
    /// The `set` has fewer than 2^32 states.
    pub(crate) fn new(set: &Set) -> Self {
        let end = |states| Entry { children: [0; 2], before_second: 0, states };
        let mut numbering = Self { forest: set.forest.clone(), entries: vec![end(0), end(1)], root: 0 };
        numbering.root =
            numbering.enter(&set.forest.0.table.borrow(), set.root, 0, &mut FxHashMap::default());
        numbering
    }

    fn enter(
        &mut self,
        table: &Table,
        node: Ref,
        bit: u32,
        known: &mut FxHashMap<(Ref, u32), usize>,
    ) -> usize {
        if node == ZERO || bit == self.forest.0.bits {
            return usize::from(node != ZERO);
        } else if let Some(&entry) = known.get(&(node, bit)) {
            return entry;
        }
        let children = table.cofactors(node, 2 * bit).map(|child| self.enter(table, child, bit + 1, known));
        let [first, second] = children.map(|child| self.entries[child].states);
        self.entries.push(Entry {
            children: children.map(|it| it as u32),
            before_second: first,
            states: first + second,
        });
        known.insert((node, bit), self.entries.len() - 1);
        self.entries.len() - 1
    }

    pub(crate) fn len(&self) -> usize {
        self.entries[self.root].states as usize
    }

    fn halves(&self, (entry, first): Cursor) -> [Cursor; 2] {
        let Entry { children, before_second, .. } = self.entries[entry];
        [(children[0] as usize, first), (children[1] as usize, first + before_second)]
    }

    /// The value of each state.
    pub(crate) fn list<T: Leaf>(&self, vector: &Dd<T>) -> Vec<T> {
        let (table, mut list) = (self.forest.0.table.borrow(), Vec::with_capacity(self.len()));
        let mut pending = vec![(vector.root, self.root, 0)];
        while let Some((node, entry, bit)) = pending.pop() {
            let Entry { children, states, .. } = self.entries[entry];
            if let Some(bits) = table.bits(node) {
                list.resize(list.len() + states as usize, T::of_bits(bits));
            } else if states > 0 {
                let nodes = table.cofactors(node, 2 * bit);
                pending.extend([1, 0].map(|half| (nodes[half], children[half] as usize, bit + 1)));
            }
        }
        list
    }

    /// The vector that has a `value` for the number of each state, and is 0 outside the set.
    pub(crate) fn vector<T: Leaf>(&self, mut value: impl FnMut(usize) -> T) -> Dd<T> {
        self.forest.make(|table| self.build(table, (self.root, 0), 0, &mut |state| value(state).bits()))
    }

    fn build(
        &self,
        table: &mut Table,
        at: Cursor,
        bit: u32,
        value: &mut dyn FnMut(usize) -> super::Bits,
    ) -> Ref {
        match at {
            (0, _) => ZERO,
            (1, state) => table.leaf(value(state as usize)),
            _ => {
                let children = self.halves(at).map(|half| self.build(table, half, bit + 1, value));
                table.node(2 * bit, children)
            }
        }
    }

    /// Calls `visit` with the row, the column and the value of each entry of `matrix` that is not 0.
    pub(crate) fn for_each_entry<T: Leaf>(&self, matrix: &Dd<T>, mut visit: impl FnMut(u32, u32, T)) {
        let table = self.forest.0.table.borrow();
        let mut pending = vec![(matrix.root, 0, (self.root, 0), (self.root, 0))];
        pending.retain(|_| matrix.root != ZERO && self.root != 0);
        while let Some((node, bit, row, column)) = pending.pop() {
            if bit == self.forest.0.bits {
                debug_assert_eq!(table.get(node).level, LEAF);
                table.bits(node).into_iter().for_each(|bits| visit(row.1, column.1, T::of_bits(bits)));
                continue;
            }
            let rows = table.cofactors(node, 2 * bit).into_iter().zip(self.halves(row)).rev();
            for (half, row) in rows.filter(|&(half, row)| half != ZERO && row.0 != 0) {
                let columns = table.cofactors(half, 2 * bit + 1).into_iter().zip(self.halves(column)).rev();
                let columns = columns.filter(|&(quarter, column)| quarter != ZERO && column.0 != 0);
                pending.extend(columns.map(|(quarter, column)| (quarter, bit + 1, row, column)));
            }
        }
    }
}
