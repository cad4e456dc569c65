//! Values without rounding.

use std::fmt;

use dashu::rational::RBig;

use super::Interval;

/// The value of a game.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exact {
    /// A fraction.
    Finite(RBig),
    /// An expected reward that has no bound.
    Infinite,
}

impl Exact {
    /// The number that `float` stands for.
    pub fn of_float(float: f64) -> Self {
        debug_assert!(float >= 0.0);
        RBig::try_from(float).map_or(Self::Infinite, Self::Finite)
    }

    /// The nearest floats on either side.
    pub fn enclosure(&self) -> Interval {
        match self {
            Self::Finite(number) => Interval::around(number),
            Self::Infinite => Interval::point(f64::INFINITY),
        }
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(number) => number.fmt(f),
            Self::Infinite => f.pad("inf"),
        }
    }
}
