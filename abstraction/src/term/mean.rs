//! The mean of a term over uniform draws, without listing them.

use dashu::base::DivEuclid;
use dashu::integer::IBig;
use dashu::rational::RBig;
use frontend::cfg::{BinaryOp, signed};

use super::{Term, TermId, Terms};

/// The deepest term that is looked into.
const MOST_DEPTH: u8 = 64;

/// The mean of a number, and bounds on it.
pub(crate) struct Mean {
    pub(crate) mean: RBig,
    pub(crate) ends: [IBig; 2],
}

impl Mean {
    fn constant(value: IBig) -> Self {
        Self { mean: value.clone().into(), ends: [value.clone(), value] }
    }

    /// That of `self + factor * other`.
    fn plus(self, factor: IBig, Self { mean, ends }: Self) -> Self {
        let (mut scaled, [least, greatest]) = (ends.map(|it| it * &factor), self.ends);
        scaled.sort();
        Self { mean: self.mean + mean * factor, ends: [least + &scaled[0], greatest + &scaled[1]] }
    }

    /// That of the remainder of a draw.
    fn of_remainder(greatest: u128, divisor: u128) -> Self {
        let sum_below = |count: IBig| &count * (&count - 1) / 2;
        let count = IBig::from(greatest) + IBig::ONE;
        let divisor = IBig::from(divisor);
        let sum = &count / &divisor * sum_below(divisor.clone()) + sum_below(&count % &divisor);
        Self {
            mean: RBig::from(sum) / RBig::from(count),
            ends: [IBig::ZERO, (divisor - IBig::ONE).min(greatest.into())],
        }
    }
}

impl Terms {
    /// That of the term as a number with or without a sign. Each of the `draws` is a symbol that is uniform up to its greatest
    /// value. None unless the term is a sum of those, of their remainders and of scalings of them, which does not wrap around.
    pub(crate) fn mean(&mut self, term: TermId, is_signed: bool, draws: &[(TermId, u128)]) -> Option<Mean> {
        (self.facts(term).depth <= MOST_DEPTH).then_some(())?;
        let (residue, modulus) = (self.mean_residue(term, draws)?, IBig::ONE << self.width(term) as usize);
        let least = if is_signed { -(&modulus >> 1) } else { IBig::ZERO };
        let [turns, others] = residue.ends.each_ref().map(|it| (it - &least).div_euclid(&modulus));
        (turns == others).then(|| residue.plus(-modulus, Mean::constant(turns)))
    }

    /// The same for a number that equals the term modulo 2^width.
    fn mean_residue(&mut self, term: TermId, draws: &[(TermId, u128)]) -> Option<Mean> {
        let width = self.width(term);
        let greatest_of = |terms: &Self, term| {
            let low = match *terms.get(term) {
                Term::Concat(ref parts) if parts.len() == 2 && terms.as_constant(parts[1]) == Some(0) => {
                    parts[0]
                }
                _ => term,
            };
            draws.iter().find(|it| it.0 == low).map(|it| it.1)
        };
        match self.get(term).clone() {
            Term::Const(bits) => Some(Mean::constant(bits.into())),
            Term::Symbol(_) => {
                greatest_of(self, term).and_then(|it| Some(Mean::of_remainder(it, it.checked_add(1)?)))
            }
            Term::Extract(whole, 0) if let Some(greatest) = greatest_of(self, whole) => {
                Some(Mean::of_remainder(greatest, 1 << width))
            }
            Term::Extract(whole, 0) => self.mean_residue(whole, draws),
            Term::Binary(BinaryOp::URem, dividend, divisor) => Some(Mean::of_remainder(
                greatest_of(self, dividend)?,
                self.as_constant(divisor).filter(|&it| it > 0)?,
            )),
            Term::Sum(constant, summands) => {
                summands.iter().try_fold(Mean::constant(constant.into()), |sum, &(it, factor)| {
                    Some(sum.plus(signed(factor, width).into(), self.mean_residue(it, draws)?))
                })
            }
            Term::Concat(parts)
                if let [low, high] = parts[..]
                    && self.is_sign_of(high, low) =>
            {
                self.mean(low, true, draws)
            }
            Term::Concat(parts) => parts.iter().rev().try_fold(Mean::constant(IBig::ZERO), |high, &part| {
                Some(self.mean(part, false, draws)?.plus(IBig::ONE << self.width(part) as usize, high))
            }),
            _ => self.mean_of_steps(term, draws),
        }
    }

    fn mean_of_steps(&mut self, term: TermId, draws: &[(TermId, u128)]) -> Option<Mean> {
        let [symbol] = self.symbols(&[term])[..] else { return None };
        let greatest = draws.iter().find(|it| it.0 == symbol)?.1;
        let steps = self.steps(term, symbol, greatest)?;
        let sum: u128 =
            (0..).zip(steps.lengths()).map(|(place, length): (u128, _)| place * u128::from(length)).sum();
        let ends = [IBig::ZERO, IBig::from(steps.lengths().len() - 1)];
        let place = Mean { mean: RBig::from(sum) / RBig::from(greatest + 1), ends };
        Some(
            Mean::constant(steps.first_value.into())
                .plus(if steps.is_rising { IBig::ONE } else { IBig::NEG_ONE }, place),
        )
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::term::{Substitution, Symbol};

    #[test]
    fn a_mean_is_that_of_the_listed_values() {
        use BinaryOp::{Add, And, LShr, Mul, SDiv, Sub, UDiv, URem};
        let mut found = 0;
        for seed in 0..1500 {
            let (terms, rng) = (&mut Terms::default(), &mut SmallRng::seed_from_u64(seed));
            let draws = [0, 1].map(|index| (terms.symbol(Symbol::Fresh(index), 5), rng.random_range(16..32)));
            let [a, b] = draws.map(|(symbol, _)| {
                let start = terms.resize(symbol, 10);
                (0..rng.random_range(0..4)).fold(start, |term, _| {
                    let op = *[Add, Sub, And, Mul, LShr, UDiv, SDiv, URem].choose(rng).unwrap();
                    let operand = terms.constant(rng.random_range(1..if op == LShr { 4 } else { 20 }), 10);
                    terms.binary(op, term, operand)
                })
            });
            let sum = terms.binary(*[Add, Sub].choose(rng).unwrap(), a, b);
            let (term, is_signed) =
                (if rng.random() { terms.sign_extend(sum, 14) } else { sum }, rng.random());
            let Some(Mean { mean, ends }) = terms.mean(term, is_signed, &draws) else { continue };
            let listed = itertools::iproduct!(0..=draws[0].1, 0..=draws[1].1).map(|(x, y)| {
                let mut values = Substitution::from_iter([
                    (draws[0].0, terms.constant(x, 5)),
                    (draws[1].0, terms.constant(y, 5)),
                ]);
                let value = terms.substitute(term, &mut values);
                let bits = terms.as_constant(value).unwrap();
                if is_signed { signed(bits, terms.width(term)) } else { bits as i128 }
            });
            let listed = Vec::from_iter(listed);
            assert_eq!(mean * RBig::from(listed.len()), listed.iter().sum::<i128>().into(), "seed {seed}");
            assert!(
                listed.into_iter().all(|it| (ends[0].clone()..=ends[1].clone()).contains(&it.into())),
                "seed {seed}"
            );
            found += 1;
        }
        assert!(found > 400, "just {found} means are found");
    }
}
