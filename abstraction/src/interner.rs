//! An interner for slices, stored end to end: millions of short keys cost no allocation each.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use hashbrown::HashTable;
use index_vec::Idx;
use rustc_hash::FxBuildHasher;

/// Distinct slices of `T`, numbered by `I` in the order of their first insertion.
pub(crate) struct Interner<I, T> {
    items: Vec<T>,
    /// Slice `i` is `items[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    /// Each slice's number, with enough of its hash to grow the table without reading `items`.
    table: HashTable<(u32, u32)>,
    index: PhantomData<I>,
}

impl<I, T> Default for Interner<I, T> {
    fn default() -> Self {
        Self { items: vec![], bounds: vec![0], table: HashTable::new(), index: PhantomData }
    }
}

impl<I: Idx, T: Copy + Eq + Hash> Interner<I, T> {
    /// A table in which the empty slice has number 0.
    pub(crate) fn with_empty() -> Self {
        let mut slices = Self::default();
        slices.intern(&[]);
        slices
    }

    pub(crate) fn intern(&mut self, slice: &[T]) -> I {
        self.insert(slice).0
    }

    /// The number of `slice`, and whether it is new.
    pub(crate) fn insert(&mut self, slice: &[T]) -> (I, bool) {
        let spread = |hash: u32| u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let full = FxBuildHasher.hash_one(slice);
        let hash = (full ^ full >> 32) as u32;
        let same = |&(id, other): &(u32, u32)| other == hash && self.get(I::from_usize(id as usize)) == slice;
        if let Some(&(id, _)) = self.table.find(spread(hash), same) {
            return (I::from_usize(id as usize), false);
        }
        let id = self.bounds.len() - 1;
        self.items.extend_from_slice(slice);
        self.bounds.push(self.items.len());
        self.table.insert_unique(spread(hash), (id as u32, hash), |&(_, hash)| spread(hash));
        (I::from_usize(id), true)
    }

    /// The number of the slice that was new last.
    pub(crate) fn latest(&self) -> Option<I> {
        self.bounds.len().checked_sub(2).map(I::from_usize)
    }

    pub(crate) fn get(&self, id: I) -> &[T] {
        &self.items[self.bounds[id.index()]..self.bounds[id.index() + 1]]
    }
}
