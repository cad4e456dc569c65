//! How precisely an edge is abstracted.

use super::Named;
use crate::boolean_program::Approximation;

/// The approximations, from the default on.
pub const APPROXIMATIONS: &[Named<dyn Approximation>] = &[
    Named { name: "exact", summary: "decide related predicates together", method: &Exact },
    Named {
        name: "cartesian",
        summary: "decide each predicate alone, and turn exact where refinement stalls",
        method: &Cartesian,
    },
];

struct Exact;

impl Approximation for Exact {
    fn together(&self, related: usize) -> usize {
        related
    }
}

struct Cartesian;

impl Approximation for Cartesian {
    fn together(&self, _: usize) -> usize {
        1
    }
}
