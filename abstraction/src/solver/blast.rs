//! Bit-blasting: each term as a circuit, over any representation of Boolean functions.

use std::rc::Rc;

use frontend::cfg::{BinaryOp, Width};
use rustc_hash::FxHashMap;

use crate::term::{Term, TermId, Terms};

/// A representation of Boolean functions.
pub(super) trait Gates {
    type Bit: Clone;

    fn constant(&mut self, value: bool) -> Self::Bit;
    /// Bit `index` of a symbol. It is asked for once.
    fn input(&mut self, symbol: TermId, index: Width) -> Self::Bit;
    fn not(&mut self, a: &Self::Bit) -> Self::Bit;
    fn and(&mut self, a: &Self::Bit, b: &Self::Bit) -> Self::Bit;
    fn xor(&mut self, a: &Self::Bit, b: &Self::Bit) -> Self::Bit;
    fn ite(&mut self, condition: &Self::Bit, then: &Self::Bit, otherwise: &Self::Bit) -> Self::Bit;
}

/// The circuits built so far. A word has its lowest bit first.
pub(super) struct Blaster<G: Gates> {
    pub(super) gates: G,
    words: FxHashMap<TermId, Rc<[G::Bit]>>,
}

type Word<G> = Vec<<G as Gates>::Bit>;

impl<G: Gates> Blaster<G> {
    pub(super) fn new(gates: G) -> Self {
        Self { gates, words: FxHashMap::default() }
    }

    pub(super) fn word(&mut self, terms: &Terms, term: TermId) -> Rc<[G::Bit]> {
        if let Some(word) = self.words.get(&term) {
            return Rc::clone(word);
        }
        let word: Rc<[G::Bit]> = self.build(terms, term).into();
        self.words.insert(term, Rc::clone(&word));
        word
    }

    fn build(&mut self, terms: &Terms, term: TermId) -> Word<G> {
        let width = terms.width(term);
        match *terms.get(term) {
            Term::Const(bits) => self.constant(bits, width as usize),
            Term::Symbol(_) => (0..width).map(|index| self.gates.input(term, index)).collect(),
            Term::Opaque(_) => unreachable!("the machine computes nothing from an opaque value"),
            Term::Extract(whole, from) => self.word(terms, whole)[from as usize..][..width as usize].to_vec(),
            Term::Concat(ref parts) => {
                parts.iter().flat_map(|&part| self.word(terms, part).to_vec()).collect()
            }
            Term::Repeat(bit) => vec![self.word(terms, bit)[0].clone(); width as usize],
            Term::Not(inner) => {
                let inner = self.word(terms, inner);
                self.invert(&inner)
            }
            Term::Sum(constant, ref summands) => {
                // The constant comes last, so that sums which differ in it alone share their other gates.
                let mut sum = self.constant(0, width as usize);
                for &(summand, factor) in summands {
                    let summand = self.word(terms, summand);
                    let negative = factor >> (width - 1) == 1;
                    let factor =
                        self.constant(if negative { factor.wrapping_neg() } else { factor }, sum.len());
                    let multiple = self.multiply(&summand, &factor);
                    sum = if negative { self.subtract(&sum, &multiple).0 } else { self.add(&sum, &multiple) };
                }
                let constant = self.constant(constant, sum.len());
                self.add(&sum, &constant)
            }
            Term::Binary(op, a, b) => {
                let divisor = terms.facts(b);
                let divisor_bits = if divisor.least == 0 { width } else { divisor.greatest.ilog2() + 1 };
                let (a, b) = (self.word(terms, a), self.word(terms, b));
                self.binary(op, &a, &b, divisor_bits as usize)
            }
            Term::Ite(condition, then, otherwise) => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|id| self.word(terms, id));
                self.select(&condition[0], &then, &otherwise)
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, a: &[G::Bit], b: &[G::Bit], divisor_bits: usize) -> Word<G> {
        let top = a.len() - 1;
        match op {
            BinaryOp::Add => self.add(a, b),
            BinaryOp::Sub => self.subtract(a, b).0,
            BinaryOp::Mul => self.multiply(a, b),
            BinaryOp::UDiv => self.divide(a, &b[..divisor_bits]).0,
            BinaryOp::URem => self.divide(a, &b[..divisor_bits]).1,
            BinaryOp::SDiv | BinaryOp::SRem => {
                let (dividend, divisor) = (self.negate_if(&a[top], a), self.negate_if(&b[top], b));
                let (quotient, remainder) = self.divide(&dividend, &divisor[..divisor_bits]);
                if op == BinaryOp::SRem {
                    return self.negate_if(&a[top], &remainder);
                }
                let negative = self.gates.xor(&a[top], &b[top]);
                self.negate_if(&negative, &quotient)
            }
            BinaryOp::And => a.iter().zip(b).map(|(a, b)| self.gates.and(a, b)).collect(),
            BinaryOp::Or => a.iter().zip(b).map(|(a, b)| self.or(a, b)).collect(),
            BinaryOp::Xor => a.iter().zip(b).map(|(a, b)| self.gates.xor(a, b)).collect(),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => self.shift(op, a, b),
            BinaryOp::Eq => {
                let mut differ = self.gates.constant(false);
                for (a, b) in a.iter().zip(b) {
                    let here = self.gates.xor(a, b);
                    differ = self.or(&differ, &here);
                }
                vec![self.gates.not(&differ)]
            }
            BinaryOp::ULt | BinaryOp::SLt | BinaryOp::PLt => {
                let mut less = self.gates.constant(false);
                for (index, (a, b)) in a.iter().zip(b).enumerate() {
                    let differ = self.gates.xor(a, b);
                    less = self.gates.ite(
                        &differ,
                        if op == BinaryOp::SLt && index == top { a } else { b },
                        &less,
                    );
                }
                vec![less]
            }
        }
    }

    fn constant(&mut self, bits: u128, width: usize) -> Word<G> {
        (0..width).map(|index| self.gates.constant(bits.unbounded_shr(index as u32) & 1 == 1)).collect()
    }

    fn or(&mut self, a: &G::Bit, b: &G::Bit) -> G::Bit {
        let yes = self.gates.constant(true);
        self.gates.ite(a, &yes, b)
    }

    fn invert(&mut self, word: &[G::Bit]) -> Word<G> {
        word.iter().map(|bit| self.gates.not(bit)).collect()
    }

    fn select(&mut self, condition: &G::Bit, then: &[G::Bit], otherwise: &[G::Bit]) -> Word<G> {
        then.iter().zip(otherwise).map(|(a, b)| self.gates.ite(condition, a, b)).collect()
    }

    /// The sum, and the carry out of it.
    fn ripple(&mut self, a: &[G::Bit], b: &[G::Bit], carry: bool) -> (Word<G>, G::Bit) {
        let mut carry = self.gates.constant(carry);
        let mut sum = Vec::with_capacity(a.len());
        for (a, b) in a.iter().zip(b) {
            let differ = self.gates.xor(a, b);
            sum.push(self.gates.xor(&differ, &carry));
            carry = self.gates.ite(&differ, &carry, b);
        }
        (sum, carry)
    }

    fn add(&mut self, a: &[G::Bit], b: &[G::Bit]) -> Word<G> {
        self.ripple(a, b, false).0
    }

    /// The difference, and whether `a >= b`.
    fn subtract(&mut self, a: &[G::Bit], b: &[G::Bit]) -> (Word<G>, G::Bit) {
        let inverted = self.invert(b);
        self.ripple(a, &inverted, true)
    }

    fn negate_if(&mut self, condition: &G::Bit, word: &[G::Bit]) -> Word<G> {
        let zero = self.constant(0, word.len());
        let negated = self.subtract(&zero, word).0;
        self.select(condition, &negated, word)
    }

    fn multiply(&mut self, a: &[G::Bit], b: &[G::Bit]) -> Word<G> {
        let mut product = self.constant(0, a.len());
        for (shift, bit) in b.iter().enumerate() {
            let row: Word<G> = a[..a.len() - shift].iter().map(|a| self.gates.and(a, bit)).collect();
            let sum = self.add(&product[shift..], &row);
            product.splice(shift.., sum);
        }
        product
    }

    /// Restoring division. The divisor may be narrower than the dividend if it is not 0, and the running
    /// remainder is then as narrow, which keeps `rand() % 100` small.
    fn divide(&mut self, dividend: &[G::Bit], divisor: &[G::Bit]) -> (Word<G>, Word<G>) {
        let zero = self.gates.constant(false);
        let widened = [divisor, std::slice::from_ref(&zero)].concat();
        let mut remainder = self.constant(0, divisor.len());
        let mut quotient = Vec::with_capacity(dividend.len());
        for bit in dividend.iter().rev() {
            remainder.insert(0, bit.clone());
            let (reduced, fits) = self.subtract(&remainder, &widened);
            remainder = self.select(&fits, &reduced[..divisor.len()], &remainder);
            quotient.push(fits);
        }
        quotient.reverse();
        remainder.resize(dividend.len(), zero);
        (quotient, remainder)
    }

    fn shift(&mut self, op: BinaryOp, word: &[G::Bit], by: &[G::Bit]) -> Word<G> {
        let fill =
            if op == BinaryOp::AShr { word[word.len() - 1].clone() } else { self.gates.constant(false) };
        let mut result = word.to_vec();
        for (stage, bit) in by.iter().enumerate() {
            let distance = 1_usize << stage.min(8);
            let source = |index: usize| {
                if op == BinaryOp::Shl { index.checked_sub(distance) } else { Some(index + distance) }
            };
            let shifted: Word<G> = (0..word.len())
                .map(|index| source(index).and_then(|index| result.get(index)).unwrap_or(&fill).clone())
                .collect();
            result = self.select(bit, &shifted, &result);
        }
        result
    }
}
