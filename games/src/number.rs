//! Probabilities and rewards: exact, interned, and each enclosed by two floats.

use std::sync::OnceLock;

use dashu::base::{Approximation, Sign};
use dashu::rational::RBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::arithmetic::{Interval, Wide};

/// A number in a [`Numbers`] table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NumberId(u32);

impl NumberId {
    /// 0, in every table.
    pub const ZERO: Self = Self(0);
    /// 1, in every table.
    pub const ONE: Self = Self(1);
}

/// A table of non-negative rationals.
#[derive(Clone, Debug)]
pub struct Numbers {
    exact: IndexSet<RBig, FxBuildHasher>,
    rounded: Vec<[f64; 2]>,
    /// The numbers as 128-bit floats. Many models never need these, so they are made on demand.
    wide: OnceLock<Vec<Wide>>,
}

impl Default for Numbers {
    fn default() -> Self {
        Self {
            exact: [RBig::ZERO, RBig::ONE].into_iter().collect(),
            rounded: vec![[0.0; 2], [1.0; 2]],
            wide: OnceLock::new(),
        }
    }
}

impl Numbers {
    /// The id of `number`, which is not negative.
    pub fn intern(&mut self, number: &RBig) -> NumberId {
        debug_assert!(number.sign() == Sign::Positive);
        let index = self.exact.get_index_of(number).unwrap_or_else(|| {
            self.rounded.push(enclose(number));
            if let Some(wide) = self.wide.get_mut() {
                wide.push(Wide::of_rational(number));
            }
            self.exact.insert_full(number.clone()).0
        });
        NumberId(index as u32)
    }

    /// The number itself.
    pub fn exact(&self, id: NumberId) -> &RBig {
        &self.exact[id.0 as usize]
    }

    /// The greatest float that is not above the number.
    #[inline]
    pub fn down(&self, id: NumberId) -> f64 {
        self.rounded[id.0 as usize][0]
    }

    /// The least float that is not below the number.
    #[inline]
    pub fn up(&self, id: NumberId) -> f64 {
        self.rounded[id.0 as usize][1]
    }

    /// The interval from [`Self::down`] to [`Self::up`].
    #[inline]
    pub fn interval(&self, id: NumberId) -> Interval {
        let [lo, hi] = self.rounded[id.0 as usize];
        Interval { lo, hi }
    }

    #[inline]
    pub(crate) fn wide(&self, id: NumberId) -> Wide {
        self.wide.get_or_init(|| self.exact.iter().map(Wide::of_rational).collect())[id.0 as usize]
    }
}

/// The nearest floats below and above `number`.
pub(crate) fn enclose(number: &RBig) -> [f64; 2] {
    match number.to_f64() {
        Approximation::Exact(float) => [float, float],
        Approximation::Inexact(float, Sign::Positive) => [float.next_down(), float],
        Approximation::Inexact(float, Sign::Negative) => [float, float.next_up()],
    }
}
