//! The value of a property in a [`Space`].
//!
//! `state` evaluates an expression in some states, to a `vector` of ranges. It leaves `P`, `S` and `R` to
//! `measure`, and filters to `filter`. `verdict` repeats that, more accurately, until the answer is settled.
//!
//! Invariant: each range holds its value. A formula that the bounds do not decide is neither true nor false, and
//! whatever depends on it covers both cases.

mod filter;
mod measure;
mod state;
mod tables;
mod vector;
mod verdict;

use games::{Bounds, Interrupt};

pub(crate) use tables::satisfying;
pub use tables::{Decision, Table, distribution, strategy};
pub use verdict::{Answer, Demand};

use crate::explicit::Space;
use crate::{Expr, Stop};
use state::Checker;

/// Checks `property` in the initial states of a space that has what it [needs](crate::explicit::Needs).
/// `progress` is given bounds as they are found.
pub fn check(
    space: &mut Space,
    property: &Expr,
    demand: Demand,
    interrupt: &Interrupt,
    progress: &mut dyn FnMut(Bounds),
) -> Result<Answer, Stop> {
    verdict::settle(property, demand, interrupt, progress, |accuracy| {
        Checker { space, accuracy, interrupt, listings: Vec::new() }.estimate(property)
    })
}
