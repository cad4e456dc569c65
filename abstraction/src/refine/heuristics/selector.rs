//! Where to refine.

use std::fmt::Debug;

use games::Pivot;

use super::Named;

/// Ranks the pivots of a solved game.
pub trait Selector: Debug + Send + Sync {
    /// The pivots of the highest priority are split. If that gives no new predicate, the next ones are, and so on.
    fn priority(&self, pivot: &Pivot) -> f64;
}

/// The selectors, from the default on.
pub const SELECTORS: &[Named<dyn Selector>] = &[
    Named { name: "all", summary: "every pivot", method: &All },
    Named { name: "nearest", summary: "the pivots nearest to the start", method: &Nearest },
    Named { name: "widest", summary: "the pivots whose bounds are furthest apart", method: &Widest },
    Named {
        name: "weighted",
        summary: "the pivots with the greatest gap times probability of being reached",
        method: &Weighted,
    },
];

impl Selector for Named<dyn Selector> {
    fn priority(&self, pivot: &Pivot) -> f64 {
        self.method.priority(pivot)
    }
}

#[derive(Debug)]
struct All;

impl Selector for All {
    fn priority(&self, _: &Pivot) -> f64 {
        0.0
    }
}

#[derive(Debug)]
struct Nearest;

impl Selector for Nearest {
    fn priority(&self, pivot: &Pivot) -> f64 {
        -f64::from(pivot.distance)
    }
}

#[derive(Debug)]
struct Widest;

impl Selector for Widest {
    fn priority(&self, pivot: &Pivot) -> f64 {
        pivot.gap
    }
}

#[derive(Debug)]
struct Weighted;

impl Selector for Weighted {
    fn priority(&self, pivot: &Pivot) -> f64 {
        // Infinite gaps are ranked by their weights.
        pivot.gap.min(f64::MAX) * pivot.weight
    }
}
