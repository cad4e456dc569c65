//! Affine functions with machine integers. An operation that would overflow gives none.

use dashu::base::Gcd;
use smallvec::SmallVec;

use crate::polyhedra::Affine;

/// A constant, and some coordinates in ascending order, each with a factor that is not 0. Coordinates count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Row {
    pub(super) constant: i128,
    pub(super) factors: SmallVec<[(usize, i64); 6]>,
}

/// No constant and no finite bound is further from 0, so the sum of a few does not overflow.
pub(super) const LARGEST: i128 = 1 << 100;

impl Row {
    pub(super) fn of(function: &Affine) -> Option<Self> {
        let factors = function.factors().map(|(index, factor)| Some((index + 1, factor.try_into().ok()?)));
        Self { constant: function.offset().try_into().ok()?, factors: factors.collect::<Option<_>>()? }
            .checked()
    }

    fn checked(self) -> Option<Self> {
        let is_small = (-LARGEST..=LARGEST).contains(&self.constant);
        (is_small && self.factors.iter().all(|it| it.1 != i64::MIN)).then_some(self)
    }

    pub(super) fn to_affine(&self) -> Affine {
        let add = |sum, &(index, factor): &(usize, i64)| sum + Affine::variable(index - 1) * &factor.into();
        self.factors.iter().fold(Affine::constant(self.constant), add)
    }

    /// `x[plus] - x[minus] + constant` for distinct coordinates, where coordinate 0 is always 0.
    pub(super) fn difference(plus: usize, minus: usize, constant: i128) -> Self {
        let factors = if plus < minus { [(plus, 1), (minus, -1)] } else { [(minus, -1), (plus, 1)] };
        Self { constant, factors: factors.into_iter().filter(|it| it.0 != 0).collect() }
    }

    /// The coordinates for [`Self::difference`], if it has that form or is a constant.
    pub(super) fn as_difference(&self) -> Option<(usize, usize)> {
        match self.factors[..] {
            [] => Some((0, 0)),
            [(plus, 1)] => Some((plus, 0)),
            [(minus, -1)] => Some((0, minus)),
            [(plus, 1), (minus, -1)] | [(minus, -1), (plus, 1)] => Some((plus, minus)),
            _ => None,
        }
    }

    pub(super) fn factor(&self, index: usize) -> i64 {
        self.factors.iter().find(|it| it.0 == index).map_or(0, |it| it.1)
    }

    pub(super) fn negated(&self) -> Self {
        Self { constant: -self.constant, factors: self.factors.iter().map(|it| (it.0, -it.1)).collect() }
    }

    /// `own * self + times * other`, where neither multiplier is 0.
    pub(super) fn combined(&self, own: i64, times: i64, other: &Self) -> Option<Self> {
        let (mut factors, mut left, mut right) = (SmallVec::new(), &self.factors[..], &other.factors[..]);
        while let Some(index) = left.first().into_iter().chain(right.first()).map(|it| it.0).min() {
            let take = |side: &mut &[(usize, i64)], times: i64| match **side {
                [(first, factor), ..] if first == index => {
                    *side = &side[1..];
                    factor.checked_mul(times)
                }
                _ => Some(0),
            };
            let factor = take(&mut left, own)?.checked_add(take(&mut right, times)?)?;
            if factor != 0 {
                factors.push((index, factor));
            }
        }
        let constant = product(self.constant, own)?.checked_add(product(other.constant, times)?)?;
        Self { constant, factors }.checked()
    }

    /// A positive multiple of it plus a multiple of `other`, such that a coordinate which both have cancels. The second multiple is
    /// positive too if the two factors of that coordinate differ in sign. The first multiple is returned beside it.
    pub(super) fn eliminating(&self, index: usize, other: &Self) -> Option<(Self, i64)> {
        let (own, others) = (self.factor(index), other.factor(index));
        let divisor = own.unsigned_abs().gcd(others.unsigned_abs()) as i64;
        let multiple = others.abs() / divisor;
        Some((self.combined(multiple, -own / divisor * others.signum(), other)?, multiple))
    }

    /// Divided by what its factors share. It is negative at the same integer points.
    pub(super) fn tightened(mut self) -> Self {
        let divisor = self.factors.iter().map(|it| it.1.unsigned_abs()).reduce(Gcd::gcd).unwrap_or(1) as i64;
        if divisor > 1 {
            self.factors.iter_mut().for_each(|it| it.1 /= divisor);
            self.constant = self.constant.div_euclid(divisor.into());
        }
        self
    }

    /// A measure of how little it is likely to tell.
    pub(super) fn complexity(&self) -> (usize, u64) {
        (self.factors.len(), self.factors.iter().map(|it| it.1.unsigned_abs()).max().unwrap_or(0))
    }
}

pub(super) fn product(number: i128, factor: i64) -> Option<i128> {
    if factor == 1 { Some(number) } else { number.checked_mul(factor.into()) }
}
