//! Floats with 128 bits of mantissa and an exponent that never runs out.
//!
//! Elimination has an a-priori bound on its relative error only if nothing underflows, and a walk of a
//! few thousand steps leaves the range of `f64`. The long mantissa makes that bound so small that it can
//! be one constant, and lets strategy iteration see a gain of 1e-20 a step.
//!
//! Every operation has a relative error below 2^-121.

use dashu::base::{BitTest, UnsignedAbs};
use dashu::rational::RBig;

use super::{Interval, Scalar};
use crate::{NumberId, Numbers};

/// `mantissa * 2^(exponent - 127)`. The mantissa's top bit is set, unless the number is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(8))]
pub(crate) struct Wide {
    exponent: i64,
    mantissa: u128,
}

impl Wide {
    /// A solution by elimination has a relative error below `2^ERROR`.
    pub(crate) const ERROR: i64 = -86;
    /// [`Scalar::exceeds`] asks for a relative difference of `2^MARGIN`.
    pub(crate) const MARGIN: i64 = Self::ERROR + 2;

    fn normalised(mantissa: u128, exponent: i64) -> Self {
        if mantissa == 0 {
            return Self::ZERO;
        }
        let shift = mantissa.leading_zeros();
        Self { exponent: exponent - i64::from(shift), mantissa: mantissa << shift }
    }

    /// Exact. Infinity counts as the greatest float.
    pub(crate) fn of_float(float: f64) -> Self {
        let bits = float.min(f64::MAX).to_bits();
        let (biased, fraction) = ((bits >> 52) as i64, bits & ((1 << 52) - 1));
        let mantissa = fraction | u64::from(biased > 0) << 52;
        Self::normalised(mantissa.into(), biased.max(1) - 1075 + 127)
    }

    /// Exact.
    pub(crate) fn of_integer(integer: u128) -> Self {
        Self::normalised(integer, 127)
    }

    pub(crate) fn of_rational(number: &RBig) -> Self {
        let (numerator, denominator) = (number.numerator().unsigned_abs(), number.denominator());
        let shift = 127 + denominator.bit_len() as i64 - numerator.bit_len() as i64;
        let scaled = if shift >= 0 { numerator << shift as usize } else { numerator >> -shift as usize };
        let quotient = u128::try_from(scaled / denominator).expect("the quotient has at most 128 bits");
        Self::normalised(quotient, 127 - shift)
    }

    /// Exact. The exponent must be small enough to write the number out.
    pub(crate) fn rational(self) -> RBig {
        let power = if self.mantissa == 0 { 0 } else { self.exponent - 127 };
        RBig::from(self.mantissa) * RBig::from(2).pow(power as isize)
    }

    /// The number times `2^power`.
    pub(crate) fn scaled(self, power: i64) -> Self {
        if self.mantissa == 0 { self } else { Self { exponent: self.exponent + power, ..self } }
    }

    /// Floats that enclose every number within the relative error `2^ERROR` of this one.
    pub(crate) fn enclosure(self) -> Interval {
        if self.mantissa == 0 {
            return Interval::ZERO;
        }
        let error = self.scaled(Self::ERROR + 1);
        let least = Self::normalised(self.mantissa - (self.mantissa >> -(Self::ERROR + 1)), self.exponent);
        Interval { lo: least.truncated(), hi: self.plus(&error).truncated().next_up() }
    }

    /// The greatest finite float that is not above the number.
    fn truncated(self) -> f64 {
        let leading = (self.mantissa >> 75) as u64;
        match self.exponent {
            1024.. => f64::MAX,
            -1022..=1023 => f64::from_bits((((self.exponent + 1022) as u64) << 52) + leading),
            -1074..=-1023 => f64::from_bits(leading >> (-1022 - self.exponent)),
            _ => 0.0,
        }
    }
}

/// The upper half of the product, less at most 2.
#[inline]
fn high_product(a: u128, b: u128) -> u128 {
    let halves = |x: u128| (x >> 64, u128::from(x as u64));
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    a_high * b_high + ((a_high * b_low) >> 64) + ((a_low * b_high) >> 64)
}

impl Scalar for Wide {
    const ZERO: Self = Self { exponent: i64::MIN / 4, mantissa: 0 };
    const ONE: Self = Self { exponent: 0, mantissa: 1 << 127 };
    const EXACT: bool = false;

    fn look_up(numbers: &Numbers, id: NumberId) -> Self {
        numbers.wide(id)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let (small, large) = if self.exponent < other.exponent { (self, other) } else { (other, self) };
        let shift = large.exponent - small.exponent;
        if shift >= 128 {
            return *large;
        }
        match large.mantissa.overflowing_add(small.mantissa >> shift) {
            (mantissa, false) => Self { exponent: large.exponent, mantissa },
            (rest, true) => Self { exponent: large.exponent + 1, mantissa: 1 << 127 | rest >> 1 },
        }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self::normalised(high_product(self.mantissa, other.mantissa), self.exponent + other.exponent + 1)
    }

    /// One step of Newton's method from a quotient of 64 bits. Both err downwards.
    fn reciprocal(&self) -> Self {
        if self.mantissa == Self::ONE.mantissa {
            return Self { exponent: -self.exponent, ..*self };
        }
        let guess = ((1 << 127) / ((self.mantissa >> 64) + 1)) << 64;
        let shortfall = ((1 << 127) - high_product(self.mantissa, guess)).saturating_sub(3);
        Self::normalised(guess + high_product(guess, shortfall << 1), -self.exponent - 1)
    }

    fn exceeds(&self, other: &Self) -> bool {
        self > other && *self > other.plus(&other.scaled(Self::MARGIN))
    }
}

#[cfg(test)]
mod tests {
    use dashu::base::Abs;
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::Exact;

    fn random(rng: &mut SmallRng) -> Wide {
        let noise = rng.random::<u128>() >> rng.random_range(1..128);
        let mantissa = if rng.random() { 1 << 127 | noise } else { u128::MAX - noise };
        let range = if rng.random() { 70 } else { 1200 };
        Wide { exponent: rng.random_range(-range..range), mantissa }
    }

    #[test]
    fn every_operation_is_within_its_error_bound() {
        let rng = &mut SmallRng::seed_from_u64(0);
        let error = Wide::rational(Wide::ONE.scaled(-121));
        for _ in 0..10_000 {
            let (a, b) = (random(rng), random(rng));
            let (x, y) = (Wide::rational(a), Wide::rational(b));
            for (computed, truth) in [
                (a.plus(&b), &x + &y),
                (a.times(&b), &x * &y),
                (a.reciprocal(), RBig::ONE / &x),
                (Wide::of_rational(&(&x / &y)), &x / &y),
            ] {
                assert!((Wide::rational(computed) - &truth).abs() < truth * &error, "{a:?} and {b:?}");
            }
        }
    }

    #[test]
    fn floats_enclose_the_error_of_a_solution() {
        let rng = &mut SmallRng::seed_from_u64(1);
        for _ in 0..10_000 {
            let wide = random(rng);
            let (value, error) = (Wide::rational(wide), Wide::rational(wide.scaled(Wide::ERROR)));
            let Interval { lo, hi } = wide.enclosure();
            assert!(Exact::of_float(lo) <= Exact::Finite(&value - &error), "{wide:?}");
            assert!(Exact::of_float(hi) >= Exact::Finite(&value + &error), "{wide:?}");
            assert!(hi <= lo.next_up().next_up());
            assert_eq!(Exact::Finite(Wide::rational(Wide::of_float(lo))), Exact::of_float(lo));
        }
    }
}
