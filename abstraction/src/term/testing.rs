//! Random terms whose values are worked out alongside, in Rust's own arithmetic.

use frontend::cfg::{BinaryOp, Width, mask, signed};
use rand::prelude::*;

use super::{Substitution, Symbol, TermId, Terms};

const WIDTHS: [Width; 6] = [1, 3, 8, 16, 32, 64];

/// A source of terms over a few symbols, each of which has a value.
pub(crate) struct RandomTerms {
    pub(crate) terms: Terms,
    pub(crate) values: Vec<(TermId, u128)>,
    rng: SmallRng,
    /// Terms made so far, so that some recur.
    made: Vec<(TermId, u128)>,
}

impl RandomTerms {
    pub(crate) fn new(seed: u64) -> Self {
        let rng = SmallRng::seed_from_u64(seed);
        let mut random = Self { terms: Terms::default(), values: vec![], rng, made: vec![] };
        for (index, width) in (0..).zip(WIDTHS.iter().flat_map(|&width| [width; 2])) {
            let entry = (random.terms.symbol(Symbol::Old(index), width), random.bits(width));
            random.values.push(entry);
        }
        random
    }

    fn bits(&mut self, width: Width) -> u128 {
        let top = 1 << (width - 1);
        let run = mask(self.rng.random_range(1..=width)) << self.rng.random_range(0..width);
        let samples = [0, 1, top, top - 1, u128::MAX, run, self.rng.random_range(0..40), self.rng.random()];
        samples.choose(&mut self.rng).expect("there are samples") & mask(width)
    }

    /// A term with its value.
    pub(crate) fn term(&mut self, width: Width, depth: u32) -> (TermId, u128) {
        let (term, value) = if depth == 0 { self.leaf(width) } else { self.compound(width, depth - 1) };
        self.made.push((term, value & mask(width)));
        (term, value & mask(width))
    }

    pub(crate) fn any_width(&mut self) -> Width {
        *WIDTHS.choose(&mut self.rng).expect("there are widths")
    }

    fn leaf(&mut self, width: Width) -> (TermId, u128) {
        let pool = if self.rng.random() { &self.values } else { &self.made };
        let fitting: Vec<_> = pool.iter().filter(|(term, _)| self.terms.width(*term) == width).collect();
        match fitting.choose(&mut self.rng) {
            Some(&&leaf) if self.rng.random_bool(0.7) => leaf,
            _ => {
                let bits = self.bits(width);
                (self.terms.constant(bits, width), bits)
            }
        }
    }

    fn compound(&mut self, width: Width, depth: u32) -> (TermId, u128) {
        use BinaryOp::{AShr, Add, And, Eq, LShr, Mul, Or, SDiv, SLt, SRem, Shl, Sub, UDiv, ULt, URem, Xor};
        let other = self.any_width();
        match self.rng.random_range(0..10) {
            0 => {
                let (a, x) = self.term(width, depth);
                (self.terms.not(a), !x)
            }
            1 | 2 => {
                let (a, x) = self.term(other, depth);
                (self.terms.resize(a, width), x)
            }
            3 => {
                let (a, x) = self.term(other, depth);
                (self.terms.sign_extend(a, width), signed(x, other) as u128)
            }
            4 => {
                let [(c, z), (a, x), (b, y)] = [1, width, width].map(|width| self.term(width, depth));
                (self.terms.ite(c, a, b), if z == 1 { x } else { y })
            }
            _ => {
                let arithmetic = [Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr];
                let compares = width == 1 && self.rng.random_bool(0.8);
                let ops: &[_] = if compares { &[Eq, Eq, ULt, SLt] } else { &arithmetic };
                let op = *ops.choose(&mut self.rng).expect("there are operators");
                let width = if compares { other } else { width };
                let second_depth = self.rng.random_range(0..=depth);
                let ((a, x), (b, y)) = (self.term(width, depth), self.term(width, second_depth));
                (self.terms.binary(op, a, b), op.apply(x, y, width))
            }
        }
    }
}

#[test]
fn simplification_keeps_values_and_ranges() {
    for seed in 0..3000 {
        let mut random = RandomTerms::new(seed);
        let mut values: Substitution = Substitution::default();
        for (symbol, value) in random.values.clone() {
            values.insert(symbol, random.terms.constant(value, random.terms.width(symbol)));
        }
        for _ in 0..20 {
            let width = random.any_width();
            let (term, value) = random.term(width, 4);
            let terms = &mut random.terms;
            let evaluated = terms.substitute(term, &mut values);
            assert_eq!(terms.as_constant(evaluated), Some(value), "seed {seed}: {}", terms.show(term));
            assert!((terms.facts(term).least..=terms.facts(term).greatest).contains(&value), "seed {seed}");
        }
    }
}

#[test]
fn swapped_bytes_compare_as_the_words_do() {
    let mut terms = Terms::default();
    let [x, y] = [0, 1].map(|index| terms.symbol(Symbol::Old(index), 32));
    let swap = |terms: &mut Terms, word| {
        let bytes = [24, 16, 8, 0].map(|from| terms.extract(word, from, 8));
        terms.concat(&bytes)
    };
    let (swapped_x, swapped_y) = (swap(&mut terms, x), swap(&mut terms, y));
    assert_eq!(swap(&mut terms, swapped_x), x);
    let (wide_x, wide_y) = (terms.sign_extend(swapped_x, 64), terms.sign_extend(swapped_y, 64));
    assert_eq!(terms.equal(wide_x, wide_y), terms.equal(y, x));
}

#[test]
fn a_difference_is_known_while_both_sides_are_not() {
    let mut terms = Terms::default();
    let sequence = terms.symbol(Symbol::Old(0), 16);
    let promoted = terms.resize(sequence, 32);
    let next = terms.add_constant(promoted, 1);
    let stored = terms.resize(next, 16);
    let difference = terms.binary(BinaryOp::Sub, stored, sequence);
    assert_eq!(terms.as_constant(difference), Some(1));
}

#[test]
fn a_clock_that_is_split_and_joined_is_the_same() {
    let mut terms = Terms::default();
    let now = terms.symbol(Symbol::Old(0), 64);
    let [thousand, million] = [1000, 1_000_000].map(|bits| terms.constant(bits, 64));
    let [seconds, rest] = [BinaryOp::UDiv, BinaryOp::URem].map(|op| terms.binary(op, now, thousand));
    let nanoseconds = terms.binary(BinaryOp::Mul, rest, million);
    let rest = terms.binary(BinaryOp::SDiv, nanoseconds, million);
    assert_eq!(terms.linear(0, &[(seconds, 1000), (rest, 1)], 64), now);
}
