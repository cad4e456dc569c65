//! A system as JANI, with the values of its constants written in.
//!
//! All variables are global, so the automata need not be the modules. Automaton `i` has the commands of part `i` of
//! every synchronisation, and each synchronisation has an action of its own. Labels and rewards are transient variables.

mod expression;
mod property;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::KINDS;
use crate::expr::{Node, Op, Type};
use crate::system::{Command, RewardItem, Synchronisation, Variable};
use crate::{Diagnostic, Expr, ModelKind, System};

/// How an export starts, so that it can be told from a file that a user has written.
pub const EXPORT_MARK: &str = r#"{"metadata":{"description":"Written by qprover."},"#;

/// The name of the one location of each automaton.
const LOCATION: &str = "l";

struct Writer<'a> {
    system: &'a System,
    /// The names of the variables, the labels and the reward structures. No two are the same.
    variables: Vec<String>,
    labels: Vec<String>,
    rewards: Vec<String>,
    /// The least and the greatest value of each variable.
    bounds: Vec<[i32; 2]>,
}

/// The text of a JANI file of the `system` and its `properties`, each of which may have a name. There is a warning for
/// each property that JANI cannot express.
pub fn export(
    system: &System,
    properties: &[(Option<&str>, &Expr)],
) -> Result<(String, Vec<Diagnostic>), Diagnostic> {
    let mut taken = IndexSet::new();
    let variables = system.variables.iter().map(|it| unique(&mut taken, &it.name)).collect();
    let labels = system.labels.keys().map(|name| unique(&mut taken, name)).collect();
    let rewards =
        system.rewards.iter().map(|it| unique(&mut taken, it.name.as_deref().unwrap_or("reward"))).collect();
    let bounds = system.variables.iter().map(|it| [it.low, it.high]).collect();
    let writer = Writer { system, variables, labels, rewards, bounds };

    let (mut model, mut names, mut warnings) = (writer.model()?, IndexSet::new(), Vec::new());
    let mut written = Vec::new();
    for (number, (name, property)) in (1..).zip(properties) {
        let name = unique(&mut names, &name.map_or(format!("p{number}"), str::to_owned));
        match writer.property(property) {
            Some(expression) => written.push(json!({ "name": name, "expression": expression })),
            None => warnings.push(Diagnostic::new(
                "JANI cannot express this property, so it is not exported",
                property.place,
            )),
        }
    }
    model["properties"] = written.into();
    Ok((format!("{EXPORT_MARK}{}\n", &model.to_string()[1..]), warnings))
}

/// An identifier like `name` that is not `taken`.
fn unique(taken: &mut IndexSet<String>, name: &str) -> String {
    let word = crate::exchange::word(name);
    let mut wishes = std::iter::once(word.clone()).chain((2..).map(|number| format!("{word}_{number}")));
    wishes.find(|it| taken.insert(it.clone())).expect("some number is free")
}

impl Writer<'_> {
    fn model(&self) -> Result<Value, Diagnostic> {
        let system = self.system;
        let count = system.synchronisations.iter().map(|it| it.parts.len()).max().unwrap_or(1);
        let (mut edges, mut actions, mut vectors) = (vec![Vec::new(); count], IndexSet::new(), Vec::new());
        for own @ Synchronisation { action, parts } in &system.synchronisations {
            let is_silent = action.is_none() && parts.len() == 1;
            let name = (!is_silent)
                .then(|| unique(&mut actions, action.map_or("together", |it| &system.actions[it])));
            for (index, part) in parts.iter().enumerate() {
                for &command in part.iter().filter(|&&it| has_weight(&system.commands[it])) {
                    edges[index].push(self.edge(
                        &system.commands[command],
                        name.as_deref(),
                        (index == 0).then_some(own),
                    )?);
                }
            }
            let entries: Vec<_> =
                (0..count).map(|index| name.as_ref().filter(|_| index < parts.len())).collect();
            vectors.extend(name.as_ref().map(|name| json!({ "synchronise": entries, "result": name })));
        }
        let name = |index: usize| format!("part{}", index + 1);
        let mut automata = Vec::new();
        for (index, edges) in edges.into_iter().enumerate() {
            let location = if index == 0 { self.first_location()? } else { json!({ "name": LOCATION }) };
            automata.push(json!({ "name": name(index), "locations": [location], "initial-locations": [LOCATION], "edges": edges }));
        }
        let (variables, restriction) = self.variables()?;
        Ok(json!({
            "jani-version": 1,
            "name": "model",
            "type": KINDS.iter().find(|it| it.1 == system.kind).map(|it| it.0),
            "features": ["derived-operators", "state-exit-rewards"],
            "actions": actions.iter().map(|name| json!({ "name": name })).collect::<Value>(),
            "variables": variables,
            "restrict-initial": { "exp": self.expression(&restriction) },
            "automata": automata,
            "system": { "elements": (0..count).map(|it| json!({ "automaton": name(it) })).collect::<Value>(), "syncs": vectors },
        }))
    }

    /// The declarations, and what else holds in the initial states.
    fn variables(&self) -> Result<(Vec<Value>, Expr), Diagnostic> {
        let (system, mut all) = (self.system, Vec::new());
        for (index, (&Variable { ty, low, high, .. }, name)) in
            system.variables.iter().zip(&self.variables).enumerate()
        {
            let ty = match ty {
                _ if system.clocks.contains(&index) => json!("clock"),
                Type::Bool => json!("bool"),
                _ if [low, high] == [i32::MIN, i32::MAX] => json!("int"),
                _ => json!({ "kind": "bounded", "base": "int", "lower-bound": low, "upper-bound": high }),
            };
            all.push(json!({ "name": name, "type": ty }));
        }
        let mut rest = vec![Expr::truth(true, system.initial.place)];
        for conjunct in system.initial.conjuncts() {
            match (conjunct.as_interval(), &conjunct.node) {
                (Some((index, [value, _])), Node::Apply(Op::Equal, _))
                    if all[index].get("initial-value").is_none() =>
                {
                    all[index]["initial-value"] = if system.variables[index].ty == Type::Bool {
                        json!(value != 0)
                    } else {
                        json!(value)
                    };
                }
                _ => rest.push(conjunct),
            }
        }
        let transient =
            |name, ty, value| json!({ "name": name, "type": ty, "transient": true, "initial-value": value });
        all.extend(self.labels.iter().map(|name| transient(name, "bool", json!(false))));
        all.extend(self.rewards.iter().map(|name| transient(name, "real", json!(0))));
        Ok((all, Expr::apply(Op::And, rest, system.initial.place)?))
    }

    /// The location that has the labels, the state rewards and the invariant.
    fn first_location(&self) -> Result<Value, Diagnostic> {
        let mut values: Vec<_> = self
            .labels
            .iter()
            .zip(self.system.labels.values())
            .map(|it| self.assignment(it.0, it.1))
            .collect();
        for (name, structure) in self.rewards.iter().zip(&self.system.rewards) {
            let amounts = structure.states.iter().map(guarded).collect::<Result<_, _>>()?;
            values.extend(sum(amounts)?.map(|it| self.assignment(name, &it)));
        }
        let mut location = json!({ "name": LOCATION, "transient-values": values });
        if self.system.kind == ModelKind::Pta {
            location["time-progress"] = json!({ "exp": self.expression(&self.system.invariant) });
        }
        Ok(location)
    }

    fn assignment(&self, name: &str, value: &Expr) -> Value {
        json!({ "ref": name, "value": self.expression(value) })
    }

    /// The edge also earns the rewards of the action of the synchronisation that it `leads`.
    fn edge(
        &self,
        command: &Command,
        action: Option<&str>,
        leads: Option<&Synchronisation>,
    ) -> Result<Value, Diagnostic> {
        let apply = |op, operands| Expr::apply(op, operands, command.place);
        let rate =
            sum(command.branches.iter().filter(|_| command.has_rates).map(|it| it.weight.clone()).collect())?;
        let mut guard = command.guard.clone();
        if let Some(rate) = &rate {
            guard = apply(
                Op::And,
                vec![guard, apply(Op::Greater, vec![rate.clone(), Expr::int(0, command.place)])?],
            )?;
        }
        let mut destinations = Vec::new();
        for branch in &command.branches {
            let updates =
                branch.assignments.iter().map(|it| self.assignment(&self.variables[it.variable], &it.value));
            let mut assignments: Vec<_> = updates.collect();
            for (index, structure) in self.system.rewards.iter().enumerate() {
                let items = structure.moves.iter().filter(|it| leads.is_some_and(|own| own.action == it.0));
                let own = branch.rewards.iter().filter(|it| it.0 == index).map(|it| Ok(it.1.clone()));
                let amounts = items.map(|it| guarded(&it.1)).chain(own).collect::<Result<_, _>>()?;
                assignments.extend(sum(amounts)?.map(|it| self.assignment(&self.rewards[index], &it)));
            }
            let probability = match &rate {
                Some(_) if command.branches.len() == 1 => Expr::int(1, command.place),
                Some(rate) => apply(Op::Divide, vec![branch.weight.clone(), rate.clone()])?,
                None => branch.weight.clone(),
            };
            let probability = json!({ "exp": self.expression(&probability) });
            destinations.push(
                json!({ "location": LOCATION, "probability": probability, "assignments": assignments }),
            );
        }
        let mut edge = json!({ "location": LOCATION, "guard": { "exp": self.expression(&guard) }, "destinations": destinations });
        action.into_iter().for_each(|name| edge["action"] = json!(name));
        rate.into_iter().for_each(|rate| edge["rate"] = json!({ "exp": self.expression(&rate) }));
        Ok(edge)
    }
}

fn guarded(RewardItem { guard, value }: &RewardItem) -> Result<Expr, Diagnostic> {
    Expr::apply(Op::Choose, vec![guard.clone(), value.clone(), Expr::int(0, value.place)], value.place)
}

/// None if there are no `terms`.
fn sum(terms: Vec<Expr>) -> Result<Option<Expr>, Diagnostic> {
    terms.first().map(|it| it.place).map(|place| Expr::apply(Op::Add, terms, place)).transpose()
}

/// A command whose rates are all 0 makes no move, and its probabilities would be 0/0.
fn has_weight(command: &Command) -> bool {
    command.branches.iter().any(|it| !super::network::is_zero(&it.weight))
}
