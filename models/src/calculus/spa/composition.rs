//! Parallel composition and hiding: which components move together, and what is seen of it.
//!
//! Each such move gets an action of its own, which only its components have. So the modules need no more than the usual
//! composition, in which all that have an action take it together.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::TAU;
use super::component::{Component, Source, Transition};
use super::substitution::Substitution;
use super::syntax::{Parameter, Process};
use crate::Diagnostic;
use crate::calculus::network::{Budget, Module, Variable};
use crate::calculus::processes::{Definition, Id, Process as _, Processes};
use crate::calculus::terms::Namer;
use crate::prism::ast::{Branch, Command, Name};

pub(super) struct Composition<'a> {
    pub(super) components: Vec<Component<'a>>,
    pub(super) moves: Vec<Move<'a>>,
    /// Those of all prefixes.
    actions: IndexSet<&'a str>,
}

pub(super) struct Move<'a> {
    /// The action that the modules have for it.
    pub(super) label: String,
    action: &'a str,
    is_hidden: bool,
    components: Vec<usize>,
}

struct Composer<'a, 'b> {
    source: Source<'a>,
    budget: &'b mut Budget,
    namer: Namer,
    whole: Composition<'a>,
}

impl<'a> Move<'a> {
    /// The action that a program sees.
    pub(super) fn seen(&self) -> &'a str {
        if self.is_hidden { TAU } else { self.action }
    }
}

impl<'a> Composition<'a> {
    pub(super) fn new(
        processes: &'a Processes<Process, Parameter>,
        budget: &mut Budget,
    ) -> Result<Self, Diagnostic> {
        let action = |it: &'a (_, _)| {
            if let Process::Prefix { action, .. } = &it.0 { Some(&*action.text) } else { None }
        };
        let actions = processes.all.iter().filter_map(action).collect();
        let whole = Self { components: Vec::new(), moves: Vec::new(), actions };
        let mut composer =
            Composer { source: Source::new(processes), budget, namer: Namer::default(), whole };
        let owner = Name::new("System", processes.all[processes.system].1);
        let mut moves = composer.compose(processes.system, &owner, &Substitution::default(), 0)?;
        let mut namer = Namer::default();
        moves.iter_mut().for_each(|it| it.label = namer.unique(it.action));
        Ok(Self { moves, ..composer.whole })
    }

    /// Refuses an action of a program that cannot be seen.
    pub(super) fn check_visible(&self, action: &Name) -> Result<(), Diagnostic> {
        if action.text == TAU {
            return Ok(());
        }
        let mut moves = self.moves.iter().filter(|it| it.action == action.text).peekable();
        if moves.peek().is_some() && moves.all(|it| it.is_hidden) {
            return Err(Diagnostic::new(format!("the action `{}` is hidden", action.text), action.place)
                .hint("a program sees it as `tau`"));
        }
        self.check_known(action)
    }

    fn check_known(&self, Name { text, place }: &Name) -> Result<(), Diagnostic> {
        if self.actions.contains(&**text) {
            return Ok(());
        }
        Err(Diagnostic::new(format!("no process has the action `{text}`"), *place)
            .suggest(text, self.actions.iter().copied()))
    }

    pub(super) fn modules(&self, budget: &mut Budget) -> Result<Vec<Module>, Diagnostic> {
        let module = |Component { name, variables, .. }: &Component| {
            let variable = |it: &Variable| Variable {
                name: it.name.clone(),
                high: it.high.clone(),
                initial: it.initial.clone(),
            };
            Module {
                name: name.clone(),
                variables: variables.iter().map(variable).collect(),
                commands: Vec::new(),
            }
        };
        let mut modules: Vec<_> = self.components.iter().map(module).collect();
        for Move { label, action, components, .. } in &self.moves {
            for &component in components {
                for Transition { guard, rate, assignments, place } in
                    &self.components[component].transitions[action]
                {
                    let branches =
                        vec![Branch { weight: Some(rate.clone()), assignments: assignments.clone() }];
                    let command = Command {
                        is_markovian: false,
                        action: Some(Name::new(label, *place)),
                        guard: guard.clone(),
                        branches,
                        place: *place,
                    };
                    modules[component].commands.push(budget.pay_for(command)?);
                }
            }
        }
        Ok(modules)
    }
}

impl<'a> Composer<'a, '_> {
    /// Whether it is a parallel composition or a hiding, or stands for one.
    fn is_static(&self, mut process: Id) -> bool {
        let Processes { all, definitions, .. } = self.source.processes;
        while let Process::Call(name, _) = &all[process].0 {
            process = definitions[&name.text].body;
        }
        all[process].0.as_static().is_some()
    }

    /// The moves of a `process` in the definition of `owner`. They have no labels yet.
    fn compose(
        &mut self,
        process: Id,
        owner: &Name,
        values: &Substitution<'a>,
        depth: usize,
    ) -> Result<Vec<Move<'a>>, Diagnostic> {
        let (own, place) = &self.source.processes.all[process];
        let depth = self.budget.descend(depth, *place)?;
        match own {
            Process::Parallel(left, shared, right) => {
                let shared = self.actions(shared)?;
                let is_shared = |it: &Move| shared.contains(it.seen());
                let (left, mut moves): (Vec<_>, Vec<_>) =
                    self.compose(*left, owner, values, depth)?.into_iter().partition(is_shared);
                let mut partners = FxHashMap::<_, Vec<_>>::default();
                for own in self.compose(*right, owner, values, depth)? {
                    if is_shared(&own) { partners.entry(own.action).or_default() } else { &mut moves }
                        .push(own);
                }
                for own in &left {
                    for partner in partners.get(own.action).into_iter().flatten() {
                        let components = [&own.components[..], &partner.components].concat();
                        self.budget.spend(components.len(), *place)?;
                        moves.push(Move { label: String::new(), components, ..*own });
                    }
                }
                Ok(moves)
            }
            Process::Hiding(hidden, inner) => {
                let (hidden, mut moves) =
                    (self.actions(hidden)?, self.compose(*inner, owner, values, depth)?);
                moves.iter_mut().for_each(|it| it.is_hidden |= hidden.contains(it.action));
                Ok(moves)
            }
            Process::Call(name, arguments) if self.is_static(process) => {
                let Definition { parameters, body, .. } = &self.source.processes.definitions[&name.text];
                let values = values.call(parameters, arguments, self.budget)?;
                self.compose(*body, name, &values, depth)
            }
            Process::Call(name, _) => self.component(name, process, values),
            _ => self.component(&Name::new(&owner.text, *place), process, values),
        }
    }

    fn actions(&self, names: &'a [Name]) -> Result<IndexSet<&'a str>, Diagnostic> {
        names.iter().map(|name| self.whole.check_known(name).map(|()| &*name.text)).collect()
    }

    fn component(
        &mut self,
        name: &Name,
        process: Id,
        values: &Substitution<'a>,
    ) -> Result<Vec<Move<'a>>, Diagnostic> {
        let name = Name::new(self.namer.unique(&name.text), name.place);
        let (component, index) =
            (self.source.component(name, process, values, self.budget)?, self.whole.components.len());
        let alone =
            |&action| Move { label: String::new(), action, is_hidden: false, components: vec![index] };
        let moves = component.transitions.keys().map(alone).collect();
        self.whole.components.push(component);
        Ok(moves)
    }
}
