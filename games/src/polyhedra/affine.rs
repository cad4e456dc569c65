//! Affine functions with integer factors.

use std::ops::{Add, Mul, Neg, Sub};

use dashu::integer::IBig;

use super::vector::{Vector, unit};

/// A constant, and then a factor for each variable. Those that are left out are 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Affine(pub(super) Vector);

impl Affine {
    /// The function that has this value everywhere.
    pub fn constant(value: impl Into<IBig>) -> Self {
        Self(vec![value.into()])
    }

    /// The variable with this index.
    pub fn variable(index: usize) -> Self {
        Self(unit(index + 2, index + 1))
    }

    /// Its value where all variables are 0.
    pub fn offset(&self) -> &IBig {
        &self.0[0]
    }

    /// The index and the factor of each variable that it depends on.
    pub fn factors(&self) -> impl Iterator<Item = (usize, &IBig)> + Clone {
        self.0[1..].iter().enumerate().filter(|it| !it.1.is_zero())
    }
}

impl From<IBig> for Affine {
    fn from(value: IBig) -> Self {
        Self::constant(value)
    }
}

impl From<i32> for Affine {
    fn from(value: i32) -> Self {
        Self::constant(value)
    }
}

impl<T: Into<Self>> Add<T> for Affine {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other: Self = other.into();
        let (mut longer, shorter) = if self.0.len() < other.0.len() { (other, self) } else { (self, other) };
        longer.0.iter_mut().zip(shorter.0).for_each(|(own, other)| *own += other);
        longer
    }
}

impl<T: Into<Self>> Sub<T> for Affine {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl Neg for Affine {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.into_iter().map(Neg::neg).collect())
    }
}

impl Mul<&IBig> for Affine {
    type Output = Self;

    fn mul(self, factor: &IBig) -> Self {
        Self(self.0.into_iter().map(|it| it * factor).collect())
    }
}
