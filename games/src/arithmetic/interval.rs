//! Intervals of floats, rounded outwards.
//!
//! An operation computes its own rounding error, and moves to the next float only if the error is on the wrong side. So
//! a result that a float can represent stays a point, and each operation loses less than one unit in the last place.

use dashu::rational::RBig;

use crate::number::enclose;

/// Below this, the error of a product may itself underflow.
const TINY: f64 = 1e-290;

/// The numbers from `lo` to `hi`, where `0 <= lo <= hi <= inf`. The order is lexicographic.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Interval {
    /// The lower end.
    pub lo: f64,
    /// The upper end.
    pub hi: f64,
}

impl Interval {
    /// The point 0.
    pub const ZERO: Self = Self::point(0.0);
    /// The neutral element of [`Self::hull`].
    pub const EMPTY: Self = Self { lo: f64::INFINITY, hi: 0.0 };

    /// One float.
    pub const fn point(value: f64) -> Self {
        Self { lo: value, hi: value }
    }

    /// The nearest floats on either side of `number`.
    pub fn around(number: &RBig) -> Self {
        let [lo, hi] = enclose(number);
        Self { lo, hi }
    }

    pub(crate) fn is_point(self) -> bool {
        self.lo == self.hi
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.lo <= other.hi && other.lo <= self.hi
    }

    /// The width as a share of `hi`. Floats near underflow or overflow have no relative precision to ask
    /// for, so there it is 0.
    pub fn relative_width(self) -> f64 {
        if self.hi < 1e-270 || self.lo == f64::MAX || self.is_point() { 0.0 } else { 1.0 - self.lo / self.hi }
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    /// The intersection of two intervals that are known to contain the same number.
    pub(crate) fn intersect(self, other: Self) -> Self {
        debug_assert!(self.overlaps(other), "{self:?} and {other:?} cannot both be sound");
        Self { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) }
    }

    /// Encloses the lesser of two numbers.
    pub fn min(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.min(other.hi) }
    }

    /// Encloses the greater of two numbers.
    pub fn max(self, other: Self) -> Self {
        Self { lo: self.lo.max(other.lo), hi: self.hi.max(other.hi) }
    }

    /// Encloses the sum.
    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self { lo: sum_down(self.lo, other.lo), hi: sum_up(self.hi, other.hi) }
    }

    /// The mean of pairs of a probability and a value. It is clamped to the hull of the values, so a mean of ones is
    /// exactly 1.
    #[inline]
    pub(crate) fn mean(terms: impl Iterator<Item = (Self, Self)>) -> Self {
        let add = |(sum, hull): (Self, Self), (probability, value): (Self, Self)| {
            (sum.plus(value.weighted(probability)), hull.hull(value))
        };
        let (sum, hull) = terms.fold((Self::ZERO, Self::EMPTY), add);
        sum.intersect(hull)
    }

    /// The product with a positive number.
    #[inline]
    pub fn weighted(self, probability: Self) -> Self {
        Self { lo: product_down(probability.lo, self.lo), hi: product_up(probability.hi, self.hi) }
    }
}

// In both sums, taking the greater term off again is exact (Dekker's fast two-sum).
#[inline]
fn sum_down(a: f64, b: f64) -> f64 {
    let (small, large) = if a < b { (a, b) } else { (b, a) };
    let sum = a + b;
    step_down_if(sum - large > small, sum)
}

#[inline]
fn sum_up(a: f64, b: f64) -> f64 {
    let (small, large) = if a < b { (a, b) } else { (b, a) };
    let sum = a + b;
    step_up_if(sum - large < small, sum)
}

#[inline]
fn product_down(probability: f64, value: f64) -> f64 {
    if value == f64::INFINITY {
        return value;
    }
    let product = probability * value;
    if product < TINY {
        return step_down_if(product > 0.0, product);
    }
    step_down_if(probability.mul_add(value, -product) < 0.0, product)
}

#[inline]
fn product_up(probability: f64, value: f64) -> f64 {
    let product = probability * value;
    if product < TINY {
        return step_up_if(value > 0.0, product);
    }
    step_up_if(probability.mul_add(value, -product) > 0.0, product)
}

// Non-negative floats are ordered as their bits are, so a step is an integer addition. The condition is unpredictable,
// so this avoids a branch.
#[inline]
fn step_down_if(condition: bool, float: f64) -> f64 {
    f64::from_bits(float.to_bits() - u64::from(condition))
}

#[inline]
fn step_up_if(condition: bool, float: f64) -> f64 {
    f64::from_bits(float.to_bits() + u64::from(condition))
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::Exact;

    #[test]
    fn results_are_the_nearest_floats_on_either_side() {
        let rng = &mut SmallRng::seed_from_u64(0);
        for _ in 0..20_000 {
            let mut below = |limit: f64| f64::from_bits(rng.random_range(1..limit.to_bits()));
            let (p, a) = (below(1.0), below(f64::MAX));
            let b = a * rng.random::<f64>();
            let [exact_p, exact_a, exact_b] = [p, a, b].map(|float| RBig::try_from(float).unwrap());
            assert_eq!(Interval::point(a).plus(Interval::point(b)), Interval::around(&(&exact_a + exact_b)));
            let (product, truth) = (Interval::point(a).weighted(Interval::point(p)), exact_a * exact_p);
            assert!(product.hi < TINY || product == Interval::around(&truth));
            for Interval { lo, hi } in [product, Interval::around(&truth)] {
                assert!((Exact::of_float(lo)..=Exact::of_float(hi)).contains(&Exact::Finite(truth.clone())));
            }
        }
    }

    #[test]
    fn a_finite_number_beyond_the_floats_does_not_look_infinite() {
        let beyond = Interval { lo: f64::MAX, hi: f64::INFINITY };
        assert_eq!(Interval::point(f64::MAX).plus(Interval::point(f64::MAX)), beyond);
        assert_eq!(Interval::around(&RBig::from(10).pow(400)), beyond);
    }
}
