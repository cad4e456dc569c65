//! One step of value iteration, on diagrams.
//!
//! Values are rounded outwards to fewer digits than a float has. Those that differ by rounding alone then share a
//! leaf, and an iteration comes to an exact fixed point.

use games::{Direction, Interval};

use crate::dd::{Dd, Operation, Set};

pub(super) type Vector = Dd<Interval>;

pub(super) struct Bellman {
    pub(super) choices: Vec<Choice>,
    pub(super) direction: Direction,
    /// A factor for the rows of every matrix.
    pub(super) scale: Option<Vector>,
    /// The values of the states that have no choice here.
    pub(super) fixed: Vector,
    pub(super) grid: Grid,
}

pub(super) struct Choice {
    pub(super) matrix: Dd<Interval>,
    /// If it is given, each mean is clamped to the values of these successors, so that rounding cannot take it beyond
    /// them.
    pub(super) relation: Option<Set>,
    /// Its rewards, and infinity where a minimiser cannot take it.
    pub(super) offset: Vector,
}

/// The floats with a shortened mantissa, up to a greatest value. Results are rounded outwards to these.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The bits of a float that are dropped.
    mask: u64,
    top: f64,
    operation: Operation,
}

/// Values below this are rounded to it or to 0, so that no iteration crawls through the tiniest floats.
const FLOOR: f64 = 1e-290;

impl Grid {
    /// One whose steps are no more than the share `resolution` of a value, if floats allow that.
    pub(super) fn new(resolution: f64, top: f64, operation: Operation) -> Self {
        let dropped = (resolution / f64::EPSILON).log2().clamp(2.0, 32.0) as u32;
        Self { mask: (1 << dropped) - 1, top, operation }
    }

    pub(super) fn resolution(self) -> f64 {
        (self.mask + 1) as f64 * f64::EPSILON
    }

    pub(super) fn round(self, values: &Vector) -> Vector {
        values.map_as(self.operation, |Interval { lo, hi }| Interval {
            lo: if lo < FLOOR { 0.0 } else { f64::from_bits(lo.to_bits() & !self.mask) },
            hi: if hi == 0.0 {
                0.0
            } else {
                f64::from_bits((hi.max(FLOOR).to_bits() + self.mask) & !self.mask).min(self.top)
            },
        })
    }
}

impl Bellman {
    pub(super) fn step(&self, values: &Vector) -> Vector {
        let option = |Choice { matrix, relation, offset }: &Choice| {
            let mean = self.scale.iter().fold(matrix.expectation(values), |mean, scale| mean.weighted(scale));
            relation.iter().fold(mean, |mean, relation| mean.clamped(&relation.span(values))).plus(offset)
        };
        let best = self.choices.iter().map(option).reduce(|a, b| a.best(&b, self.direction));
        best.map_or(self.fixed.clone(), |best| self.grid.round(&best).over(&self.fixed))
    }
}

/// The hull of the `values` of some `states`.
pub(super) fn hull(values: &Vector, states: &Set) -> Interval {
    let values = values.within(states);
    let start = if values.support() == *states { Interval::EMPTY } else { Interval::ZERO };
    values.leaves_and_size().0.into_iter().fold(start, Interval::hull)
}
