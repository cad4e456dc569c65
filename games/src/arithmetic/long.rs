//! Floats with 320 bits of mantissa, for the certificates of the self-check. No bound rests on their accuracy.

use dashu::float::FBig;
use dashu::rational::RBig;

use super::Scalar;
use crate::{NumberId, Numbers};

const BITS: usize = 320;
/// A relative difference of `2^-MARGIN` is more than rounding can cause.
const MARGIN: isize = 270;
/// `2^-TINY_EXPONENT` is far below any difference that an `f64` can show.
const TINY_EXPONENT: isize = 1500;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Long(FBig);

impl Long {
    /// Exact. Infinity counts as the greatest float.
    pub(crate) fn of_float(float: f64) -> Self {
        Self::rounded(float.min(f64::MAX).try_into().expect("it is finite"))
    }

    fn rounded(number: FBig) -> Self {
        Self(number.with_precision(BITS).value())
    }

    /// A fraction of the number that is larger than any difference which [`Scalar::exceeds`] ignores.
    pub(crate) fn perturbation(&self) -> Self {
        Self(self.0.clone() >> (MARGIN - 10))
    }

    /// The number less a tiny constant, but at least 0. Very small numbers thus become 0, which keeps fractions short.
    /// Subtracting one constant everywhere keeps a vector of lower bounds inductive.
    pub(crate) fn less_a_tiny_constant(&self) -> RBig {
        let trifle: FBig = FBig::ONE >> TINY_EXPONENT;
        if self.0 > trifle { (&self.0 - trifle).try_into().expect("it is finite") } else { RBig::ZERO }
    }
}

impl Scalar for Long {
    const ZERO: Self = Self(FBig::ZERO);
    const ONE: Self = Self(FBig::ONE);
    const EXACT: bool = false;

    fn look_up(numbers: &Numbers, id: NumberId) -> Self {
        Self(numbers.exact(id).to_float(BITS).value())
    }

    fn plus(&self, other: &Self) -> Self {
        Self(&self.0 + &other.0)
    }

    fn times(&self, other: &Self) -> Self {
        Self(&self.0 * &other.0)
    }

    fn reciprocal(&self) -> Self {
        Self(Self::rounded(FBig::ONE).0 / &self.0)
    }

    fn exceeds(&self, other: &Self) -> bool {
        self > other && self.0 > &other.0 + (other.0.clone() >> MARGIN)
    }
}
