//! The value of a property in a [`Space`].
//!
//! `state` evaluates an expression in some states, to a `vector` of ranges. It leaves `P`, `S` and `R` to
//! `measure`, and filters to `filter`. `verdict` repeats that, more accurately, until the answer is settled.
//!
//! Invariant: each range holds its value. A formula that the bounds do not decide is neither true nor false, and
//! whatever depends on it covers both cases.

mod filter;
mod fold;
mod measure;
mod state;
mod tables;
mod vector;
mod verdict;

use games::mdp::Accuracy;
use games::{Bounds, Interrupt};

pub(crate) use fold::{Member, check_selection, fold};
pub(crate) use measure::{end, rewards_by_step, steps, values};
pub(crate) use state::threshold_accuracy;
pub use tables::{Decision, Table, distribution, strategy};
pub(crate) use tables::{satisfying, sets};
pub(crate) use vector::Vector;
pub use verdict::{Answer, Demand};
pub(crate) use verdict::{Estimate, settle};

use crate::explicit::code::{Compiler, Evaluator};
use crate::explicit::{Space, unreached_target};
use crate::{Diagnostic, Expr, Stop};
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

/// A warning for each target of the `properties` that holds in no state of the space.
pub fn unreached_targets(space: &Space, properties: &[Expr], interrupt: &Interrupt) -> Vec<Diagnostic> {
    let is_unreached = |target: &Expr| {
        let (code, mut evaluator) =
            (Compiler::new(&space.layout).integer(target), Evaluator::new(&space.layout));
        // States are numbered breadth first, so a target is usually among the last.
        (0..space.states())
            .rev()
            .all(|state| !interrupt.is_raised() && evaluator.holds(&code, space.state(state)) == Ok(false))
    };
    properties.iter().flat_map(Expr::targets).filter(is_unreached).map(|it| unreached_target(&it)).collect()
}

/// Frees the values of the variables, if just a few sets of states are needed to check the `properties`.
pub fn shed(space: &mut Space, properties: &[Expr], interrupt: &Interrupt) -> Result<(), Stop> {
    let formulas = properties.iter().map(|it| Some(it.as_query()?.quantity()?.measure.formulas()));
    let formulas = formulas.collect::<Option<Vec<_>>>().map(|all| all.concat());
    let is_worthwhile =
        |all: &Vec<&Expr>| all.len() <= 4 * space.layout.width && all.iter().all(|it| it.is_plain);
    let Some(formulas) = formulas.filter(is_worthwhile) else { return Ok(()) };
    for formula in formulas {
        let truths =
            Checker { space, accuracy: Accuracy::Exact, interrupt, listings: Vec::new() }.truths(formula)?;
        space.known.push((formula.clone(), truths.into_iter().map(|truth| truth == Some(true)).collect()));
    }
    space.words = Vec::new();
    Ok(())
}
