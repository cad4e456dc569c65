//! Diagrams of intervals, which are rounded outwards.

use games::{Direction, Interval};

use super::table::{Ref, Table, ZERO};
use super::{Bits, Builtin, Dd, Leaf};

impl Leaf for Interval {
    fn bits(self) -> Bits {
        [self.lo.to_bits(), self.hi.to_bits()]
    }

    fn of_bits([lo, hi]: Bits) -> Self {
        Self { lo: f64::from_bits(lo), hi: f64::from_bits(hi) }
    }
}

impl Table {
    pub(super) fn plus(&mut self, a: Ref, b: Ref) -> Ref {
        self.apply(Builtin::Plus.into(), a, b, &mut |table, a, b| match (a, b) {
            (ZERO, other) | (other, ZERO) => Some(other),
            _ => table.of_leaves(a, b, Interval::plus),
        })
    }
}

impl Dd<Interval> {
    pub(crate) fn plus(&self, other: &Self) -> Self {
        self.forest.make(|table| table.plus(self.root, other.root))
    }

    pub(crate) fn weighted(&self, weights: &Self) -> Self {
        self.product_as(Builtin::Times.into(), weights, Interval::weighted)
    }

    /// The least or the greatest of the two.
    pub(crate) fn best(&self, other: &Self, direction: Direction) -> Self {
        let is_least = direction == Direction::Minimise;
        self.apply(if is_least { Builtin::Min } else { Builtin::Max }, other, |table, a, b| match (a, b) {
            _ if a == b => Some(a),
            (ZERO, other) | (other, ZERO) => Some(if is_least { ZERO } else { other }),
            _ => table.of_leaves(a, b, if is_least { Interval::min } else { Interval::max }),
        })
    }

    /// Clamps these means to `span`, the hull of the values that they are means of. Outward rounding may have taken
    /// them beyond it.
    pub(crate) fn clamped(&self, span: &Self) -> Self {
        self.product_as(Builtin::Clamp.into(), span, |mean, span| Interval {
            lo: mean.lo.max(span.lo),
            hi: mean.hi.min(span.hi),
        })
    }
}
