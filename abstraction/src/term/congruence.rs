//! Ones' complement sums, compared by their residues modulo 2^k - 1.
//!
//! An end-around carry keeps the residue, a complement negates it and a byte swap scales it. So the residue of a
//! checksum is a linear form in the bits that were summed, however the additions are grouped. Two numbers that are less
//! than the modulus apart are equal just if their residues are. SAT would have to find that out adder by adder.

use std::collections::BTreeMap;

use frontend::cfg::{BinaryOp, Width, mask};

use super::carry::{CARRY_WIDTHS, Ranges};
use super::{Term, TermId, Terms};

/// The most terms that are opened up for one comparison.
const MOST_OPENED: usize = 256;

/// That a linear form is 0 modulo `modulus`. Equal ones are of the same symbols, so either can stand for the other.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Congruence {
    modulus: u128,
    /// Each is a bit of a term.
    bits: Vec<(TermId, usize)>,
    /// One for each bit, and then the constant.
    factors: Vec<u128>,
    symbols: Vec<TermId>,
}

/// What the residues show of an equation.
pub(super) enum ByResidues {
    Decided(bool),
    Equivalent(Congruence),
}

/// A constant plus multiples of bits. Each factor is below the modulus, which has at most 32 bits.
struct Form {
    modulus: u128,
    constant: u128,
    /// The factor of each bit of some terms, none of which is a slice, a concatenation or a repetition.
    factors: BTreeMap<TermId, Vec<u128>>,
}

impl Form {
    fn add_constant(&mut self, constant: u128, factor: u128) {
        self.constant = (self.constant + constant % self.modulus * factor) % self.modulus;
    }

    fn add(&mut self, terms: &Terms, term: TermId, factor: u128) {
        self.add_slice(terms, term, (0, terms.width(term)), factor);
    }

    fn add_slice(&mut self, terms: &Terms, term: TermId, (from, width): (Width, Width), mut factor: u128) {
        let modulus = self.modulus;
        match *terms.get(term) {
            Term::Const(bits) => self.add_constant(bits, factor),
            Term::Extract(whole, start) => self.add_slice(terms, whole, (start, width), factor),
            Term::Not(inner) => {
                self.add_constant(mask(width), factor);
                self.add_slice(terms, inner, (from, width), (modulus - factor) % modulus);
            }
            Term::Concat(ref parts) => {
                for &part in parts {
                    self.add(terms, part, factor);
                    factor = (factor * ((1 << terms.width(part)) % modulus)) % modulus;
                }
            }
            _ => {
                let factors = self.factors.entry(term).or_insert_with(|| vec![0; terms.width(term) as usize]);
                for own in &mut factors[from as usize..][..width as usize] {
                    (*own, factor) = ((*own + factor) % modulus, 2 * factor % modulus);
                }
            }
        }
    }

    /// Adds the operands of `term` in place of its bits, if those have the factors of a number that is their sum.
    fn open(&mut self, terms: &mut Terms, ranges: &mut Ranges, term: TermId, factors: &[u128]) -> Option<()> {
        let (modulus, used) = (self.modulus, factors.iter().rposition(|&factor| factor != 0)? + 1);
        factors[..used].windows(2).all(|pair| pair[1] == 2 * pair[0] % modulus).then_some(())?;
        let is_whole = used == factors.len();
        if let Term::Ite(..) = terms.get(term) {
            let same = terms.without_other_zero(term, modulus).filter(|_| is_whole)?;
            self.add(terms, same, factors[0]);
            return Some(());
        }
        let number = if is_whole { term } else { terms.truncate(term, used as Width) };
        let sum = ranges.integer_sum(terms, number)?;
        let residue = |integer: i128| integer.rem_euclid(modulus as i128) as u128;
        self.add_constant(residue(sum.constant), factors[0]);
        for (summand, factor) in sum.summands {
            self.add(terms, summand, residue(factor) * factors[0] % modulus);
        }
        Some(())
    }

    /// Opens up all that it can, and gives the bits that are left, each with its factor.
    fn reduce(&mut self, terms: &mut Terms, ranges: &mut Ranges) -> Vec<((TermId, usize), u128)> {
        let (mut left, mut opened) = (vec![], 0);
        // Terms are taken by falling id, so all that contributes to a term's factors has been added before it is taken.
        while let Some((term, mut factors)) = self.factors.pop_last() {
            factors.truncate((u128::BITS - ranges.of(terms, term).1.leading_zeros()) as usize);
            if opened < MOST_OPENED && self.open(terms, ranges, term, &factors).is_some() {
                opened += 1;
            } else {
                let used = factors.into_iter().enumerate().filter(|&(_, factor)| factor != 0);
                left.extend(used.map(|(bit, factor)| ((term, bit), factor)));
            }
        }
        left
    }
}

impl Terms {
    /// None unless one side has an end-around carry, and the residues tell whether `a == b`.
    pub(super) fn compare_residues(&mut self, a: TermId, b: TermId) -> Option<ByResidues> {
        if !self.facts(a).has_carry && !self.facts(b).has_carry || self.width(a) == 1 {
            return None;
        }
        let mut ranges = Ranges::default();
        let [x, y] = [a, b].map(|term| ranges.of(self, term));
        let width = CARRY_WIDTHS.into_iter().find(|&width| x.1.max(y.1) <= mask(width))?;
        let modulus = mask(width);
        let mut form = Form { modulus, constant: 0, factors: BTreeMap::new() };
        form.add(self, a, 1);
        form.add(self, b, modulus - 1);
        let (bits, mut factors): (Vec<_>, Vec<_>) = form.reduce(self, &mut ranges).into_iter().unzip();
        if bits.is_empty() && form.constant != 0 {
            return Some(ByResidues::Decided(false));
        }
        if x.1 >= y.0 + modulus || y.1 >= x.0 + modulus {
            return None;
        }
        if bits.is_empty() {
            return Some(ByResidues::Decided(true));
        }
        factors.push(form.constant);
        let units = (0..width).flat_map(|bit| [1 << bit, modulus - (1 << bit)]);
        let factors = units.map(|unit| Vec::from_iter(factors.iter().map(|it| it * unit % modulus))).min()?;
        let mut symbols = self.symbols(&[a, b]);
        symbols.sort_unstable();
        Some(ByResidues::Equivalent(Congruence { modulus, bits, factors, symbols }))
    }

    /// `x`, if `term` is `x` but for putting one of 0 and the modulus in place of the other, as UDP does.
    fn without_other_zero(&mut self, term: TermId, modulus: u128) -> Option<TermId> {
        let Term::Ite(condition, then, otherwise) = *self.get(term) else { return None };
        let put = self.as_constant(then).filter(|&bits| bits == 0 || bits == modulus)?;
        (modulus <= mask(self.width(term))).then_some(())?;
        let replaced = self.constant(modulus - put, self.width(term));
        (self.binary(BinaryOp::Eq, otherwise, replaced) == condition).then_some(otherwise)
    }
}

#[cfg(test)]
mod tests {
    use BinaryOp::{Add, And, Eq, LShr, Sub};
    use rand::prelude::*;

    use super::*;
    use crate::term::{Substitution, Symbol};

    /// A term of 32 bits, and its values at some points.
    type Word = (TermId, Vec<u128>);

    const POINTS: usize = 24;

    fn constant(terms: &mut Terms, bits: u128) -> Word {
        (terms.constant(bits, 32), vec![bits; POINTS])
    }

    fn binary(terms: &mut Terms, op: BinaryOp, a: &Word, b: &Word) -> Word {
        (terms.binary(op, a.0, b.0), a.1.iter().zip(&b.1).map(|(&x, &y)| op.apply(x, y, 32)).collect())
    }

    fn with(terms: &mut Terms, op: BinaryOp, a: &Word, bits: u128) -> Word {
        let b = constant(terms, bits);
        binary(terms, op, a, &b)
    }

    fn fold(terms: &mut Terms, word: &Word) -> Word {
        let (low, high) = (with(terms, And, word, 0xffff), with(terms, LShr, word, 16));
        binary(terms, Add, &low, &high)
    }

    fn narrow(terms: &mut Terms, word: &Word) -> Word {
        let short = terms.resize(word.0, 16);
        (terms.resize(short, 32), word.1.iter().map(|bits| bits & 0xffff).collect())
    }

    /// A step of a checksum, or one that is slightly wrong.
    fn step(terms: &mut Terms, rng: &mut SmallRng, word: &Word, other: &Word) -> Word {
        match rng.random_range(0..12) {
            0 | 1 => binary(terms, Add, word, other),
            2 => with(terms, Add, word, *[1, 17, 0xffff, 0xffff_ffff].choose(rng).unwrap()),
            3 => narrow(terms, word),
            4 => {
                let inverted = (terms.not(word.0), word.1.iter().map(|bits| !bits).collect());
                narrow(terms, &inverted)
            }
            5 => {
                let high = with(terms, LShr, word, 16);
                let sum = binary(terms, Add, word, &high);
                narrow(terms, &sum)
            }
            6 => {
                let bytes = [8, 0].map(|from| terms.extract(word.0, from, 8));
                let swapped = terms.concat(&bytes);
                (
                    terms.resize(swapped, 32),
                    word.1.iter().map(|&it| (it as u16).swap_bytes().into()).collect(),
                )
            }
            7 => {
                let (is_zero, ones) = (with(terms, Eq, word, 0), terms.constant(0xffff, 32));
                let values = word.1.iter().map(|&bits| if bits == 0 { 0xffff } else { bits });
                (terms.ite(is_zero.0, ones, word.0), values.collect())
            }
            8 => {
                let ones = constant(terms, 0xffff);
                binary(terms, Sub, &ones, word)
            }
            _ => fold(terms, word),
        }
    }

    fn symbols(terms: &mut Terms, rng: &mut SmallRng) -> [Word; 2] {
        [0, 1].map(|index| {
            let symbol = terms.symbol(Symbol::Old(index), 16);
            let value =
                |_| *[0, 1, 0xfffe, 0xffff, 0xffee, rng.random_range(0..0x10000)].choose(rng).unwrap();
            (terms.resize(symbol, 32), (0..POINTS).map(value).collect())
        })
    }

    #[test]
    fn residues_keep_the_truth_of_equations() {
        for seed in 0..1500 {
            let (terms, rng) = (&mut Terms::default(), &mut SmallRng::seed_from_u64(seed));
            let [x, y] = symbols(terms, rng);
            let mut words = vec![constant(terms, 0), constant(terms, 0xffff), binary(terms, Add, &x, &y)];
            let mut equations = vec![];
            for _ in 0..16 {
                let other = words.iter().chain([&x, &y]).choose(rng).unwrap().clone();
                let word = step(terms, rng, &words[words.len() - 1], &other);
                equations.extend(words.iter().map(|other| binary(terms, Eq, &word, other)));
                words.push(word);
            }
            for point in 0..POINTS {
                let value = |word: &Word| (terms.extract(word.0, 0, 16), terms.constant(word.1[point], 16));
                let mut values = Substitution::from_iter([&x, &y].map(value));
                for (equation, truths) in &equations {
                    let truth = terms.substitute(*equation, &mut values);
                    assert_eq!(terms.as_constant(truth), Some(truths[point]), "seed {seed}");
                }
            }
        }
    }

    #[test]
    fn a_checksum_verifies_whatever_was_summed() {
        let (terms, rng) = (&mut Terms::default(), &mut SmallRng::seed_from_u64(0));
        let [x, y] = symbols(terms, rng);
        let checksum = |terms: &mut Terms, words: &[&Word]| {
            let sum = words.iter().fold(constant(terms, 17), |sum, word| binary(terms, Add, &sum, word));
            let once = fold(terms, &sum);
            let twice = fold(terms, &once);
            let inverted = (terms.not(twice.0), twice.1);
            narrow(terms, &inverted)
        };
        let sent = checksum(terms, &[&x, &y]);
        let received = checksum(terms, &[&y, &sent, &x]);
        assert_eq!(with(terms, Eq, &received, 0).0, terms.truth(true));
    }
}
