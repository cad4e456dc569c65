//! Which locations may be reached, and which names each variable may hold there.
//!
//! This is the least fixed point of the steps, if any output may meet any input of another component on the same
//! channel. A pool counts as one name.
//!
//! Invariant: the result over-approximates every run.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::graph::{Action, Condition, Graph, Step, Value};
use crate::Diagnostic;
use crate::calculus::network::Budget;

/// Indices of names.
pub(super) type Names = BTreeSet<usize>;

/// A step, with the location that it is from.
pub(super) type Offer<'a> = (usize, &'a Step<'a>);

pub(super) struct Flow<'a> {
    graph: &'a Graph<'a>,
    pub(super) reached: BTreeSet<usize>,
    held: FxHashMap<(usize, &'a str), Names>,
    has_grown: bool,
}

/// Who may use one channel for messages of one length.
#[derive(Default)]
pub(super) struct Traffic<'a> {
    /// Each with what it sends.
    pub(super) outputs: Vec<(Offer<'a>, &'a [Value<'a>])>,
    pub(super) inputs: Vec<Offer<'a>>,
}

impl<'a> Flow<'a> {
    pub(super) fn new(graph: &'a Graph<'a>, budget: &mut Budget) -> Result<Self, Diagnostic> {
        let mut flow =
            Self { graph, reached: BTreeSet::from([0]), held: FxHashMap::default(), has_grown: true };
        while std::mem::take(&mut flow.has_grown) {
            flow.move_alone(budget)?;
            flow.communicate(budget)?;
        }
        flow.check_closed().map(|()| flow)
    }

    /// The names that a `value` of a location may be.
    pub(super) fn names(&self, value: Value<'a>) -> Names {
        match value {
            Value::Known(name) | Value::Fresh(name) => Names::from([name]),
            Value::Held(location, variable) => {
                self.held.get(&(location, variable)).cloned().unwrap_or_default()
            }
            Value::Received(_) => unreachable!("just a jump has what is received"),
        }
    }

    /// The channels on which a `value` may communicate. A fresh name gives none, since no other component knows it.
    fn channels(&self, value: Value<'a>) -> Names {
        if let Value::Fresh(_) = value { Names::new() } else { self.names(value) }
    }

    fn may_hold(&self, &Condition { values, is_equal }: &Condition<'a>) -> bool {
        let [a, b] = values.map(|value| self.names(value));
        let is_one_name = a == b && a.len() == 1 && a.iter().all(|&name| !self.graph.names[name].is_pool);
        if is_equal { !a.is_disjoint(&b) } else { !is_one_name }
    }

    fn offers_at(&self, location: usize) -> impl Iterator<Item = Offer<'a>> {
        let steps = self.graph.locations[location].steps.iter();
        steps
            .filter(|step| step.conditions.iter().all(|it| self.may_hold(it)))
            .map(move |step| (location, step))
    }

    /// The steps whose conditions may hold.
    pub(super) fn offers(&self) -> impl Iterator<Item = Offer<'a>> {
        self.reached.iter().flat_map(|&location| self.offers_at(location))
    }

    /// By channel, and by the length of the message.
    pub(super) fn traffic(&self) -> IndexMap<(usize, usize), Traffic<'a>> {
        let mut all = IndexMap::<_, Traffic>::new();
        for offer in self.offers() {
            match &offer.1.action {
                Action::Silent => {}
                Action::Input(channel, length) => self.channels(*channel).into_iter().for_each(|channel| {
                    all.entry((channel, *length)).or_default().inputs.push(offer);
                }),
                Action::Output(channel, values) => self.channels(*channel).into_iter().for_each(|channel| {
                    all.entry((channel, values.len())).or_default().outputs.push((offer, values));
                }),
            }
        }
        all
    }

    pub(super) fn component(&self, (location, _): Offer) -> usize {
        self.graph.locations[location].component
    }

    /// The environment takes any output on a free channel.
    fn needs_no_partner(&self, step: &Step<'a>) -> bool {
        match step.action {
            Action::Silent => true,
            Action::Input(..) => false,
            Action::Output(channel, _) => {
                self.channels(channel).iter().any(|&name| self.graph.names[name].is_free)
            }
        }
    }

    /// Takes every step that needs no partner. Locations are visited in ascending order, so one pass also covers those
    /// that it newly reaches further on, as most are.
    fn move_alone(&mut self, budget: &mut Budget) -> Result<(), Diagnostic> {
        let mut from = 0;
        while let Some(&location) = self.reached.range(from..).next() {
            self.graph.locations[location].children.iter().for_each(|&child| self.reach(child));
            for (_, step) in Vec::from_iter(self.offers_at(location).filter(|it| self.needs_no_partner(it.1)))
            {
                self.take(step, &[], budget)?;
            }
            from = location + 1;
        }
        Ok(())
    }

    fn communicate(&mut self, budget: &mut Budget) -> Result<(), Diagnostic> {
        for ((_, length), Traffic { outputs, inputs }) in self.traffic() {
            let mut sent = IndexMap::new();
            for &(output, values) in &outputs {
                let sender = self.component(output);
                let parts = sent.entry(sender).or_insert_with(|| vec![Names::new(); length]);
                parts.iter_mut().zip(values).for_each(|(part, &value)| part.extend(self.names(value)));
                if inputs.iter().any(|&input| self.component(input) != sender) {
                    self.take(output.1, &[], budget)?;
                }
            }
            for &input in &inputs {
                let receiver = self.component(input);
                for (_, parts) in sent.iter().filter(|(sender, _)| **sender != receiver) {
                    self.take(input.1, parts, budget)?;
                }
            }
        }
        Ok(())
    }

    fn reach(&mut self, location: usize) {
        self.has_grown |= self.reached.insert(location);
    }

    fn take(&mut self, step: &Step<'a>, received: &[Names], budget: &mut Budget) -> Result<(), Diagnostic> {
        for (_, jump) in &step.branches {
            self.reach(jump.target);
            for (&variable, &value) in self.graph.locations[jump.target].variables.iter().zip(&jump.values) {
                let names = if let Value::Received(part) = value {
                    received[part].clone()
                } else {
                    self.names(value)
                };
                let held = self.held.entry((jump.target, variable)).or_default();
                let added = names.into_iter().filter(|&name| held.insert(name)).count();
                self.has_grown |= added > 0;
                budget.spend(added, step.place)?;
            }
        }
        Ok(())
    }

    /// A remark on each channel that has outputs and inputs, but no pair of them with messages of equal length.
    pub(super) fn mismatches(&self) -> Vec<Diagnostic> {
        let mut channels = IndexMap::<_, (Vec<_>, BTreeSet<_>)>::new();
        for ((channel, length), Traffic { outputs, inputs }) in self.traffic() {
            let (sent, wanted) = channels.entry(channel).or_default();
            sent.extend(outputs.first().map(|((_, step), _)| (length, step.place)));
            wanted.extend(inputs.first().map(|_| length));
        }
        channels.retain(|_, (sent, wanted)| sent.iter().all(|it| !wanted.contains(&it.0)));
        let remark = |(&channel, (sent, wanted)): (&usize, &(Vec<_>, BTreeSet<_>))| {
            let (&(length, place), wanted, name) =
                (sent.first()?, wanted.first()?, &self.graph.names[channel].name.text);
            let message = format!(
                "this waits for ever on `{name}`: its message has the length {length}, and the input takes {wanted}"
            );
            Some(Diagnostic::new(message, place))
        };
        channels.iter().filter_map(remark).collect()
    }

    /// Refuses a system that may receive from its environment, or may hand one of its channels to it.
    fn check_closed(&self) -> Result<(), Diagnostic> {
        let (traffic, origin) = (self.traffic(), |name: usize| &self.graph.names[name]);
        let mut leaks = FxHashMap::default();
        for (&(channel, _), Traffic { outputs, inputs }) in traffic.iter().filter(|it| origin(it.0.0).is_free)
        {
            let text = &origin(channel).name.text;
            if let Some((_, input)) = inputs.first() {
                let message =
                    format!("this may receive on the free name `{text}`, so the system is not input-closed");
                return Err(Diagnostic::new(message, input.place).hint(format!(
                    "the environment could send anything on it; declare it as `new {text};`"
                )));
            }
            let sent = outputs.iter().flat_map(|output| output.1).flat_map(|&value| self.names(value));
            leaks.extend(sent.filter(|&name| !origin(name).is_free).map(|name| (name, text)));
        }
        for (&(channel, _), Traffic { outputs, inputs }) in &traffic {
            let (Some(leak), text) = (leaks.get(&channel), &origin(channel).name.text) else { continue };
            let error = match inputs.first() {
                Some((_, input)) => Diagnostic::new(
                    format!(
                        "this may receive on `{text}`, which the environment may know, so the system is not input-closed"
                    ),
                    input.place,
                ),
                None => Diagnostic::new(
                    format!("this may send on `{text}`, which the environment may come to know"),
                    outputs[0].0.1.place,
                )
                .hint("a channel to the environment must be free from the start"),
            };
            return Err(error.note(format!("`{text}` may be sent on the free name `{leak}`")));
        }
        Ok(())
    }
}
