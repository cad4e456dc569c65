//! What every engine says of a model, in the same words.

use std::collections::BTreeSet;
use std::sync::Mutex;

use dashu::integer::UBig;
use dashu::rational::RBig;

use super::code::Compiler;
use super::layout::Layout;
use super::rows::{Chunk, Expander, Rules};
use super::{Calculator, Needs};
use crate::expr::Value;
use crate::system::Variable;
use crate::{Diagnostic, Expr, Place, System};

pub(crate) fn no_initial_state(formula: &Expr) -> Diagnostic {
    Diagnostic::new("no state satisfies this, so there is no initial state", formula.place)
}

pub(crate) fn wrong_sum(sum: RBig, command: Place) -> Diagnostic {
    Diagnostic::new(format!("these probabilities sum to {}, not to 1", Value::Real(sum)), command)
}

/// `noun` says whether it is a probability, a rate or a reward.
pub(crate) fn negative(noun: &str, amount: RBig, place: Place) -> Diagnostic {
    Diagnostic::new(format!("this {noun} is negative: {}", Value::Real(amount)), place)
}

/// The warning for a formula that a property asks to reach, and that holds in no state.
pub(crate) fn unreached_target(target: &Expr) -> Diagnostic {
    Diagnostic::new("no run reaches the target", target.place)
        .hint("check the formula, and the guards of the commands that should make it true")
}

#[cold]
pub(crate) fn out_of_range(
    Variable { name, low, high, .. }: &Variable,
    value: i32,
    assignment: Place,
) -> Diagnostic {
    Diagnostic::new(format!("this sets `{name}` to {value}, outside its range [{low}..{high}]"), assignment)
}

pub(crate) fn deadlock_warning(count: UBig, example: &str) -> Diagnostic {
    let (message, note) = match count.is_one() {
        true => ("a state is a deadlock, and gets a self-loop".to_owned(), format!("it is {example}")),
        false => (format!("{count} states are deadlocks, and get self-loops"), format!("one is {example}")),
    };
    Diagnostic::new(message, None).note(note)
}

/// One for each of the `commands` whose probabilities were scaled.
pub(crate) fn scaling_assumptions(system: &System, commands: impl Iterator<Item = usize>) -> Vec<Diagnostic> {
    let message = "these probabilities nearly sum to 1, and are scaled to do so";
    commands
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|it| Diagnostic::new(message, system.commands[it].place))
        .collect()
}

/// What is wrong with the moves or the rewards of a state that is known to be at fault.
pub(crate) fn fault_in(system: &System, needs: &Needs, values: &[i32]) -> Box<Diagnostic> {
    let (layout, numbers) = (Layout::new(system.variables.clone()), Mutex::default());
    let needs = Needs { rewards: needs.rewards.clone(), ..Needs::all(system) };
    let rules = Rules::new(system, &needs, &mut Compiler::new(&layout), &mut Calculator::new(&numbers));
    let state = layout.packed(values);
    let fault = Expander::new(&rules, &layout, &numbers).fill(&state, &mut Chunk::default()).err();
    fault.unwrap_or_else(|| layout.in_state(Diagnostic::new("a command has no meaning", None), &state))
}
