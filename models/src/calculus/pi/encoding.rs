//! Encodes locations and names as numbers, and conditions on them as terms.
//!
//! Invariant: a variable that holds no name is 0, so each process term corresponds to exactly one state. A pool has one
//! name more than there are variables that may hold its names, so a fresh one is always left.

use std::collections::{BTreeMap, BTreeSet};

use super::flow::Flow;
use super::graph::{Component, Condition, Graph, Value};
use crate::calculus::network::{Budget, Variable};
use crate::calculus::terms::Namer;
use crate::expr::{Op, Type};
use crate::prism::ast::{Constant, Declarations, Name, Term};
use crate::{Diagnostic, Place};

pub(super) struct Encoding<'a> {
    pub(super) graph: &'a Graph<'a>,
    pub(super) flow: &'a Flow<'a>,
    /// For each name, its numbers. Only a pool has more than one.
    pub(super) numbers: Vec<std::ops::Range<usize>>,
    /// For each number, a word of its own.
    pub(super) words: Vec<String>,
    /// For each name, the variables that may hold it, each with its component.
    holders: Vec<BTreeSet<(usize, &'a str)>>,
}

impl<'a> Encoding<'a> {
    pub(super) fn new(
        graph: &'a Graph<'a>,
        flow: &'a Flow<'a>,
        budget: &mut Budget,
    ) -> Result<Self, Diagnostic> {
        let mut holders = vec![BTreeSet::new(); graph.names.len()];
        for (index, location) in graph.locations.iter().enumerate() {
            for &variable in &location.variables {
                for name in flow.names(Value::Held(index, variable)) {
                    holders[name].insert((location.component, variable));
                }
            }
        }
        let (mut numbers, mut words, mut namer) = (Vec::new(), vec![String::new()], Namer::default());
        for (origin, holders) in graph.names.values().zip(&holders) {
            let count = if origin.is_pool { holders.len() + 1 } else { 1 };
            budget.spend(count, origin.name.place)?;
            numbers.push(words.len()..words.len() + count);
            words.extend((0..count).map(|_| namer.unique(&origin.name.text)));
        }
        Ok(Self { graph, flow, numbers, words, holders })
    }

    /// Adds a constant for each number of a name, and for each pool a formula that gives its least fresh name.
    pub(super) fn declare(
        &self,
        declarations: &mut Declarations,
        budget: &mut Budget,
    ) -> Result<(), Diagnostic> {
        for (index, origin) in self.graph.names.values().enumerate() {
            let (numbers, place) = (self.numbers[index].clone(), origin.name.place);
            declarations.constants.extend(numbers.clone().map(|number| Constant {
                name: Name::new(self.constant(number), place),
                ty: Type::Int,
                value: Some(Term::number(number, place)),
            }));
            if origin.is_pool {
                budget.spend(4 * numbers.len() * numbers.len(), place)?;
                let unless_held = |later, number| {
                    let holds = |&(component, variable)| {
                        self.read(component, variable, place).compared(Op::Equal, self.name(number, place))
                    };
                    Term::of(
                        Op::Choose,
                        vec![
                            Term::any(self.holders[index].iter().map(holds), place),
                            later,
                            self.name(number, place),
                        ],
                        place,
                    )
                };
                let fresh =
                    numbers.clone().rev().skip(1).fold(self.name(numbers.end - 1, place), unless_held);
                declarations.formulas.push((Name::new(self.fresh(index), place), fresh));
            }
        }
        Ok(())
    }

    /// For each component, the variable that tells where it is, and those that hold names.
    pub(super) fn variables(&self) -> Vec<Vec<Variable>> {
        let own = |(index, Component { name, locations, .. }): (usize, &Component)| {
            let mut highest = BTreeMap::new();
            for location in locations.clone() {
                for &variable in &self.graph.locations[location].variables {
                    let high: &mut usize = highest.entry(variable).or_default();
                    *high =
                        self.candidates(Value::Held(location, variable)).into_iter().fold(*high, usize::max);
                }
            }
            let held = highest
                .into_iter()
                .map(|(variable, high)| Variable::up_to(high, self.variable(index, variable, name.place)));
            [Variable::up_to(locations.len() - 1, self.counter(index, name.place))]
                .into_iter()
                .chain(held)
                .collect()
        };
        self.graph.components.iter().enumerate().map(own).collect()
    }

    fn constant(&self, number: usize) -> String {
        format!("name {}", self.words[number])
    }

    fn fresh(&self, pool: usize) -> String {
        format!("fresh {}", self.words[self.numbers[pool].start])
    }

    pub(super) fn counter(&self, component: usize, place: Place) -> Name {
        Name::new(format!("state of {}", self.graph.components[component].name.text), place)
    }

    pub(super) fn variable(&self, component: usize, variable: &str, place: Place) -> Name {
        Name::new(format!("{}.{variable}", self.graph.components[component].name.text), place)
    }

    fn read(&self, component: usize, variable: &str, place: Place) -> Term {
        Term::named(self.variable(component, variable, place).text, place)
    }

    pub(super) fn name(&self, number: usize, place: Place) -> Term {
        Term::named(self.constant(number), place)
    }

    /// The numbers that a `value` of a location may have.
    pub(super) fn candidates(&self, value: Value<'a>) -> Vec<usize> {
        self.flow.names(value).into_iter().flat_map(|name| self.numbers[name].clone()).collect()
    }

    pub(super) fn term(&self, value: Value, place: Place) -> Term {
        match value {
            Value::Known(name) => self.name(self.numbers[name].start, place),
            Value::Held(location, variable) => {
                self.read(self.graph.locations[location].component, variable, place)
            }
            Value::Fresh(pool) => Term::named(self.fresh(pool), place),
            Value::Received(_) => unreachable!("just a jump has what is received"),
        }
    }

    /// That `value` has the `number`, which is one of its candidates.
    pub(super) fn is(&self, value: Value, number: usize, place: Place) -> Term {
        match value {
            Value::Known(_) => Term::truth(true, place),
            _ => self.term(value, place).compared(Op::Equal, self.name(number, place)),
        }
    }

    /// The value of its component's counter at `location`.
    pub(super) fn position(&self, location: usize) -> usize {
        location - self.graph.components[self.graph.locations[location].component].locations.start
    }

    /// That a component has started and is at `location`, and that the `conditions` hold.
    pub(super) fn guard(&self, location: usize, conditions: &[Condition], place: Place) -> Term {
        let component = |location: usize| self.graph.locations[location].component;
        // A component that has left its initial location has surely started, so its parent need not be tested.
        let parent =
            |&it: &usize| self.graph.components[component(it)].parent.filter(|_| self.position(it) == 0);
        let can_move = |&it: &usize| self.graph.components[component(it)].locations.len() > 1;
        let is_at =
            |it| Term::named(self.counter(component(it), place).text, place).equals(self.position(it));
        let holds = |&Condition { values: [a, b], is_equal }| {
            self.term(a, place).compared(if is_equal { Op::Equal } else { Op::Unequal }, self.term(b, place))
        };
        let locations = std::iter::successors(Some(location), parent).filter(can_move);
        Term::all(locations.map(is_at).chain(conditions.iter().map(holds)), place)
    }
}
