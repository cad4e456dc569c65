//! Floats with 320 bits of mantissa, for the witnesses of the self-check. No bound rests on their accuracy.

use dashu::float::FBig;
use dashu::rational::RBig;

use super::Scalar;
use crate::{NumberId, Numbers};

const BITS: usize = 320;
/// A share of `2^-MARGIN` is more than rounding explains.
const MARGIN: isize = 270;
/// `2^-TRIFLE` is far less than any share of an `f64` that matters.
const TRIFLE: isize = 1500;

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

    /// A share of the number that covers any difference which [`Scalar::exceeds`] passes over.
    pub(crate) fn nudge(&self) -> Self {
        Self(self.0.clone() >> (MARGIN - 10))
    }

    /// The number less a tiny constant, or 0. That keeps fractions short, and lower bounds inductive.
    pub(crate) fn less_a_trifle(&self) -> RBig {
        let trifle: FBig = FBig::ONE >> TRIFLE;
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
