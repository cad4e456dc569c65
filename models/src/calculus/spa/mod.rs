//! CASPA's stochastic process algebra, and the logic SPDL (Kuntz and Siegle).
//!
//! `syntax` reads the processes, and `spdl` the requirements. Each sequential `component` becomes a module, and
//! `composition` finds which of them move together. The program of a requirement becomes a deterministic
//! `automaton`, and that a `monitor`: one more module, which follows every move and hinders none. In that product the
//! requirement is an until formula of CSL.

mod automaton;
mod component;
mod composition;
mod monitor;
mod spdl;
mod substitution;
mod syntax;

use rustc_hash::FxHashSet;

use super::network::{Budget, Network};
use super::processes::Processes;
use super::vocabulary::{Atom, Vocabulary};
use crate::prism::ast::{Origin, Term};
use crate::prism::{Properties, Property};
use crate::{Diagnostic, ModelKind};
use automaton::Program;
use composition::Composition;
use substitution::Substitution;
use syntax::{Parameter, Process};

/// The action that no one can see or join.
const TAU: &str = "tau";

#[derive(Debug)]
pub(super) struct Specification {
    /// An atom has a condition on the parameters of a process.
    vocabulary: Vocabulary<Term>,
    processes: Processes<Process, Parameter>,
    /// Those of all requirements.
    programs: Vec<Program>,
}

impl Specification {
    pub(super) fn has_program(&self, property: &Property) -> bool {
        self.programs.iter().any(|program| program.is_part_of(property))
    }

    /// Refuses a reference to a requirement that has a program. Such a requirement has a value only in the initial
    /// state, and only in the product with its own automaton.
    pub(super) fn define_labels(&mut self, files: &[Properties]) -> Result<(), Diagnostic> {
        self.vocabulary.define_labels(files, |name| self.processes.defines(name))?;
        let with_program = files.iter().flat_map(Properties::list).filter(|it| self.has_program(it));
        let names: FxHashSet<_> = with_program.filter_map(Property::name).collect();
        match self.vocabulary.references(files).find(|name| names.contains(&*name.text)) {
            Some(name) => {
                let message =
                    format!("`{}` has a program, so another property cannot refer to it", name.text);
                Err(Diagnostic::new(message, name.place)
                    .hint("one requirement can join several, with `!`, `&` and `|`"))
            }
            None => Ok(()),
        }
    }

    pub(super) fn lower(&self, asked: &[&Property]) -> Result<Network, Diagnostic> {
        let mut budget = Budget::default();
        let composition = Composition::new(&self.processes, &mut budget)?;
        let mut declarations = self.vocabulary.lower(|atom| self.meaning(atom, &composition, &mut budget))?;
        let mut modules = composition.modules(&mut budget)?;
        for (index, program) in self.programs.iter().enumerate() {
            program.actions().try_for_each(|action| composition.check_visible(action))?;
            if asked.iter().any(|property| program.is_part_of(property)) {
                let (module, formulas) = monitor::lower(program, index, &composition.moves, &mut budget)?;
                modules.push(module);
                declarations.formulas.extend(formulas);
            } else {
                declarations.formulas.extend(monitor::absent(program, index));
            }
        }
        let may_stop = self.processes.all.iter().any(|(process, _)| matches!(process, Process::Stop));
        let origin = Origin { processes: self.processes.names(), may_stop, ..Origin::default() };
        Ok(Network { kind: ModelKind::Ctmc, declarations, modules, rewards: Vec::new(), origin })
    }

    /// Some component behaves as the process, with parameters that meet the condition.
    fn meaning(
        &self,
        Atom { head, arguments, place }: &Atom<Term>,
        composition: &Composition,
        budget: &mut Budget,
    ) -> Result<Term, Diagnostic> {
        let definitions = &self.processes.definitions;
        let definition =
            definitions.get(&head.text).ok_or_else(|| self.vocabulary.unknown(head, definitions.keys()))?;
        if let Process::Call(..) | Process::Parallel(..) | Process::Hiding(..) =
            self.processes.all[definition.body].0
        {
            return Err(Diagnostic::new(
                format!("`{}` is not a state of a component", head.text),
                head.place,
            )
            .hint("name one of the processes that it stands for"));
        }
        let mut cases = Vec::new();
        for call in
            composition.components.iter().flat_map(|it| &it.calls).filter(|it| it.process == head.text)
        {
            budget.spend(call.guard.size(), *place)?;
            let condition = arguments.as_ref().map(|it| Substitution::apply(&call.arguments, it, budget));
            cases.push(Term::all([call.guard.clone()].into_iter().chain(condition.transpose()?), *place));
        }
        Ok(Term::any(cases, *place))
    }
}
