//! The choices that refinement leaves open, each a trait with named implementations.
//!
//! A heuristic decides just which terms are observed where. Any such decision gives a sound game, so no
//! heuristic can make a bound wrong. To add one, implement the trait in its file, and name it in that file's
//! list. The list's first entry is the default.

mod approximation;
mod selector;
mod splitter;
mod spread;

use std::sync::Arc;

pub use crate::boolean_program::Approximation;
pub use approximation::APPROXIMATIONS;
pub use selector::{SELECTORS, Selector};
pub use splitter::{SPLITTERS, Splitter};
pub use spread::{Hop, NewPredicates, SPREADS, Spread};

/// An implementation of the heuristic `T`, as a user picks it.
pub struct Named<T: ?Sized + 'static> {
    /// The value of its flag.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// The implementation.
    pub method: &'static T,
}

impl<T: ?Sized> Clone for Named<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Named<T> {}

impl<T: ?Sized> std::fmt::Debug for Named<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

/// One of each.
#[derive(Clone, Debug)]
pub struct Heuristics {
    /// How to split a pivot.
    pub splitter: Named<dyn Splitter>,
    /// Which pivots to split. It is owned, since a user of the library may bring one.
    pub selector: Arc<dyn Selector>,
    /// How far new predicates spread.
    pub spread: Named<dyn Spread>,
    /// How precisely an edge is abstracted.
    pub approximation: Named<dyn Approximation>,
}

impl Default for Heuristics {
    fn default() -> Self {
        Self {
            splitter: SPLITTERS[0],
            selector: Arc::new(SELECTORS[0]),
            spread: SPREADS[0],
            approximation: APPROXIMATIONS[0],
        }
    }
}
