//! A network of automata becomes a system. Each synchronisation vector is one synchronisation.

use indexmap::{IndexMap, IndexSet};

use super::automaton::Automaton;
use super::composition::{Composer, Edges};
use super::declarations::Scope;
use super::json::{self, Json};
use super::update::outcome;
use crate::expr::{Op, Type, Value};
use crate::system::{RewardItem, RewardStructure, Synchronisation};
use crate::{Diagnostic, Expr, System};

/// A reward, as expressions that may read transient slots.
#[derive(Default)]
pub(super) struct Reward {
    /// That of its variable. One that a property brings in has none.
    pub(super) name: Option<String>,
    /// For each step or unit of time in a state.
    pub(super) in_state: Option<Expr>,
    /// For leaving a state, in continuous time.
    pub(super) on_exit: Option<Expr>,
    /// For each transition, with the transient values that it assigns.
    pub(super) on_step: Option<Expr>,
    /// Whether only a transition that assigns one of those values earns.
    pub(super) needs_assignment: bool,
}

pub(super) struct Network<'a> {
    automata: Vec<Automaton<'a>>,
    vectors: Vec<Vector<'a>>,
    /// The value in a state of each transient slot, the first of which is `first_transient`.
    transients: Vec<Expr>,
    first_transient: usize,
    initial: Expr,
    pub(super) warnings: Vec<Diagnostic>,
}

/// Automata that move together.
struct Vector<'a> {
    result: Option<&'a str>,
    /// The index of each, with the action of its edges.
    members: Vec<(usize, Option<&'a str>)>,
}

impl<'a> Network<'a> {
    pub(super) fn new(model: &'a Json, scope: &mut Scope<'a>) -> Result<Self, Diagnostic> {
        let automata =
            (0..scope.elements.len()).map(|it| Automaton::new(scope, it)).collect::<Result<Vec<_>, _>>()?;
        let place = model.get("restrict-initial").unwrap_or(model).place;
        let mut initial = vec![Expr::truth(true, place)];
        for (slot, own) in scope.slots.iter().enumerate().take(scope.state_slots) {
            initial.extend(
                own.initial
                    .clone()
                    .map(|it| Expr::apply(Op::Equal, vec![scope.read(slot), it], place))
                    .transpose()?,
            );
        }
        initial.extend(automata.iter().map(|it| it.initial.clone()));
        initial.extend(model.wrapped("restrict-initial")?.map(|it| scope.typed(it, Type::Bool)).transpose()?);

        let at_first = |slot| unwritten(scope, slot);
        let mut values =
            outcome(automata.iter().flat_map(|it| &it.transient_values).collect(), &|_| None, &at_first)?;
        let transients = (scope.state_slots..scope.slots.len())
            .map(|it| values.swap_remove(&it).map_or_else(|| at_first(it), |it| it.0));
        let (transients, initial) = (transients.collect(), Expr::apply(Op::And, initial, place)?);
        let (vectors, warnings) = Default::default();
        let mut network =
            Self { automata, vectors, transients, first_transient: scope.state_slots, initial, warnings };
        network.read_vectors(model)?;
        Ok(network)
    }

    fn read_vectors(&mut self, model: &'a Json) -> Result<(), Diagnostic> {
        let actions = model.list("actions")?.iter().map(|it| it.object(&["name"])?.text("name"));
        let actions = actions.collect::<Result<IndexSet<_>, _>>()?;
        let action = |json: &'a Json| match json.string()? {
            name if actions.contains(name) => Ok(name),
            name => {
                Err(json.error(format!("unknown action `{name}`")).suggest(name, actions.iter().copied()))
            }
        };
        self.vectors
            .extend((0..self.automata.len()).map(|it| Vector { result: None, members: vec![(it, None)] }));
        let system = model.field("system")?;
        // As in Storm, an automaton on its own needs no vectors.
        if self.automata.len() == 1 && system.get("syncs").is_none() {
            self.vectors
                .extend(actions.iter().map(|&it| Vector { result: Some(it), members: vec![(0, Some(it))] }));
        }
        for vector in system.list("syncs")? {
            let entries = vector.object(&["synchronise", "result"])?.field("synchronise")?.array()?;
            let is_given = |it: &&Json| !matches!(it.value, json::Value::Null);
            let parts = entries
                .iter()
                .enumerate()
                .filter(|it| is_given(&it.1))
                .map(|(at, it)| Ok((at, Some(action(it)?))));
            let parts = parts.collect::<Result<Vec<_>, Diagnostic>>()?;
            if entries.len() != self.automata.len() || parts.is_empty() {
                return Err(vector
                    .error("a vector has an entry for each element of the system, and not all are null"));
            }
            let result = vector.get("result").filter(is_given).map(action).transpose()?;
            self.vectors.push(Vector { result, members: parts });
        }
        let mut seen: IndexSet<_> = self.vectors.iter().flat_map(|it| it.members.iter().copied()).collect();
        for (element, automaton) in self.automata.iter().enumerate() {
            for json in automaton.edges.iter().filter_map(|it| it.action) {
                if seen.insert((element, Some(action(json)?))) {
                    self.warnings.push(
                        json.error("no synchronisation vector has this action, so its edges are never taken"),
                    );
                }
            }
        }
        Ok(())
    }

    pub(super) fn transient_value(&self, slot: usize) -> Option<Expr> {
        slot.checked_sub(self.first_transient).map(|index| self.transients[index].clone())
    }

    /// `expr`, with the values that the locations give to transient slots.
    pub(super) fn in_state(&self, expr: &Expr) -> Result<Expr, Diagnostic> {
        expr.substituted(&|slot| self.transient_value(slot))
    }

    fn transient_slots(&self, scope: &Scope, are_bools: bool) -> impl Iterator<Item = (String, Expr)> {
        let slots = scope.slots.iter().enumerate().skip(self.first_transient);
        let slots = slots.filter(move |(_, it)| (it.variable.ty == Type::Bool) == are_bools);
        slots.map(|(slot, it)| (it.variable.name.clone(), scope.read(slot)))
    }

    pub(super) fn labels(&self, scope: &Scope) -> Result<IndexMap<String, Expr>, Diagnostic> {
        let own = self.transient_slots(scope, true).filter(|it| !matches!(&*it.0, "init" | "deadlock"));
        own.map(|(name, slot)| Ok((name, self.in_state(&slot)?))).collect()
    }

    pub(super) fn declared_rewards(&self, scope: &Scope) -> Vec<Reward> {
        let reward = |(name, slot): (String, Expr)| Reward {
            name: Some(name),
            in_state: Some(slot.clone()),
            on_exit: None,
            on_step: Some(slot),
            needs_assignment: true,
        };
        self.transient_slots(scope, false).map(reward).collect()
    }

    pub(super) fn system(&self, scope: &Scope, rewards: &[Reward]) -> Result<System, Diagnostic> {
        let mut composer = Composer::new(self, scope, rewards);
        let (mut actions, mut synchronisations) = (IndexSet::new(), Vec::new());
        for Vector { result, members } in &self.vectors {
            let edges_of = |&(element, action): &(usize, Option<&str>)| {
                let edges = self.automata[element].edges.iter();
                edges
                    .filter(|it| it.action.and_then(|it| it.string().ok()) == action)
                    .partition(|it| it.has_rate)
            };
            let (with_rates, without): (Edges, Edges) = members.iter().map(edges_of).unzip();
            if let (Some(edge), Some(_), [_, _, ..]) =
                (with_rates.concat().first(), without.concat().first(), &members[..])
            {
                return Err(Diagnostic::new(
                    "an edge with a rate cannot synchronise with one that has none",
                    edge.place,
                ));
            }
            for edges in [without, with_rates].into_iter().filter(|all| all.iter().all(|it| !it.is_empty())) {
                let action = result.map(|name| actions.insert_full(name.to_owned()).0);
                synchronisations.push(Synchronisation { action, parts: composer.parts(edges)? });
            }
        }
        let (state, place) = (&scope.slots[..scope.state_slots], self.initial.place);
        let invariants: Vec<_> = self.automata.iter().flat_map(|it| it.invariants.iter().cloned()).collect();
        let invariant_place = invariants.first().map_or(place, |it| it.place);
        let invariant =
            Expr::apply(Op::And, [vec![Expr::truth(true, place)], invariants].concat(), invariant_place)?;
        Ok(System {
            kind: scope.kind,
            variables: state.iter().map(|it| it.variable.clone()).collect(),
            clocks: (0..state.len()).filter(|&slot| state[slot].is_clock).collect(),
            invariant: self.in_state(&invariant)?,
            may_break_invariant: true,
            initial: self.in_state(&self.initial)?,
            commands: composer.commands,
            actions: actions.into_iter().collect(),
            synchronisations,
            rewards: rewards.iter().map(|it| self.structure(it)).collect::<Result<_, _>>()?,
            labels: self.labels(scope)?,
            may_stop: false,
        })
    }

    fn structure(&self, Reward { name, in_state, .. }: &Reward) -> Result<RewardStructure, Diagnostic> {
        let value = in_state.as_ref().map(|it| self.in_state(it)).transpose()?.filter(|it| !is_zero(it));
        let states = value.map(|value| RewardItem { guard: Expr::truth(true, value.place), value });
        Ok(RewardStructure {
            name: name.clone(),
            is_implicit: name.is_none(),
            states: states.into_iter().collect(),
            moves: Vec::new(),
        })
    }
}

/// What a slot is on a transition that does not assign to it.
pub(super) fn unwritten(scope: &Scope, slot: usize) -> Expr {
    scope.slots[slot]
        .initial
        .clone()
        .filter(|_| slot >= scope.state_slots)
        .unwrap_or_else(|| scope.read(slot))
}

pub(super) fn is_zero(expr: &Expr) -> bool {
    expr.as_constant().map(Value::real).is_some_and(|it| it.is_zero())
}
