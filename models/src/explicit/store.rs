//! The number of each state that has been found.

use std::slice::ChunksExact;

use games::prefetch;

/// The entry of a state is fetched while so many before it are looked up, so that the cache misses overlap.
const AHEAD: usize = 24;

/// A hash table with linear probing.
///
/// An entry has the state's hash in its upper half, and its number plus 1 in its lower half. An empty entry is 0. The
/// top bits of the hash give the slot, so the table can be doubled in one sequential pass, without reading any state.
pub(super) struct Store {
    /// The words of each state, one state after another.
    pub(super) words: Vec<u64>,
    width: usize,
    len: usize,
    table: Vec<u64>,
    /// Takes a hash to its place.
    shift: u32,
}

#[inline]
pub(super) fn hash(state: &[u64]) -> u32 {
    let mix = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    (state.iter().fold(0x243f_6a88_85a3_08d3, mix).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

impl Store {
    pub(super) fn new(width: usize) -> Self {
        Self { words: Vec::new(), width, len: 0, table: vec![0; 1 << 10], shift: 22 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Makes `numbers` those of the states with these `words` and `hashes`. A new state gets the next number.
    pub(super) fn number_all(&mut self, words: &[u64], hashes: &[u32], numbers: &mut Vec<u32>) {
        numbers.resize(hashes.len(), 0);
        // A constant width lets the compiler unroll each loop over the words of a state.
        match self.width {
            1 => self.number_each(words.chunks_exact(1), hashes, numbers),
            2 => self.number_each(words.chunks_exact(2), hashes, numbers),
            width => self.number_each(words.chunks_exact(width), hashes, numbers),
        }
    }

    #[inline(always)]
    fn number_each(&mut self, states: ChunksExact<u64>, hashes: &[u32], numbers: &mut [u32]) {
        hashes.iter().take(AHEAD).for_each(|&hash| prefetch(&self.table[self.place(hash)]));
        for (index, ((state, &hash), number)) in states.zip(hashes).zip(numbers).enumerate() {
            if let Some(&later) = hashes.get(index + AHEAD) {
                prefetch(&self.table[self.place(later)]);
            }
            *number = self.number(state, hash);
        }
    }

    #[inline(always)]
    pub(super) fn number(&mut self, state: &[u64], hash: u32) -> u32 {
        let mut place = self.place(hash);
        while let Some(number) = (self.table[place] as u32).checked_sub(1) {
            let known = || &self.words[number as usize * state.len()..][..state.len()];
            if (self.table[place] >> 32) as u32 == hash && known().iter().zip(state).all(|(a, b)| a == b) {
                return number;
            }
            place = (place + 1) & (self.table.len() - 1);
        }
        self.len += 1;
        self.table[place] = u64::from(hash) << 32 | self.len as u64;
        self.words.extend(state.iter().copied());
        if self.len > self.table.len() / 4 * 3 {
            self.grow();
        }
        self.len as u32 - 1
    }

    #[inline]
    fn place(&self, hash: u32) -> usize {
        (hash >> self.shift) as usize
    }

    /// Doubles the table where it is, from the end backwards. An entry whose search would come upon one that has not
    /// moved yet waits until all have.
    #[cold]
    fn grow(&mut self) {
        let (old, mut waiting) = (self.table.len(), Vec::new());
        self.table.resize(2 * old, 0);
        self.shift -= 1;
        for index in (0..old).rev() {
            let entry = std::mem::take(&mut self.table[index]);
            if entry != 0 {
                let place = self.place((entry >> 32) as u32);
                match self.table[place..].iter_mut().find(|it| **it == 0).filter(|_| place >= index) {
                    Some(free) => *free = entry,
                    None => waiting.push(entry),
                }
            }
        }
        for entry in waiting {
            let mut place = self.place((entry >> 32) as u32);
            while self.table[place] != 0 {
                place = (place + 1) % (2 * old);
            }
            self.table[place] = entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_keep_their_numbers_as_the_table_grows_even_if_they_crowd_its_ends() {
        let hashes: [fn(u64) -> u32; 3] =
            [|it| hash(&[it]), |it| (it as u32) << 16, |it| !((it as u32) << 16)];
        for hash in hashes {
            let mut store = Store::new(1);
            for state in (0..4000).chain(0..4000) {
                assert_eq!(u64::from(store.number(&[state], hash(state))), state);
            }
        }
    }
}
