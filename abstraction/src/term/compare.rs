//! Comparisons. Ones that differ by a byte swap, an extension, a common summand or a common mask become one term.

use std::collections::BTreeSet;

use frontend::cfg::{BinaryOp, Width, mask};
use itertools::iproduct;
use smallvec::SmallVec;

use super::congruence::ByResidues;
use super::rearrange::Parts;
use super::{Term, TermId, Terms};

/// So many operands of nested maxima or minima are looked into.
const MOST_EXTREMES: usize = 1024;

impl Terms {
    pub(crate) fn equal(&mut self, a: TermId, b: TermId) -> TermId {
        if let Some(holds) = self.decide_equal(a, b) {
            return self.truth(holds);
        }
        match self.compare_residues(a, b) {
            Some(ByResidues::Decided(holds)) => self.truth(holds),
            Some(ByResidues::Equivalent(congruence)) => {
                let own = self.equal_words(a, b);
                *self.congruences.entry(congruence).or_insert(own)
            }
            None => self.equal_words(a, b),
        }
    }

    fn equal_words(&mut self, a: TermId, b: TermId) -> TermId {
        let (a, b) = self.oriented(a, b);
        let width = self.width(a);
        match (self.get(a), self.get(b)) {
            (_, &Term::Const(bit)) if width == 1 => {
                if bit == 1 {
                    a
                } else {
                    self.not(a)
                }
            }
            (Term::Sum(..), _) | (_, Term::Sum(..)) => self.equal_sums(a, b),
            _ if self.has_product(a) || self.has_product(b) => self.equal_sums(a, b),
            (Term::Concat(_) | Term::Repeat(_), _) | (_, Term::Concat(_)) => self.equal_parts(a, b),
            (&Term::Not(x), Term::Const(_) | Term::Not(_)) => {
                let inverted = self.not(b);
                self.equal(x, inverted)
            }
            (Term::Binary(BinaryOp::Xor, ..), _) | (_, Term::Binary(BinaryOp::Xor, ..))
                if let Some(rest) = self.cancel_xors(a, b) =>
            {
                let (difference, zero) = (self.xor_of(&rest, width), self.constant(0, width));
                self.equal(difference, zero)
            }
            (&Term::Binary(BinaryOp::Xor, x, y), Term::Const(0)) => self.equal(x, y),
            (&Term::Ite(condition, then, otherwise), Term::Const(_))
                if self.as_constant(then).or(self.as_constant(otherwise)).is_some() =>
            {
                let (then, otherwise) = (self.equal(then, b), self.equal(otherwise, b));
                self.ite(condition, then, otherwise)
            }
            _ => self.equality(a, b),
        }
    }

    fn decide_equal(&self, a: TermId, b: TermId) -> Option<bool> {
        let (x, y) = (self.facts(a), self.facts(b));
        let apart = x.greatest < y.least || y.greatest < x.least || self.are_complements(a, b);
        (a == b || apart || self.are_same_extreme(a, b)).then_some(!apart)
    }

    /// A constant comes second, and slices of two terms always come in one order.
    fn oriented(&self, a: TermId, b: TermId) -> (TermId, TermId) {
        let key = |term| (self.as_constant(term).is_some(), self.as_slice(term));
        if key(a) <= key(b) { (a, b) } else { (b, a) }
    }

    fn equality(&mut self, a: TermId, b: TermId) -> TermId {
        let (a, b) = self.oriented(a, b);
        self.intern(Term::Binary(BinaryOp::Eq, a, b), 1)
    }

    fn equal_sums(&mut self, a: TermId, b: TermId) -> TermId {
        let width = self.width(a);
        let mut difference = self.binary(BinaryOp::Sub, a, b);
        if self.has_product(difference) {
            difference = self.multiplied_out(difference);
        }
        if matches!(self.get(difference), Term::Sum(_, summands) if summands[0].1 > mask(width) >> 1) {
            difference = self.linear(0, &[(difference, u128::MAX)], width);
        }
        if let Some(bits) = self.as_constant(difference) {
            return self.truth(bits == 0);
        }
        let (rest, constant) = self.split_constant(difference);
        let right = self.constant(constant.wrapping_neg(), width);
        let (left, right) = match self.get(rest) {
            Term::Sum(0, summands) if constant == 0 => match summands[..] {
                [(x, 1), (y, factor)] if factor == mask(width) => (x, y),
                _ => (rest, right),
            },
            _ => (rest, right),
        };
        if [left, right].iter().any(|&side| matches!(self.get(side), Term::Sum(..)) || self.has_product(side))
        {
            self.equality(left, right)
        } else {
            self.equal(left, right)
        }
    }

    /// Compares slice by slice, drops the slices that are settled, and joins the others in a fixed order.
    fn equal_parts(&mut self, a: TermId, b: TermId) -> TermId {
        let mut open: Vec<(TermId, TermId)> = vec![];
        for (x, y) in self.aligned(a, b, &[]) {
            let Some((x, y)) = self.one_of_repeated(x, y) else { return self.truth(false) };
            let (x, y) = self.without_known_sign(&open, x, y);
            match self.decide_equal(x, y) {
                Some(true) => {}
                Some(false) => return self.truth(false),
                None => open.push(self.oriented(x, y)),
            }
        }
        open.sort_unstable_by_key(|&(x, y)| (self.as_slice(x), y));
        open.dedup();
        if open.is_empty() {
            return self.truth(true);
        }
        let (left, right): (Parts, Parts) = open.into_iter().unzip();
        let (left, right) = (self.concat(&left), self.concat(&right));
        let wired = |term| matches!(self.get(term), Term::Concat(_) | Term::Repeat(_));
        if wired(left) || wired(right) { self.equality(left, right) } else { self.equal(left, right) }
    }

    /// Where both sides repeat one bit, those bits. None if the sides cannot be equal.
    fn one_of_repeated(&mut self, x: TermId, y: TermId) -> Option<(TermId, TermId)> {
        let (x, y) = self.oriented(x, y);
        match (self.get(x), self.get(y)) {
            (&Term::Repeat(a), &Term::Repeat(b)) => Some((a, b)),
            (&Term::Repeat(a), &Term::Const(bits)) => {
                (bits == 0 || bits == mask(self.width(x))).then(|| (a, self.truth(bits != 0)))
            }
            _ => Some((x, y)),
        }
    }

    /// A pair that is settled, if the top bits of the pair before settle this one, as after an extension.
    fn without_known_sign(&mut self, open: &[(TermId, TermId)], x: TermId, y: TermId) -> (TermId, TermId) {
        let Some(&(a, b)) = open.last().filter(|_| self.width(x) == 1) else { return (x, y) };
        let (a, b) = (self.top_bit(a), self.top_bit(b));
        [(a, x, b, y), (a, y, b, x), (b, x, a, y), (b, y, a, x)]
            .into_iter()
            .find(|&(p, q, r, s)| p == q && self.decide_equal(r, s).is_some())
            .map_or((x, y), |(_, _, r, s)| (r, s))
    }

    pub(super) fn less(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        if a == b || self.is_at_least(op, a, b) {
            return self.truth(false);
        }
        if op == BinaryOp::ULt || self.is_non_negative(a) && self.is_non_negative(b) {
            return self.below(a, b);
        }
        let is_negative = |term| self.facts(term).least > mask(self.width(term)) >> 1;
        if is_negative(a) && self.is_non_negative(b) || self.is_non_negative(a) && is_negative(b) {
            return self.truth(is_negative(a));
        }
        if self.as_constant(b) == Some(0) {
            return self.top_bit(a);
        }
        self.intern(Term::Binary(op, a, b), 1)
    }

    /// Unsigned `a < b`.
    pub(crate) fn below(&mut self, a: TermId, b: TermId) -> TermId {
        let (x, y) = (*self.facts(a), *self.facts(b));
        if x.greatest < y.least || x.least >= y.greatest {
            return self.truth(x.greatest < y.least);
        }
        if x.greatest == 0 {
            let zero = self.equal(b, a);
            return self.not(zero);
        }
        let width = self.significant_width(a).max(self.significant_width(b));
        let (a, b) = (self.extract(a, 0, width), self.extract(b, 0, width));
        if self.is_at_least(BinaryOp::ULt, a, b) {
            return self.truth(false);
        }
        self.intern(Term::Binary(BinaryOp::ULt, a, b), 1)
    }

    /// Whether `a` is the greatest of some terms and `b` the least of some, and one term is among both.
    fn is_at_least(&self, less: BinaryOp, a: TermId, b: TermId) -> bool {
        let (lower, upper) = (self.extremes(less, a, true), self.extremes(less, b, false));
        lower.iter().any(|(term, _)| upper.iter().any(|it| it.0 == *term))
    }

    /// Whether both are the greatest, or both the least, of the same terms in any order. They may be the same slice of those.
    fn are_same_extreme(&self, a: TermId, b: TermId) -> bool {
        let ((a, from), (b, other)) = (self.as_slice(a), self.as_slice(b));
        let is_choice = |it| matches!(self.get(it), Term::Ite(..));
        let leaves = |less, whole, is_greatest| {
            let operands = self.extremes(less, whole, is_greatest).into_iter();
            BTreeSet::from_iter(operands.filter(|it| it.1).map(|it| it.0))
        };
        from == other
            && is_choice(a)
            && is_choice(b)
            && iproduct!([BinaryOp::SLt, BinaryOp::ULt], [true, false])
                .any(|(less, is_greatest)| leaves(less, a, is_greatest) == leaves(less, b, is_greatest))
    }

    /// The term, and the operands of which it is the greatest or the least, each with whether it has not been taken apart.
    fn extremes(&self, less: BinaryOp, whole: TermId, is_greatest: bool) -> SmallVec<[(TermId, bool); 4]> {
        let is_less = |condition, x, y| match *self.get(condition) {
            Term::Extract(whole, from) => {
                (less, whole, from + 1, self.as_constant(y)) == (BinaryOp::SLt, x, self.width(x), Some(0))
            }
            ref other => *other == Term::Binary(less, x, y),
        };
        let mut found = SmallVec::<[_; 4]>::from_slice(&[(whole, true)]);
        for index in 0..MOST_EXTREMES {
            let Some(&(term, _)) = found.get(index) else { break };
            if let Term::Ite(condition, x, y) = *self.get(term)
                && if is_greatest { is_less(condition, y, x) } else { is_less(condition, x, y) }
            {
                found[index].1 = false;
                found.extend([(x, true), (y, true)]);
            }
        }
        found
    }

    /// The width below the zeros that extend `term`.
    fn significant_width(&self, term: TermId) -> Width {
        let top = *self.parts(term).last().expect("a term has a part");
        match self.as_constant(top) {
            Some(bits) => (self.width(term) - self.width(top) + (128 - bits.leading_zeros())).max(1),
            None => self.width(term),
        }
    }
}
