//! Wide choices within a loop that are used up at once: by one branch, or as a reward.

use games::counter::Weight;
use games::martingale::{Ranges, moment};

use super::pieces::values_of_choice;
use crate::state::{AffineReward, BlockGraph, Edge, Machine, SymbolicId, UpdateId};
use crate::term::TermId;

/// The values of the `chosen` terms if each choice of the edge is `pick`.
pub(super) fn picked(
    machine: &mut Machine,
    update: UpdateId,
    chosen: &[TermId],
    pick: u128,
) -> Option<Vec<u128>> {
    let (symbols, terms) = (machine.fresh_symbols(update, chosen), &mut machine.interpreter.terms);
    let constant = |(symbol, greatest): (TermId, u128)| {
        (symbol, terms.constant(pick.min(greatest), terms.width(symbol)))
    };
    let mut constants = symbols.into_iter().map(constant).collect();
    let values = Vec::from_iter(chosen.iter().map(|&term| terms.substitute(term, &mut constants)));
    values.into_iter().map(|value| terms.as_constant(value)).collect()
}

/// The condition on which `target` branches, as a term over the edge into it, if the `chosen` symbols
/// are dead after the branch.
pub(super) fn last_use(
    graph: &mut BlockGraph,
    target: SymbolicId,
    update: UpdateId,
    chosen: &[TermId],
) -> Option<TermId> {
    let question = graph.question(target).filter(|&it| graph.machine.interpreter.terms.width(it) == 1)?;
    let after = [0, 1].map(|answer| graph.edge(target, Some(answer)).update);
    question_before(&mut graph.machine, (question, update), chosen, &after)
}

/// A `question` as a term over the edge before it, unless a `chosen` symbol is still live `after` it.
fn question_before(
    machine: &mut Machine,
    (question, update): (TermId, UpdateId),
    chosen: &[TermId],
    after: &[UpdateId],
) -> Option<TermId> {
    let is_live = |&update: &UpdateId| {
        machine
            .interpreter
            .terms
            .symbols(&machine.update(update).definitions)
            .iter()
            .any(|it| chosen.contains(it))
    };
    if after.iter().any(is_live) {
        return None;
    }
    let mut precondition = machine.precondition(update);
    let terms = &mut machine.interpreter.terms;
    Some(terms.substitute(question, &mut precondition))
}

/// If `target` just earns an affine function of what the edge into it has drawn: the mean reward, and the next edge.
pub(super) fn mean_reward(
    graph: &mut BlockGraph,
    (target, update): (SymbolicId, UpdateId),
    chosen: &[TermId],
) -> Option<(Weight, Edge)> {
    let AffineReward { is_signed, offset, slope, edge } = graph.reward_of_question(target)?;
    let (question, machine) = (graph.question(target)?, &mut graph.machine);
    let amount = question_before(machine, (question, update), chosen, &[edge.update])?;
    let values = drawn_values(machine, amount, update, is_signed)?;
    values
        .iter()
        .all(|it| it.0.start >= 0)
        .then(|| (Weight::of_rational(&(offset + slope * moment(&values, 1))), edge))
}

/// The values of a term over just one of the draws of an edge.
pub(super) fn drawn_values(
    machine: &mut Machine,
    term: TermId,
    update: UpdateId,
    is_signed: bool,
) -> Option<Ranges> {
    let [(_, greatest)] = machine.fresh_symbols(update, &[term]).try_into().ok()?;
    let terms = &mut machine.interpreter.terms;
    (!terms.facts(term).has_old).then(|| values_of_choice(terms, (term, greatest), is_signed))?
}
