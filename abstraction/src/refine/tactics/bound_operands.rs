//! A play stops at an address or a size that has too many possible values. This tactic adds predicates that bound the
//! operand where its symbols are chosen, and under the branches that lead to it. If the operand depends on a single
//! choice that is narrow enough, that choice is listed.

use super::{Round, Tactic, TacticEntry};
use crate::execute::Origin;
use crate::state::{BlockGraph, SymbolicId};
use crate::term::SiteId;
use crate::tuning::{FEW_RESULTS, MOST_LISTED};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "bound-operands",
    summary: "carry an index or a size that has too many values back to where it has few",
    make: |_| Box::new(BoundOperands),
};

struct BoundOperands;

impl Tactic<'_> for BoundOperands {
    fn refine(&mut self, round: &mut Round) {
        if round.is_blocked || !round.has_progress() && !round.advice.pivots.is_empty() {
            let builder = &mut round.member.builder;
            round.listed.extend(
                builder.built.overflowed.iter().flat_map(|&it| sole_choices(&mut builder.space.graph, it)),
            );
            round.propagate(|propagation, game| propagation.bound_operands(game.overflowed.iter().copied()));
        }
    }
}

/// For each edge into the state: the one choice on which the state's branch depends, if there is one and it can be
/// listed.
fn sole_choices(graph: &mut BlockGraph, symbolic: SymbolicId) -> Vec<SiteId> {
    let Some(question) = graph.question(symbolic) else { return vec![] };
    let updates: Vec<_> = graph.updates_into(symbolic).collect();
    let site = |update| {
        let machine = &mut graph.machine;
        let mut precondition = machine.precondition(update);
        let terms = &mut machine.interpreter.terms;
        let precondition = terms.substitute(question, &mut precondition);
        let [symbol] = terms.symbols(&[precondition])[..] else { return None };
        let fresh = machine.update(update).fresh[machine.interpreter.terms.fresh_index(symbol)?];
        let Origin::Site(site) = fresh.origin else { return None };
        // An object for each of very many sizes costs more than one whose size is a term.
        let is_size = !machine.interpreter.feedback.wide_allocations.is_empty();
        (fresh.greatest < if is_size { FEW_RESULTS } else { MOST_LISTED }).then_some(site)
    };
    updates.into_iter().filter_map(site).collect()
}
