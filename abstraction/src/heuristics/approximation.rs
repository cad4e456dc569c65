//! How precisely an edge is abstracted.

use super::Named;

/// Trades an edge's precision for fewer models in ALL-SAT, until refinement stalls.
pub trait Approximation: Sync {
    /// Of `related` predicates that depend on one another, how many are decided together. Predicates on what
    /// the edge chooses or draws are always decided together, since anything else would be unsound.
    fn together(&self, related: usize) -> usize;
}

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
