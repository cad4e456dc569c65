//! How far a pivot's new predicates spread.

use super::Named;

/// Takes a round's predicates from their pivots to other locations.
pub trait Spread: Sync {
    /// Spreads them.
    fn spread(&self, predicates: &mut dyn NewPredicates);
}

/// The predicates that a round has found.
pub trait NewPredicates {
    /// Adds their weakest preconditions to the sources of the edges that `follow` accepts, and so on back.
    fn carry_back(&mut self, follow: &dyn Fn(Hop) -> bool);

    /// Adds them wherever their variables are live.
    fn share(&mut self);
}

/// An edge over which a predicate could be carried back.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hop {
    /// Whether it is on a shortest path from the start to a pivot that was split.
    pub on_path: bool,
    /// Over how many edges the predicate has been carried already.
    pub depth: u32,
}

/// The ways to spread, from the default on.
pub const SPREADS: &[Named<dyn Spread>] = &[
    Named {
        name: "precondition",
        summary: "back along every edge, by weakest preconditions",
        method: &Precondition,
    },
    Named { name: "path", summary: "back along a shortest path from the start to the pivot", method: &Path },
    Named { name: "global", summary: "to every location where their variables are live", method: &Global },
];

struct Precondition;

impl Spread for Precondition {
    fn spread(&self, predicates: &mut dyn NewPredicates) {
        predicates.carry_back(&|_| true);
    }
}

struct Path;

impl Spread for Path {
    fn spread(&self, predicates: &mut dyn NewPredicates) {
        predicates.carry_back(&|hop| hop.on_path);
    }
}

struct Global;

impl Spread for Global {
    fn spread(&self, predicates: &mut dyn NewPredicates) {
        predicates.share();
    }
}
