//! What is known of the values of a component's nodes.

use crate::Direction::{self, Maximise, Minimise};
use crate::arithmetic::Interval;
use crate::graph::Component;

/// Invariant: these bounds contain the values of the inner nodes.
pub(super) struct Bounds {
    len: usize,
    /// Bounds that hold for every node.
    range: Interval,
    /// The greatest relative width of an exit.
    inherited: f64,
    /// The bounds of each node. They are empty until better ones than `range` are known.
    lower: Vec<f64>,
    upper: Vec<f64>,
}

impl Bounds {
    pub(super) fn new(component: &Component, exits: &[Interval]) -> Self {
        let mut range = exits.iter().copied().fold(Interval::EMPTY, Interval::hull);
        if component.has_rewards() {
            range.hi = f64::INFINITY;
        }
        let inherited = widest(exits.iter().copied());
        Self { len: component.len(), range, inherited, lower: Vec::new(), upper: Vec::new() }
    }

    #[inline]
    pub(super) fn at(&self, node: usize) -> Interval {
        let end = |ends: &[f64], usual| ends.get(node).copied().unwrap_or(usual);
        Interval { lo: end(&self.lower, self.range.lo), hi: end(&self.upper, self.range.hi) }
    }

    /// Whether their relative width exceeds that of the exits by at most `tolerance`.
    pub(super) fn is_within(&self, tolerance: f64) -> bool {
        self.width() <= tolerance + self.inherited
    }

    pub(super) fn width(&self) -> f64 {
        widest((0..self.len).map(|node| self.at(node)))
    }

    /// Tightens the lower bounds to `ends` if `side` minimises, and else the upper ones. Entries for exits are ignored.
    pub(super) fn narrow(&mut self, side: Direction, mut ends: Vec<f64>) {
        ends.truncate(self.len);
        for (node, end) in ends.iter_mut().enumerate() {
            let known = self.at(node);
            *end = match side {
                Minimise => known.intersect(Interval { lo: *end, hi: f64::INFINITY }).lo,
                Maximise => known.intersect(Interval { lo: 0.0, hi: *end }).hi,
            };
        }
        *if side == Minimise { &mut self.lower } else { &mut self.upper } = ends;
    }
}

fn widest(intervals: impl Iterator<Item = Interval>) -> f64 {
    intervals.map(Interval::relative_width).fold(0.0, f64::max)
}
