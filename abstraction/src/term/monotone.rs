//! A comparison of a constant with a monotone function of one term, such as a draw that is scaled to a range, is a
//! comparison with that term. Bisection finds the threshold, so no solver has to multiply or divide.

use dashu::base::DivEuclid;
use dashu::integer::IBig;
use frontend::cfg::{BinaryOp, Width, signed};

use super::{Term, TermId, Terms};
use crate::tuning::{FEW_RESULTS, FEW_SCALED_VALUES, MOST_LISTED};

/// The deepest function that is looked into.
const MOST_DEPTH: u8 = 24;

/// The values of a function at the two ends of a range.
type Ends = [IBig; 2];

impl Terms {
    /// `a op b` for `ULt`, `SLt` or `Eq`, by thresholds. None unless one side is a constant and the other such a function.
    pub(super) fn by_thresholds(&mut self, op: BinaryOp, a: TermId, b: TermId) -> Option<TermId> {
        let (function, bits) =
            self.as_constant(b).map(|it| (a, it)).or_else(|| Some((b, self.as_constant(a)?)))?;
        let (key, is_signed) = (self.scaled(function)?, op == BinaryOp::SLt);
        let (first, last) = (self.facts(key).least, self.facts(key).greatest);
        let [start, end] = self.number(function, is_signed, key, [first, last])?;
        let bound = if is_signed { IBig::from(signed(bits, self.width(a))) } else { bits.into() };
        let mut is_below = |bound: IBig| {
            let holds_at = |at| Some(self.number(function, is_signed, key, [at, at])?[0] < bound);
            let (holds_first, mut low, mut high) = (start < bound, first, last);
            if holds_first == (end < bound) {
                return Some(self.truth(holds_first));
            }
            while high - low > 1 {
                let middle = low + (high - low) / 2;
                *(if holds_at(middle)? == holds_first { &mut low } else { &mut high }) = middle;
            }
            let threshold = self.constant(high, self.width(key));
            let is_early = self.below(key, threshold);
            Some(if holds_first { is_early } else { self.not(is_early) })
        };
        let (is_less, is_at_most) = (is_below(bound.clone())?, is_below(bound + 1)?);
        let [is_at_least, is_greater] = [is_less, is_at_most].map(|it| self.not(it));
        Some(match op {
            BinaryOp::Eq => self.binary(BinaryOp::And, is_at_least, is_at_most),
            _ if function == a => is_less,
            _ => is_greater,
        })
    }

    /// What a chain of operations with constants starts from, if it divides that, or multiplies it and drops the low bits.
    fn scaled(&self, function: TermId) -> Option<TermId> {
        let facts = self.facts(function);
        (facts.depth <= MOST_DEPTH && !facts.has_opaque).then_some(())?;
        let (mut term, mut key, mut shifted) = (function, None, None);
        let spread = |it| self.facts(it).greatest - self.facts(it).least;
        // A wide draw needs its threshold even for fewer results, since it cannot be listed.
        let is_worth = |result, operand| {
            spread(result) >= if spread(operand) > MOST_LISTED { FEW_SCALED_VALUES } else { FEW_RESULTS }
        };
        while let Some(operand) = self.varying_operand(term) {
            match *self.get(term) {
                Term::Extract(_, 1..) => shifted = Some(term),
                Term::Sum(_, ref summands)
                    if shifted.is_some_and(|it| is_worth(it, operand)) && summands[0].1 != 1 =>
                {
                    key = Some(operand)
                }
                Term::Binary(..) if spread(term) >= FEW_RESULTS => key = Some(operand),
                // An extension with zeros.
                Term::Concat(ref parts)
                    if key == Some(term)
                        && parts[0] == operand
                        && self.facts(term).greatest == self.facts(operand).greatest =>
                {
                    key = Some(operand)
                }
                _ => {}
            }
            term = operand;
        }
        key
    }

    /// The one operand that is no constant. Of a choice between two pieces it is the first.
    pub(crate) fn varying_operand(&self, term: TermId) -> Option<TermId> {
        match *self.get(term) {
            Term::Extract(whole, _) => Some(whole),
            Term::Sum(_, ref summands) if summands.len() == 1 => Some(summands[0].0),
            Term::Binary(BinaryOp::UDiv | BinaryOp::SDiv, a, b) => self.as_constant(b).map(|_| a),
            Term::Concat(ref parts) => parts.iter().copied().find(|&it| self.as_constant(it).is_none()),
            Term::Ite(_, a, b) => [a, b].into_iter().find(|&it| self.as_constant(it).is_none()),
            _ => None,
        }
    }

    /// The term's values at the ends of a range of the key. None unless it is monotone there.
    pub(super) fn number(
        &self,
        term: TermId,
        is_signed: bool,
        key: TermId,
        range: [u128; 2],
    ) -> Option<Ends> {
        let modulus = IBig::ONE << self.width(term) as usize;
        let least = if is_signed { -(&modulus >> 1) } else { IBig::ZERO };
        let ends = self.residue(term, key, range)?;
        let [turns, others] = ends.each_ref().map(|it| (it - &least).div_euclid(&modulus));
        (turns == others).then(|| ends.map(|it| it - &turns * &modulus))
    }

    /// The same for a monotone function that equals the term modulo 2^width.
    fn residue(&self, term: TermId, key: TermId, range: [u128; 2]) -> Option<Ends> {
        let integer = |bits| IBig::from(signed(bits, self.width(term)));
        Some(match *self.get(term) {
            _ if term == key => range.map(IBig::from),
            Term::Const(bits) => [bits.into(), bits.into()],
            Term::Extract(whole, from) => self.residue(whole, key, range)?.map(|it| it >> from as usize),
            Term::Sum(constant, ref summands) if let [(summand, factor)] = summands[..] => {
                self.residue(summand, key, range)?.map(|it| it * integer(factor) + integer(constant))
            }
            Term::Binary(op @ (BinaryOp::UDiv | BinaryOp::SDiv), a, b) => {
                let (divisor, is_signed) = (self.as_constant(b).filter(|&it| it != 0)?, op == BinaryOp::SDiv);
                let divisor = if is_signed { integer(divisor) } else { divisor.into() };
                self.number(a, is_signed, key, range)?.map(|it| it / &divisor)
            }
            Term::Concat(ref parts) => self.extension(parts, key, range)?,
            Term::Ite(condition, a, b) => self.pieces([condition, a, b], key, range)?,
            _ => return None,
        })
    }

    /// For one part among constants, or one that is extended by its sign.
    fn extension(&self, parts: &[TermId], key: TermId, range: [u128; 2]) -> Option<Ends> {
        let place = parts.iter().position(|&it| self.as_constant(it).is_none())?;
        let (part, above) = (parts[place], &parts[place + 1..]);
        let is_signed = matches!(*above, [high] if self.is_sign_of(high, part));
        let (mut constant, mut shift, mut start): (_, Width, _) = (IBig::ZERO, 0, 0);
        for (index, &other) in parts.iter().enumerate() {
            if index == place {
                shift = start;
            } else if index < place || !is_signed {
                constant += IBig::from(self.as_constant(other)?) << start as usize;
            }
            start += self.width(other);
        }
        Some(self.number(part, is_signed, key, range)?.map(|it| (it << shift as usize) + &constant))
    }

    /// For one function below a threshold of the key, and another from there on.
    fn pieces(&self, [condition, a, b]: [TermId; 3], key: TermId, [first, last]: [u128; 2]) -> Option<Ends> {
        let Term::Binary(BinaryOp::ULt, tested, threshold) = *self.get(condition) else { return None };
        let threshold = self.as_constant(threshold).filter(|_| tested == key)?;
        if last < threshold || threshold <= first {
            return self.number(if last < threshold { a } else { b }, false, key, [first, last]);
        }
        let ([start, before], [after, end]) = (
            self.number(a, false, key, [first, threshold - 1])?,
            self.number(b, false, key, [threshold, last])?,
        );
        let values = [&start, &before, &after, &end];
        (values.is_sorted() || values.is_sorted_by(|a, b| a >= b)).then_some([start, end])
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::term::{Substitution, Symbol};

    #[test]
    fn a_threshold_agrees_with_the_comparison_on_both_sides() {
        use BinaryOp::{AShr, Add, Eq, LShr, Mul, SDiv, SLt, UDiv, ULt};
        let mut rewritten = 0;
        for seed in 0..4000 {
            let (terms, rng) = (&mut Terms::default(), &mut SmallRng::seed_from_u64(seed));
            let key = terms.symbol(Symbol::Old(0), 31);
            let mut function = terms.resize(key, 64);
            for _ in 0..rng.random_range(1..5) {
                let op = *[Add, Mul, Mul, UDiv, SDiv, LShr, AShr].choose(rng).unwrap();
                let size = if matches!(op, LShr | AShr) {
                    rng.random_range(0..24)
                } else {
                    (rng.random::<u32>() >> rng.random_range(6..32)) as i64
                };
                let operand = terms.constant(if rng.random_ratio(1, 5) { -size } else { size } as u128, 64);
                function = terms.binary(op, function, operand);
            }
            let at = |terms: &mut Terms, term, point: u128| {
                let point = terms.constant(point, 31);
                let value = terms.substitute(term, &mut Substitution::from_iter([(key, point)]));
                terms.as_constant(value).unwrap()
            };
            let (point, op) = (rng.random_range(1..1 << 30), *[ULt, SLt, Eq].choose(rng).unwrap());
            let bits = at(terms, function, point);
            let mut operands = [function, terms.constant(bits, 64)];
            operands.shuffle(rng);
            let Some(comparison) = terms.by_thresholds(op, operands[0], operands[1]) else { continue };
            rewritten += 1;
            let constants =
                terms.subterms(&[comparison], |_| true).into_iter().filter_map(|it| terms.as_constant(it));
            let near =
                Vec::from_iter(constants.chain([point]).flat_map(|it| [it.wrapping_sub(1), it, it + 1]));
            for point in near.into_iter().chain([0, u128::MAX, rng.random()]) {
                let [a, b] = operands.map(|it| at(terms, it, point));
                assert_eq!(at(terms, comparison, point), op.apply(a, b, 64), "seed {seed}");
            }
        }
        assert!(rewritten > 500, "just {rewritten} comparisons are rewritten");
    }
}
