//! The automaton of a program, as a module.
//!
//! Invariant: it has exactly one command for each move in each state, and that has the rate 1. So the product moves as
//! the model does, and a formula that does not mention the monitor keeps its value.

use indexmap::IndexSet;

use super::automaton::{Automaton, Case, Program};
use super::composition::Move;
use crate::Diagnostic;
use crate::calculus::network::{Budget, Module, Variable};
use crate::prism::ast::{Branch, Command, Name, Term};

/// Two formulas of the monitor of the program with this `index`: that the run so far is not yet ruled out, and that
/// it is a run of the program.
pub(super) fn formulas(program: &Program, index: usize) -> [Name; 2] {
    ["may_accept", "accepts"].map(|what| Name::new(format!("program {}.{what}", index + 1), program.place))
}

/// The [`formulas`] of a monitor that is left out. Nothing that is asked uses them, since no property can refer
/// to one that has a program.
pub(super) fn absent(program: &Program, index: usize) -> [(Name, Term); 2] {
    formulas(program, index).map(|name| (name, Term::truth(false, program.place)))
}

/// The module that follows the `moves`, and its [`formulas`].
pub(super) fn lower(
    program: &Program,
    index: usize,
    moves: &[Move],
    budget: &mut Budget,
) -> Result<(Module, [(Name, Term); 2]), Diagnostic> {
    let letters: IndexSet<_> = moves.iter().map(Move::seen).collect();
    let (Automaton { states, dead }, place) = (program.determinise(&letters, budget)?, program.place);
    let name = Name::new(format!("program {}", index + 1), place);
    let variable = Name::new(format!("{}.state", name.text), place);
    let is_in = |state| Term::named(&variable.text, place).equals(state);
    let (mut commands, mut accepting) = (Vec::new(), Vec::new());
    for (state, cases) in states.iter().enumerate() {
        for Case { outcomes, accepts, successors } in cases {
            let tests = outcomes.iter().map(|&(test, outcome)| {
                if outcome { program.tests[test].clone() } else { program.tests[test].clone().negated() }
            });
            let guard = Term::all([is_in(state)].into_iter().chain(tests), place);
            for own in moves {
                let next = successors[letters.get_index_of(own.seen()).expect("each move has a letter")];
                let assignments =
                    Vec::from_iter((next != state).then(|| (variable.clone(), Term::number(next, place))));
                let branches = vec![Branch { weight: Some(Term::number(1, place)), assignments }];
                let action = Some(Name::new(&own.label, place));
                commands.push(budget.pay_for(Command {
                    action,
                    is_markovian: false,
                    guard: guard.clone(),
                    branches,
                    place,
                })?);
            }
            accepting.extend(accepts.then_some(guard));
        }
    }
    let [may_accept, accepts] = formulas(program, index);
    let is_alive = Term::all(dead.map(|dead| is_in(dead).negated()), place);
    let module = Module { name, variables: vec![Variable::up_to(states.len() - 1, variable)], commands };
    Ok((module, [(may_accept, is_alive), (accepts, Term::any(accepting, place))]))
}
