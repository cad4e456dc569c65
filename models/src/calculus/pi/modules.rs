//! A module for each component.
//!
//! Modules pass no values, and all that have an action take it together. So there is an action for each channel,
//! message, sender and receiver.

use indexmap::IndexMap;

use super::encoding::Encoding;
use super::flow::{Offer, Traffic};
use super::graph::{Action, Jump, Value};
use crate::calculus::network::{Budget, Module};
use crate::prism::ast::{Branch, Command, Name, Term};
use crate::{Diagnostic, Place};

/// For each action, the numbers of its channel and of the names in its message.
pub(super) type Messages = IndexMap<String, Vec<usize>>;

struct Lowering<'a, 'b> {
    encoding: &'a Encoding<'a>,
    budget: &'b mut Budget,
    /// For each component.
    commands: Vec<Vec<Command>>,
    messages: Messages,
}

pub(super) fn lower<'a>(
    encoding: &'a Encoding<'a>,
    budget: &mut Budget,
) -> Result<(Vec<Module>, Messages), Diagnostic> {
    let Encoding { graph, flow, .. } = encoding;
    let commands = graph.components.iter().map(|_| Vec::new()).collect();
    let mut lowering = Lowering { encoding, budget, commands, messages: Messages::new() };
    for offer in flow.offers().filter(|offer| matches!(offer.1.action, Action::Silent)) {
        lowering.command(offer, None, &[])?;
    }
    for ((channel, _), traffic) in flow.traffic() {
        lowering.channel(channel, &traffic)?;
    }
    let parts = graph.components.iter().zip(encoding.variables()).zip(lowering.commands);
    // A component that cannot move needs no module, since no guard tests its location. One module is kept, since a
    // model must have one.
    let is_immobile = |index: usize, commands: &[Command]| {
        graph.components[index].locations.len() == 1 && commands.is_empty()
    };
    let all = parts.map(|((it, variables), commands)| Module { name: it.name.clone(), variables, commands });
    let (inert, mut modules): (Vec<_>, Vec<_>) =
        all.enumerate().partition(|(index, it)| is_immobile(*index, &it.commands));
    if modules.is_empty() {
        modules.extend(inert.into_iter().take(1));
    }
    Ok((modules.into_iter().map(|it| it.1).collect(), lowering.messages))
}

impl<'a> Lowering<'a, '_> {
    fn channel(
        &mut self,
        channel: usize,
        Traffic { outputs, inputs }: &Traffic<'a>,
    ) -> Result<(), Diagnostic> {
        let Encoding { graph, flow, numbers, .. } = self.encoding;
        // The environment is no component.
        let mut receivers =
            IndexMap::<_, Vec<_>>::from_iter(graph.names[channel].is_free.then(|| (None, Vec::new())));
        inputs
            .iter()
            .for_each(|&input| receivers.entry(Some(flow.component(input))).or_default().push(input));
        for &(output, values) in outputs {
            let sender = flow.component(output);
            for (&receiver, inputs) in receivers.iter().filter(|it| *it.0 != Some(sender)) {
                let parts = [numbers[channel].clone().collect()].into_iter();
                let parts: Vec<_> =
                    parts.chain(values.iter().map(|&value| self.encoding.candidates(value))).collect();
                for message in self.combinations(&parts, output.1.place)? {
                    let action = self.action(&message, sender, receiver);
                    self.command(output, Some(&action), &message)?;
                    if !self.messages.contains_key(&action) {
                        inputs.iter().try_for_each(|&input| self.command(input, Some(&action), &message))?;
                        self.messages.insert(action, message);
                    }
                }
            }
        }
        Ok(())
    }

    /// Each way to take one number of each part.
    fn combinations(&mut self, parts: &[Vec<usize>], place: Place) -> Result<Vec<Vec<usize>>, Diagnostic> {
        self.budget.spend(parts.iter().map(Vec::len).fold(parts.len(), usize::saturating_mul), place)?;
        Ok(parts.iter().fold(vec![Vec::new()], |all, part| {
            all.iter()
                .flat_map(|start| part.iter().map(move |&number| [&start[..], &[number]].concat()))
                .collect()
        }))
    }

    fn action(&self, message: &[usize], sender: usize, receiver: Option<usize>) -> String {
        let name = |component: usize| &self.encoding.graph.components[component].name.text;
        let words: Vec<_> = message.iter().map(|&number| &*self.encoding.words[number]).collect();
        let receiver = receiver.map(|it| format!(" to {}", name(it))).unwrap_or_default();
        format!("{}({}) from {}{receiver}", words[0], words[1..].join(" "), name(sender))
    }

    /// Adds the command by which a step takes part in an `action`, whose `message` starts with its channel.
    fn command(
        &mut self,
        offer: Offer<'a>,
        action: Option<&str>,
        message: &[usize],
    ) -> Result<(), Diagnostic> {
        let (encoding, (location, step), place) = (self.encoding, offer, offer.1.place);
        let values = match &step.action {
            Action::Silent => Vec::new(),
            Action::Input(channel, _) => vec![*channel],
            Action::Output(channel, values) => [&[*channel], &values[..]].concat(),
        };
        let agree = values.into_iter().zip(message).map(|(value, &number)| encoding.is(value, number, place));
        let guard =
            Term::all([encoding.guard(location, &step.conditions, place)].into_iter().chain(agree), place);
        let branch = |(weight, jump): &(Option<&Term>, _)| Branch {
            weight: weight.cloned(),
            assignments: self.assignments(location, jump, message, place),
        };
        let (action, branches) =
            (action.map(|it| Name::new(it, place)), step.branches.iter().map(branch).collect());
        let command = self.budget.pay_for(Command { action, is_markovian: false, guard, branches, place })?;
        self.commands[encoding.flow.component(offer)].push(command);
        Ok(())
    }

    fn assignments(
        &self,
        from: usize,
        Jump { target, values }: &Jump,
        message: &[usize],
        place: Place,
    ) -> Vec<(Name, Term)> {
        let encoding = self.encoding;
        let (old, new) = (&encoding.graph.locations[from], &encoding.graph.locations[*target]);
        let term = |value| match value {
            Value::Received(part) => encoding.name(message[1 + part], place),
            _ => encoding.term(value, place),
        };
        let changed = new
            .variables
            .iter()
            .zip(values)
            .filter(|(variable, value)| **value != Value::Held(from, variable));
        let dropped = old.variables.iter().filter(|variable| !new.variables.contains(variable));
        let held = changed
            .map(|(variable, &value)| (variable, term(value)))
            .chain(dropped.map(|it| (it, Term::number(0, place))));
        let counter =
            (encoding.counter(old.component, place), Term::number(encoding.position(*target), place));
        let held = held.map(|(variable, value)| (encoding.variable(old.component, variable, place), value));
        (*target != from).then_some(counter).into_iter().chain(held).collect()
    }
}
