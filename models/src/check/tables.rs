//! Results that have a row for each state: strategies and distributions.

use dashu::rational::RBig;
use games::mdp::{self, Accuracy, Chain, Memory};
use games::{Bounds, Interrupt};

use super::sparse::truths;
use crate::explicit::Space;
use crate::query::Measure;
use crate::{Diagnostic, Expr, ModelKind, Place, Stop};

/// As near as iteration in floats usually gets.
const ACCURACY: Accuracy = Accuracy::Relative(1e-10);

/// Something about each of some states.
#[derive(Debug)]
pub struct Table<T> {
    /// The names of the variables, and of what a strategy remembers.
    pub variables: Vec<String>,
    /// The values of the variables in a state, and what there is to say of it.
    pub rows: Vec<(Vec<String>, T)>,
}

/// What a strategy does in a state.
#[derive(Debug)]
pub struct Decision {
    /// The place of the choice among those of the state.
    pub choice: usize,
    /// Its action.
    pub action: Option<String>,
    /// Its command, or the first of those that move together.
    pub place: Option<Place>,
}

/// The states in which a propositional `formula` holds.
pub(crate) fn satisfying(space: &mut Space, formula: &Expr, interrupt: &Interrupt) -> Result<Vec<u32>, Stop> {
    let truths = truths(space, formula, ACCURACY, interrupt)?;
    Ok((0..).zip(truths).filter_map(|(state, truth)| truth?.then_some(state)).collect())
}

/// The truth of each of the measure's formulas in each state, which must be decided.
pub(crate) fn sets(
    space: &mut Space,
    measure: &Measure,
    interrupt: &Interrupt,
) -> Result<Vec<Vec<bool>>, Stop> {
    let set = |formula: &Expr| {
        let truths = truths(space, formula, ACCURACY, interrupt)?;
        let undecided =
            || Diagnostic::new("a threshold in this is not decided in every state", formula.place).into();
        truths.into_iter().collect::<Option<_>>().ok_or_else(undecided)
    };
    measure.formulas().into_iter().map(set).collect()
}

/// A strategy that attains the value of `property`, in each state at which runs go on. If it needs memory, the table
/// has further columns for that, and just the rows that the strategy reaches. The space has
/// [all](crate::explicit::Needs::all) of its system.
pub fn strategy(space: &mut Space, property: &Expr, interrupt: &Interrupt) -> Result<Table<Decision>, Stop> {
    let refusal = |message| Stop::from(Diagnostic::new(message, property.place));
    if !space.kind.has_adversary() {
        return Err(refusal("a Markov chain has no choices, and so no strategy"));
    }
    let quantity = property.as_query().and_then(|query| query.quantity());
    let quantity =
        quantity.ok_or_else(|| refusal("a strategy is for one `P`, `S` or `R`, with no filter"))?;
    let sets = sets(space, &quantity.measure, interrupt)?;
    let decisions = super::measure::strategy(space, quantity, &sets, ACCURACY, interrupt)?;

    let mut first_choices = vec![0];
    (0..space.states()).for_each(|it| first_choices.push(first_choices[it] + space.mdp.choices(it).count()));
    let decision = |&mdp::Decision { state, choice, .. }: &mdp::Decision| {
        let origin = space.origins[first_choices[state] + choice];
        let action = origin.action.map(|action| space.actions[action].clone());
        (state, Decision { choice, action, place: origin.place })
    };
    let mut table = table(space, decisions.iter().map(decision));
    for ((cells, _), decision) in table.rows.iter_mut().zip(&decisions) {
        match &decision.memory {
            Memory::None => {}
            Memory::Automaton(states) => cells.extend(states.map(|it| it.to_string())),
            Memory::Earned(amounts) => cells.extend(amounts.iter().map(RBig::to_string)),
        }
    }
    match decisions.first().map(|it| &it.memory) {
        Some(Memory::Automaton(_)) => {
            table.variables.extend(["memory before", "memory after"].map(String::from))
        }
        Some(Memory::Earned(amounts)) => {
            table.variables.extend((1..=amounts.len()).map(|it| format!("count {it}")))
        }
        _ => {}
    }
    Ok(table)
}

/// The probability of each state at a `time`, or else in the long run. Each initial state is as likely as any.
pub fn distribution(
    space: &Space,
    time: Option<&RBig>,
    interrupt: &Interrupt,
) -> Result<Table<Bounds>, Stop> {
    let exit_rates = match space.kind {
        ModelKind::Ctmc => Some(&space.exit_rates[..]),
        ModelKind::Dtmc if time.is_none_or(RBig::is_int) => None,
        ModelKind::Dtmc => {
            return Err(Diagnostic::new("time in a DTMC is a whole number of steps", None).into());
        }
        _ => {
            return Err(Diagnostic::new("where a run of this model is depends on the adversary", None).into());
        }
    };
    let chain = Chain { mdp: &space.mdp, exit_rates, initial: space.initial };
    let values =
        time.map_or_else(|| chain.steady_state(interrupt), |time| chain.transient(time, interrupt))?;
    Ok(table(space, values.into_iter().map(|it| Bounds { lower: it.lo, upper: it.hi.min(1.0) }).enumerate()))
}

/// Each of the `entries` comes with its state.
fn table<T>(space: &Space, entries: impl Iterator<Item = (usize, T)>) -> Table<T> {
    let variables = space.layout.variables.iter().take_while(|variable| !variable.is_hidden());
    let row = |(state, entry): (usize, T)| {
        let values = variables.clone().zip(space.layout.unpack(space.state(state)));
        (values.map(|(variable, value)| variable.show(value)).collect(), entry)
    };
    let rows = entries.map(row).collect();
    Table { variables: variables.map(|variable| variable.name.clone()).collect(), rows }
}
