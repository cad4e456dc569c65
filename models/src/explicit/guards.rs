//! Many guards at once.
//!
//! Most conjuncts of a guard test one small variable. For each run of such variables, a table gives the set of the
//! guards that their bits allow. The other conjuncts are evaluated only for guards that every table allows. The time
//! for that grows with the number of guards, so a long list gets an [`Index`] instead, where that pays.

use std::ops::Range;

use super::code::{Compiler, Evaluator, Fault, Integer};
use super::index::Index;
use super::layout::Field;
use crate::Expr;

/// The most bits that index one table.
const INDEX_BITS: u32 = 10;

pub(super) struct Guards {
    /// If there is one, there are no tables.
    index: Option<Index>,
    /// The set of all guards, as bits.
    all: Vec<u64>,
    /// Each table has a set for each raw value of its field.
    tables: Vec<(Field, Vec<u64>)>,
    /// For each guard, the conjuncts that are in no table.
    rests: Vec<Vec<Integer>>,
}

/// The guards that may hold in a state: as bits if they come from tables, and as a list if from an index.
#[derive(Default)]
pub(super) struct Candidates {
    set: Vec<u64>,
    list: Vec<u32>,
}

impl Guards {
    /// Each of the `groups` is a list of ranges of the `guards`. Those matter only where one of each range holds.
    pub(super) fn new(guards: &[&Expr], groups: &[&[Range<usize>]], compiler: &mut Compiler) -> Self {
        let layout = compiler.layout;
        if let index @ Some(_) = Index::new(guards, layout) {
            let rests =
                guards.iter().map(|guard| guard.conjuncts().iter().map(|it| compiler.integer(it)).collect());
            return Self { index, all: Vec::new(), tables: Vec::new(), rests: rests.collect() };
        }
        let mut all = vec![0; guards.len().div_ceil(64)];
        (0..guards.len()).for_each(|guard| all[guard / 64] |= 1 << (guard % 64));
        let mut tables = vec![Vec::new(); layout.fields.len()];
        let mut rests = Vec::new();
        for (index, guard) in guards.iter().enumerate() {
            let mut rest = Vec::new();
            for conjunct in guard.conjuncts() {
                let Some((variable, truths)) = layout.tabulate(&conjunct, INDEX_BITS) else {
                    rest.push(compiler.integer(&conjunct));
                    continue;
                };
                let table = &mut tables[variable];
                if table.is_empty() {
                    *table = all.repeat(layout.fields[variable].mask as usize + 1);
                }
                for (set, holds) in table.chunks_mut(all.len()).zip(truths) {
                    set[index / 64] &= !(u64::from(holds == 0) << (index % 64));
                }
            }
            rests.push(rest);
        }
        for set in tables.iter_mut().flat_map(|table| table.chunks_mut(all.len().max(1))) {
            groups.iter().for_each(|ranges| drop_if_blocked(set, ranges));
        }
        let tables = layout.fields.iter().copied().zip(tables).filter(|(_, table)| !table.is_empty());
        Self { index: None, tables: merge(tables, all.len()), all, rests }
    }

    #[inline]
    pub(super) fn find_candidates(&self, state: &[u64], Candidates { set, list }: &mut Candidates) {
        if let Some(index) = &self.index {
            return index.candidates(state, list);
        }
        set.resize(self.all.len(), 0);
        let mut done = 0;
        // Words that are looked up together share the work on each field.
        while done < set.len() {
            done += match set.len() - done {
                1 => self.look_up::<1>(state, set, done),
                2 | 3 => self.look_up::<2>(state, set, done),
                _ => self.look_up::<4>(state, set, done),
            };
        }
    }

    /// Fills in `N` words of the `set`, from the `first` on, and returns `N`.
    #[inline]
    fn look_up<const N: usize>(&self, state: &[u64], set: &mut [u64], first: usize) -> usize {
        let words = |table: &[u64], row: usize| -> [u64; N] {
            *table[row * set.len() + first..].first_chunk().expect("each set has these words")
        };
        let mut allowed = words(&self.all, 0);
        for (field, table) in &self.tables {
            let own = words(table, field.raw(state) as usize);
            allowed = std::array::from_fn(|index| allowed[index] & own[index]);
        }
        set[first..first + N].copy_from_slice(&allowed);
        N
    }

    /// Whether the candidate with this index holds.
    #[inline]
    pub(super) fn confirm(
        &self,
        guard: usize,
        state: &[u64],
        evaluator: &mut Evaluator,
    ) -> Result<bool, Fault> {
        for conjunct in &self.rests[guard] {
            if !evaluator.holds(conjunct, state)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Candidates {
    /// The least of them that is at least `from`.
    #[inline]
    pub(super) fn next(&self, from: usize) -> Option<usize> {
        let mut index = from / 64;
        let Some(first) = self.set.get(index) else {
            return self
                .list
                .get(self.list.partition_point(|&it| (it as usize) < from))
                .map(|&it| it as usize);
        };
        let mut word = first & u64::MAX << (from % 64);
        while word == 0 {
            index += 1;
            word = *self.set.get(index)?;
        }
        Some(64 * index + word.trailing_zeros() as usize)
    }
}

/// Takes all the `ranges` out of the `set`, if it has nothing of one of them.
fn drop_if_blocked(set: &mut [u64], ranges: &[Range<usize>]) {
    if ranges.iter().any(|range| range.clone().all(|index| set[index / 64] >> (index % 64) & 1 == 0)) {
        ranges.iter().cloned().flatten().for_each(|index| set[index / 64] &= !(1 << (index % 64)));
    }
}

/// Joins the tables of fields that are close together. A set has `width` words.
fn merge(tables: impl Iterator<Item = (Field, Vec<u64>)>, width: usize) -> Vec<(Field, Vec<u64>)> {
    let mut merged: Vec<(Field, Vec<u64>)> = Vec::new();
    for (field, table) in tables {
        let bits = |first: &Field| field.shift + field.mask.count_ones() - first.shift;
        match merged.last_mut().filter(|(last, _)| last.word == field.word && bits(last) <= INDEX_BITS) {
            Some((last, earlier)) => {
                let word = |index: usize| {
                    let (raw, word) = (index / width, index % width);
                    let (low, high) = (raw & last.mask as usize, raw >> (field.shift - last.shift));
                    earlier[low * width + word] & table[high * width + word]
                };
                *earlier = (0..width << bits(last)).map(word).collect();
                last.mask = (1 << bits(last)) - 1;
            }
            None => merged.push((field, table)),
        }
    }
    merged
}
