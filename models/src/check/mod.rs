//! The value of a property.
//!
//! `formula` evaluates an expression in some states, and leaves filters to `filter` and `fold`. `verdict` repeats
//! that, more accurately, until the answer is settled. These work on any `backend`. The one for a [`Space`] is
//! `sparse`, which has a `vector` of ranges for each expression and leaves `P`, `S` and `R` to `measure`. The
//! [symbolic engine](crate::symbolic) has the other. `partial` bounds a value from a part of the states.
//!
//! Invariant: each range holds its value. A formula that the bounds do not decide is neither true nor false, and
//! whatever depends on it covers both cases.

mod backend;
mod filter;
mod fold;
mod formula;
mod measure;
mod partial;
mod rewards;
mod sparse;
mod tables;
mod vector;
mod verdict;

use games::mdp::Accuracy;
use games::{Bounds, Interrupt};

pub(crate) use backend::{Backend, Threshold};
pub(crate) use filter::Selection;
pub(crate) use fold::Member;
pub(crate) use formula::Checker;
pub(crate) use measure::{end, steps, values};
pub use partial::{has_partial_bounds, partial_answer};
pub(crate) use rewards::rewards_by_step;
pub use tables::{Decision, Table, distribution, strategy};
pub(crate) use tables::{satisfying, sets};
pub(crate) use vector::Vector;
pub(crate) use verdict::settle;
pub use verdict::{Answer, Demand};

use crate::explicit::code::{Compiler, Evaluator};
use crate::explicit::{Space, unreached_target};
use crate::query::{Measure, Query};
use crate::{Diagnostic, Expr, ModelKind, Stop};
use sparse::Sparse;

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
        Checker::new(Sparse { space, interrupt }, accuracy).estimate(property)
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

/// Saves memory by replacing the states' valuations with the truth of the formulas in the `properties`. It does so only
/// if those are few, and propositional.
pub fn drop_valuations(space: &mut Space, properties: &[Expr], interrupt: &Interrupt) -> Result<(), Stop> {
    let formulas = properties.iter().map(|it| Some(it.as_query()?.quantity()?.measure.formulas()));
    let formulas = formulas.collect::<Option<Vec<_>>>().map(|all| all.concat());
    let is_worthwhile =
        |all: &Vec<&Expr>| all.len() <= 4 * space.layout.width && all.iter().all(|it| it.is_propositional);
    // These can be refused for the sake of one state, which the message then describes.
    let is_conditional = |it: &Expr| {
        it.as_query()
            .and_then(Query::quantity)
            .is_some_and(|it| matches!(it.measure, Measure::Conditional(..)))
    };
    let may_name_state = space.kind == ModelKind::Ma || properties.iter().any(is_conditional);
    let Some(formulas) = formulas.filter(|all| is_worthwhile(all) && !may_name_state) else { return Ok(()) };
    for formula in formulas {
        let truths = sparse::truths(space, formula, Accuracy::Exact, interrupt)?;
        space.known.push((formula.clone(), truths.into_iter().map(|truth| truth == Some(true)).collect()));
    }
    space.words = Vec::new();
    Ok(())
}
