//! The kinds of number that the solvers compute with. None of them is ever negative.

mod exact;
mod interval;
mod long;
mod wide;

use dashu::rational::RBig;

pub use exact::Exact;
pub use interval::Interval;
pub(crate) use long::Long;
pub(crate) use wide::Wide;

use crate::{NumberId, Numbers};

/// The lesser, or `b` if either is NaN. `f64::min` would spend time on NaN, and is no vector instruction.
#[inline]
pub(crate) fn less(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Likewise, the greater.
#[inline]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// What elimination and strategy iteration need of a number. Neither subtracts.
pub(crate) trait Scalar: Clone + Ord {
    const ZERO: Self;
    const ONE: Self;
    /// Whether the operations never round.
    const EXACT: bool;

    fn look_up(numbers: &Numbers, id: NumberId) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// The number is not 0.
    fn reciprocal(&self) -> Self;
    /// Whether it is greater, by more than rounding can explain.
    fn exceeds(&self, other: &Self) -> bool;
}

impl Scalar for RBig {
    const ZERO: Self = RBig::ZERO;
    const ONE: Self = RBig::ONE;
    const EXACT: bool = true;

    fn look_up(numbers: &Numbers, id: NumberId) -> Self {
        numbers.exact(id).clone()
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn reciprocal(&self) -> Self {
        RBig::ONE / self
    }

    fn exceeds(&self, other: &Self) -> bool {
        self > other
    }
}
