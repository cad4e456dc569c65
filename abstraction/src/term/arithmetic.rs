//! Sums, products and quotients.

use frontend::cfg::{BinaryOp, Width, mask, signed};
use smallvec::SmallVec;

use super::{Term, TermId, Terms};

/// A longer sum is not opened up in another, since a loop over a buffer would then take quadratic time.
const MOST_SUMMANDS: usize = 128;
/// A longer sum is not narrowed.
const MOST_NARROWED: usize = 12;

type Summands = SmallVec<[(TermId, u128); 4]>;

impl Terms {
    /// `constant` plus the multiples, modulo 2^`width`.
    pub(crate) fn linear(
        &mut self,
        mut constant: u128,
        multiples: &[(TermId, u128)],
        width: Width,
    ) -> TermId {
        let mut summands = Summands::new();
        for &(term, factor) in multiples {
            match self.get(term) {
                Term::Const(bits) => constant = constant.wrapping_add(bits.wrapping_mul(factor)),
                Term::Sum(offset, inner) if inner.len() <= MOST_SUMMANDS || self.facts(term).has_address => {
                    constant = constant.wrapping_add(offset.wrapping_mul(factor));
                    summands.extend(inner.iter().map(|&(term, own)| (term, own.wrapping_mul(factor))));
                }
                _ => summands.push((term, factor)),
            }
        }
        summands.sort_unstable_by_key(|&(term, _)| term);
        summands.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 = earlier.1.wrapping_add(later.1);
            }
            same
        });
        summands.retain(|(_, factor)| {
            *factor &= mask(width);
            *factor != 0
        });
        if let Some(joined) = self.join_division(&summands, width) {
            return self.linear(constant, &joined, width);
        }
        match (constant & mask(width), &summands[..]) {
            (constant, []) => self.constant(constant, width),
            (0, &[(term, 1)]) => term,
            (constant, summands) => self.intern(Term::Sum(constant, summands.into()), width),
        }
    }

    /// The summands with `x` in place of `x / k * k + x % k`, if they have that. Clocks are split and joined so.
    fn join_division(&self, summands: &Summands, width: Width) -> Option<Summands> {
        summands.iter().find_map(|&(remainder, factor)| {
            let Term::Binary(BinaryOp::URem, whole, divisor) = *self.get(remainder) else { return None };
            let scaled =
                self.as_constant(divisor).filter(|&divisor| divisor > 0)?.wrapping_mul(factor) & mask(width);
            let is_quotient = |&&(term, own): &&(TermId, u128)| {
                own == scaled && *self.get(term) == Term::Binary(BinaryOp::UDiv, whole, divisor)
            };
            let &(quotient, _) = summands.iter().find(is_quotient)?;
            let others = summands.iter().copied().filter(|&(term, _)| term != quotient && term != remainder);
            Some(others.chain([(whole, factor)]).collect())
        })
    }

    pub(crate) fn add_constant(&mut self, term: TermId, constant: u128) -> TermId {
        self.linear(constant, &[(term, 1)], self.width(term))
    }

    /// `term` as something plus a constant.
    pub(crate) fn split_constant(&mut self, term: TermId) -> (TermId, u128) {
        match self.get(term) {
            Term::Sum(constant @ 1.., summands) => {
                let (constant, summands) = (*constant, Summands::from_slice(summands));
                (self.linear(0, &summands, self.width(term)), constant)
            }
            _ => (term, 0),
        }
    }

    /// The low bits. Unlike a slice, this narrows a sum, which undoes C's promotion of its operands.
    pub(super) fn truncate(&mut self, term: TermId, width: Width) -> TermId {
        match self.get(term) {
            Term::Sum(constant, summands) if width < self.width(term) && summands.len() <= MOST_NARROWED => {
                let (constant, mut summands) = (*constant, Summands::from_slice(summands));
                for (summand, _) in &mut summands {
                    *summand = self.extract(*summand, 0, width);
                }
                self.linear(constant, &summands, width)
            }
            _ => self.extract(term, 0, width),
        }
    }

    pub(super) fn multiply(&mut self, a: TermId, b: TermId) -> TermId {
        let width = self.width(a);
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(factor), _) => self.linear(0, &[(b, factor)], width),
            (_, Some(factor)) => self.linear(0, &[(a, factor)], width),
            _ => {
                let [(a, x), (b, y)] = [a, b].map(|it| match self.get(it) {
                    Term::Sum(0, summands) if let [multiple] = summands[..] => multiple,
                    _ => (it, 1),
                });
                let product = self.intern(Term::Binary(BinaryOp::Mul, a.min(b), a.max(b)), width);
                self.linear(0, &[(product, x.wrapping_mul(y))], width)
            }
        }
    }

    /// Whether `a op b` may overflow as signed numbers, as far as the ranges of the terms show.
    pub(crate) fn may_overflow(&self, op: BinaryOp, a: TermId, b: TermId) -> bool {
        let (width, [x, y]) = (self.width(a), [a, b].map(|term| self.signed_magnitude(term)));
        let most = if op == BinaryOp::Mul { x.checked_mul(y) } else { x.checked_add(y) };
        !(op == BinaryOp::Sub && self.is_non_negative(a) && self.is_non_negative(b))
            && most.is_none_or(|most| most > mask(width) >> 1)
    }

    /// A bound on the absolute value of a term, read with a sign.
    fn signed_magnitude(&self, term: TermId) -> u128 {
        let width = self.width(term);
        let absolute = |bits| signed(bits, width).unsigned_abs();
        let most = match *self.get(term) {
            _ if self.is_non_negative(term) => self.facts(term).greatest,
            Term::Const(bits) => absolute(bits),
            Term::Sum(constant, ref summands) => {
                summands.iter().fold(absolute(constant), |sum, &(summand, factor)| {
                    sum.saturating_add(self.signed_magnitude(summand).saturating_mul(absolute(factor)))
                })
            }
            Term::Concat(ref parts)
                if let Some(&top) = parts.last()
                    && matches!(self.get(top), Term::Repeat(_)) =>
            {
                1 << (width - self.width(top))
            }
            _ => u128::MAX,
        };
        most.min(1 << (width - 1))
    }

    pub(super) fn is_non_negative(&self, term: TermId) -> bool {
        self.facts(term).greatest <= mask(self.width(term)) >> 1
    }

    pub(super) fn divide(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        use BinaryOp::{And, LShr, SDiv, SRem, UDiv, URem};
        let width = self.width(a);
        let unsigned = self.is_non_negative(a) && self.is_non_negative(b);
        match (op, self.as_constant(b)) {
            (SDiv, _) if unsigned => self.divide(UDiv, a, b),
            (SRem, _) if unsigned => self.divide(URem, a, b),
            (UDiv, Some(divisor)) if divisor.is_power_of_two() => {
                let bits = self.constant(divisor.ilog2().into(), width);
                self.binary(LShr, a, bits)
            }
            (URem, Some(divisor)) if divisor.is_power_of_two() => {
                let low_bits = self.constant(divisor - 1, width);
                self.binary(And, a, low_bits)
            }
            (UDiv, Some(divisor @ 1..))
                if let Term::Sum(0, summands) = self.get(a)
                    && let [(term, factor)] = summands[..]
                    && factor.is_multiple_of(divisor)
                    && factor
                        .checked_mul(self.facts(term).greatest)
                        .is_some_and(|most| most <= mask(width)) =>
            {
                self.linear(0, &[(term, factor / divisor)], width)
            }
            (URem, _) if self.facts(a).greatest < self.facts(b).least => a,
            _ => self.intern(Term::Binary(op, a, b), width),
        }
    }
}
