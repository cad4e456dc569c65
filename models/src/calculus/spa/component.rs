//! A sequential process as guarded commands, with a variable for where it is and one for each parameter.
//!
//! Invariant: a variable is 0 unless the process depends on it where it is, so each process term corresponds to exactly
//! one state.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::substitution::Substitution;
use super::syntax::{Parameter, Process};
use crate::calculus::network::{Budget, Variable};
use crate::calculus::processes::{Definition, Id, Process as _, Processes};
use crate::calculus::terms::Namer;
use crate::prism::ast::{Name, Term};
use crate::{Diagnostic, Place};

pub(super) struct Component<'a> {
    pub(super) name: Name,
    /// The first variable is the location.
    pub(super) variables: Vec<Variable>,
    /// By action.
    pub(super) transitions: IndexMap<&'a str, Vec<Transition>>,
    pub(super) calls: Vec<Call<'a>>,
}

pub(super) struct Transition {
    pub(super) guard: Term,
    pub(super) rate: Term,
    pub(super) assignments: Vec<(Name, Term)>,
    pub(super) place: Place,
}

/// Where the `guard` holds, the component can do what this process can.
pub(super) struct Call<'a> {
    pub(super) process: &'a str,
    pub(super) guard: Term,
    pub(super) arguments: Substitution<'a>,
}

/// The processes, with what each depends on.
pub(super) struct Source<'a> {
    pub(super) processes: &'a Processes<Process, Parameter>,
    /// For each process, the parameters that it mentions.
    mentions: Vec<Vec<&'a Parameter>>,
}

/// Where a component can be, between steps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Location<'a> {
    Stop,
    Named(&'a str),
    Within(Id),
}

struct Builder<'a, 'b> {
    source: &'b Source<'a>,
    budget: &'b mut Budget,
    component: Component<'a>,
    /// Each with its parameters, and their variables.
    locations: IndexMap<Location<'a>, Vec<(&'a Parameter, usize)>>,
    /// Parameters that are declared alike share a variable, so that passing one on copies nothing.
    variables: IndexMap<&'a str, usize>,
    namer: Namer,
}

impl<'a> Source<'a> {
    pub(super) fn new(processes: &'a Processes<Process, Parameter>) -> Self {
        let mut mentions: Vec<Vec<&Parameter>> = Vec::new();
        // The processes of a definition come one after another, and end with its body.
        for Definition { parameters, body, .. } in processes.definitions.values() {
            for (process, _) in &processes.all[mentions.len()..=*body] {
                let inner = process.operands().into_iter().flat_map(|operand| &mentions[operand]);
                let mut names: BTreeSet<_> = inner.map(|parameter| &*parameter.name.text).collect();
                let terms = match process {
                    Process::Prefix { rate: term, .. } | Process::Guarded(term, _) => {
                        std::slice::from_ref(term)
                    }
                    Process::Call(_, arguments) => arguments,
                    _ => &[],
                };
                terms.iter().for_each(|term| term.walk(&mut |part| names.extend(part.as_name())));
                mentions.push(parameters.iter().filter(|it| names.contains(&*it.name.text)).collect());
            }
        }
        Self { processes, mentions }
    }

    /// The component that starts as `process`, where the parameters have these constant `values`.
    pub(super) fn component(
        &self,
        name: Name,
        process: Id,
        values: &Substitution<'a>,
        budget: &mut Budget,
    ) -> Result<Component<'a>, Diagnostic> {
        let (transitions, calls, locations, variables, mut namer) = <(_, _, _, _, Namer)>::default();
        let counter = Name::new(namer.unique(&format!("{}.state", name.text)), name.place);
        let component = Component { name, variables: vec![Variable::up_to(0, counter)], transitions, calls };
        let mut builder = Builder { source: self, budget, component, locations, variables, namer };
        for (variable, value) in builder.enter(process, values, 0)?.1 {
            builder.component.variables[variable].initial = value;
        }
        let mut explored = 0;
        while explored < builder.locations.len() {
            builder.explore(explored)?;
            explored += 1;
        }
        let counter = &mut builder.component.variables[0];
        counter.high = Term::number(explored - 1, counter.name.place);
        Ok(builder.component)
    }
}

impl<'a> Builder<'a, '_> {
    fn read(&self, variable: usize) -> Term {
        let Name { text, place } = &self.component.variables[variable].name;
        Term::named(text, *place)
    }

    /// The number of the location of `process`, and the values of its variables.
    fn enter(
        &mut self,
        process: Id,
        values: &Substitution<'a>,
        depth: usize,
    ) -> Result<(usize, IndexMap<usize, Term>), Diagnostic> {
        let Processes { all, definitions, .. } = self.source.processes;
        let (own, place) = &all[process];
        let depth = self.budget.descend(depth, *place)?;
        let (location, parameters, values) = match own {
            Process::Stop => (Location::Stop, Vec::new(), values),
            Process::Call(name, arguments) => {
                let Definition { parameters, body, .. } = &definitions[&name.text];
                let values = values.call(parameters, arguments, self.budget)?;
                if let Process::Call(..) = all[*body].0 {
                    return self.enter(*body, &values, depth);
                }
                (Location::Named(&name.text), parameters.iter().collect(), &{ values })
            }
            _ => (Location::Within(process), self.source.mentions[process].clone(), values),
        };
        let variables: Vec<_> = parameters.into_iter().map(|it| (it, self.variable(it))).collect();
        let value =
            |&(parameter, variable): &(&Parameter, _)| (variable, values.0[&*parameter.name.text].clone());
        let values = variables.iter().map(value).collect();
        Ok((self.locations.insert_full(location, variables).0, values))
    }

    fn variable(&mut self, Parameter { name, high, text }: &'a Parameter) -> usize {
        let Component { name: owner, variables, .. } = &mut self.component;
        *self.variables.entry(text).or_insert_with(|| {
            let name = Name::new(self.namer.unique(&format!("{}.{}", owner.text, name.text)), name.place);
            variables.push(Variable { high: high.clone(), ..Variable::up_to(0, name) });
            variables.len() - 1
        })
    }

    fn explore(&mut self, from: usize) -> Result<(), Diagnostic> {
        let (&location, variables) = self.locations.get_index(from).expect("it has been entered");
        let values =
            variables.iter().map(|&(parameter, variable)| (&*parameter.name.text, self.read(variable)));
        let (values, guards) = (Substitution(values.collect()), &mut vec![self.read(0).equals(from)]);
        match location {
            Location::Stop => Ok(()),
            Location::Named(name) => self.unfold_call(name, values, guards, from, 0),
            Location::Within(process) => self.unfold(process, &values, guards, from, 0),
        }
    }

    fn conjunction(&mut self, guards: &[Term], place: Place) -> Result<Term, Diagnostic> {
        self.budget.spend(guards.iter().map(Term::size).sum(), place)?;
        Ok(Term::all(guards.to_vec(), place))
    }

    fn unfold_call(
        &mut self,
        process: &'a str,
        arguments: Substitution<'a>,
        guards: &mut Vec<Term>,
        from: usize,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let Definition { name, body, .. } = &self.source.processes.definitions[process];
        self.unfold(*body, &arguments, guards, from, depth)?;
        let guard = self.conjunction(guards, name.place)?;
        self.component.calls.push(Call { process, guard, arguments });
        Ok(())
    }

    /// Adds the transitions that `process` gives the location `from`, where the `guards` hold.
    fn unfold(
        &mut self,
        process: Id,
        values: &Substitution<'a>,
        guards: &mut Vec<Term>,
        from: usize,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let &(ref own, place) = &self.source.processes.all[process];
        let depth = self.budget.descend(depth, place)?;
        match own {
            Process::Stop => {}
            Process::Prefix { action, rate, next } => {
                let (guard, rate) = (self.conjunction(guards, place)?, values.apply(rate, self.budget)?);
                let assignments = self.jump(from, *next, values, place)?;
                let transition = Transition { guard, rate, assignments, place };
                self.component.transitions.entry(&action.text).or_default().push(transition);
            }
            Process::Choice(all) => {
                all.iter().try_for_each(|&it| self.unfold(it, values, guards, from, depth))?
            }
            Process::Guarded(guard, inner) => {
                guards.push(values.apply(guard, self.budget)?);
                self.unfold(*inner, values, guards, from, depth)?;
                guards.pop();
            }
            Process::Call(name, arguments) => {
                let parameters = &self.source.processes.definitions[&name.text].parameters;
                let arguments = values.call(parameters, arguments, self.budget)?;
                self.unfold_call(&name.text, arguments, guards, from, depth)?;
            }
            Process::Parallel(..) | Process::Hiding(..) => {
                let operator = own.as_static().expect("these are static");
                return Err(Diagnostic::new(
                    format!("this {operator} is inside a sequential process"),
                    place,
                )
                .hint("it cannot come after a prefix or a guard, nor be part of a choice"));
            }
        }
        Ok(())
    }

    /// The assignments that lead from a location to the process `next`.
    fn jump(
        &mut self,
        from: usize,
        next: Id,
        values: &Substitution<'a>,
        place: Place,
    ) -> Result<Vec<(Name, Term)>, Diagnostic> {
        let (to, mut values) = self.enter(next, values, 0)?;
        for &(_, variable) in &self.locations[from] {
            values.entry(variable).or_insert_with(|| Term::number(0, place));
        }
        let counter = (to != from).then(|| (0, Term::number(to, place)));
        let assignment = |(variable, value): (usize, Term)| {
            let name = &self.component.variables[variable].name.text;
            (value.as_name() != Some(name)).then(|| (Name::new(name, value.place), value))
        };
        Ok(counter.into_iter().chain(values).filter_map(assignment).collect())
    }
}
