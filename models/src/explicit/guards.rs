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
    groups: Groups,
    /// For each guard, the conjuncts that are in no table.
    rests: Vec<Vec<Integer>>,
}

/// The guards that may hold in a state.
#[derive(Default)]
pub(super) struct Candidates {
    /// In ascending order.
    pub(super) list: Vec<u32>,
    /// Those that the tables allow, as bits.
    set: Vec<u64>,
}

/// Finds the groups in which each range has a candidate, by two long additions on the set of the candidates. A guard
/// in no group counts as a group of one range.
#[derive(Default)]
struct Groups {
    /// For each word of a set: the last bit of each range, the first bit of each group, and its last bit.
    masks: Vec<[u64; 3]>,
    /// For each guard, the first of its group.
    firsts: Vec<u32>,
}

impl Guards {
    /// Each of the `groups` is a list of ranges of the `guards`. Those matter only where one of each range holds.
    pub(super) fn new(guards: &[&Expr], groups: &[Vec<Range<usize>>], compiler: &mut Compiler) -> Self {
        let layout = compiler.layout;
        if let index @ Some(_) = Index::new(guards, layout) {
            let rests =
                guards.iter().map(|guard| guard.conjuncts().iter().map(|it| compiler.integer(it)).collect());
            let (all, tables, groups) = Default::default();
            return Self { index, all, tables, groups, rests: rests.collect() };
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
        let groups = Groups::new(guards.len(), groups);
        let tables = layout.fields.iter().copied().zip(tables).filter(|(_, table)| !table.is_empty());
        Self { index: None, tables: merge(tables, all.len()), all, groups, rests }
    }

    #[inline(always)]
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
        self.groups.list(set, list);
    }

    /// Fills in `N` words of the `set`, from the `first` on, and returns `N`.
    #[inline(always)]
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
    #[inline(always)]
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

impl Groups {
    fn new(guards: usize, groups: &[Vec<Range<usize>>]) -> Self {
        let (mut firsts, mut ends_range): (Vec<_>, _) = ((0..guards as u32).collect(), vec![true; guards]);
        for ranges in groups {
            for range in ranges {
                firsts[range.clone()].fill(ranges[0].start as u32);
                ends_range[range.start..range.end - 1].fill(false);
            }
        }
        let mut masks = vec![[0; 3]; guards.div_ceil(64)];
        for (guard, &first) in firsts.iter().enumerate() {
            let bits = [ends_range[guard], first as usize == guard, firsts.get(guard + 1) != Some(&first)];
            let masks = masks[guard / 64].iter_mut().zip(bits);
            masks.for_each(|(mask, bit)| *mask |= u64::from(bit) << (guard % 64));
        }
        Self { masks, firsts }
    }

    /// Makes `list` the members of `set`, without those of a group in which some range has none.
    #[inline(always)]
    fn list(&self, set: &[u64], list: &mut Vec<u32>) {
        list.clear();
        let mut carries = [false; 2];
        for (index, (&word, &[range_ends, starts, ends])) in set.iter().zip(&self.masks).enumerate() {
            // Any member of a range carries into its last bit. That bit is 0 in both terms, so the carry stops there.
            let (any, all);
            (any, carries[0]) = (word & !range_ends).carrying_add(!range_ends, carries[0]);
            // The only zeros here are the last bits of empty ranges, and one of those stops its group's carry.
            let filled = any | word | !range_ends;
            (all, carries[1]) = (filled & !ends).carrying_add(starts, carries[1]);
            for last in members(all & filled & ends, index) {
                let first = self.firsts[last as usize];
                if first == last {
                    list.push(last);
                    continue;
                }
                let mut mask = u64::MAX << (first % 64);
                for (earlier, word) in set[..index].iter().enumerate().skip(first as usize / 64) {
                    members(word & std::mem::replace(&mut mask, u64::MAX), earlier)
                        .for_each(|it| list.push(it));
                }
                members(word & mask & u64::MAX >> (63 - last % 64), index).for_each(|it| list.push(it));
            }
        }
    }
}

/// Those of the `word` of a set that has this `index`, in ascending order.
#[inline(always)]
fn members(mut word: u64, index: usize) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let least = (word != 0).then(|| 64 * index as u32 + word.trailing_zeros());
        word &= word.wrapping_sub(1);
        least
    })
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

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn a_group_is_listed_just_if_each_of_its_ranges_has_a_member() {
        let rng = &mut SmallRng::seed_from_u64(0);
        for _ in 0..2000 {
            let (mut groups, mut len, longest) = (Vec::new(), 0usize, [1, 3, 90][rng.random_range(0..3)]);
            for _ in 0..rng.random_range(1..12) {
                len += rng.random_range(0..3);
                let ranges = (0..rng.random_range(2..5)).map(|_| {
                    let start = len;
                    len += rng.random_range(1..=longest);
                    start..len
                });
                groups.push(ranges.collect::<Vec<_>>());
            }
            let mut holds: Vec<_> = (0..len).map(|_| rng.random_bool(0.8 / longest as f64)).collect();
            let (mut set, mut list) = (vec![0; len.div_ceil(64)], Vec::new());
            (0..len).for_each(|it| set[it / 64] |= u64::from(holds[it]) << (it % 64));
            Groups::new(len, &groups).list(&set, &mut list);
            for ranges in &groups {
                if ranges.iter().any(|range| !holds[range.clone()].contains(&true)) {
                    ranges.iter().for_each(|range| holds[range.clone()].fill(false));
                }
            }
            assert_eq!(list, (0..len as u32).filter(|&it| holds[it as usize]).collect::<Vec<_>>());
        }
    }
}
