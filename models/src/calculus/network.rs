//! Modules that synchronise on their shared actions. This is the part of the PRISM language that every checker reads.

use crate::expr::{MOST_DEPTH, Type, too_deep};
use crate::prism::ast::{self, Body, Command, Declarations, Model, Name, Origin, Rewards, Term};
use crate::{Diagnostic, ModelKind, Place};

/// The limit on the size of the result. Lowering can be exponential, so a short text could exhaust the memory.
const MOST_PARTS: usize = 2_000_000;

/// What a system of processes is lowered to.
#[derive(Debug)]
pub struct Network {
    pub(super) kind: ModelKind,
    pub(super) declarations: Declarations,
    /// At least one.
    pub(super) modules: Vec<Module>,
    pub(super) rewards: Vec<Rewards>,
    pub(super) origin: Origin,
}

#[derive(Debug)]
pub(super) struct Module {
    pub(super) name: Name,
    pub(super) variables: Vec<Variable>,
    pub(super) commands: Vec<Command>,
}

/// An integer that is at least 0.
#[derive(Debug)]
pub(super) struct Variable {
    pub(super) name: Name,
    pub(super) high: Term,
    pub(super) initial: Term,
}

/// Counts the parts that lowering makes.
#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
}

impl Network {
    /// The same, as a model in the PRISM language.
    pub fn into_model(self) -> Model {
        let variable = |Variable { name, high, initial }| {
            let range = Some([Term::number(0, name.place), high]);
            ast::Variable { name, ty: Type::Int, is_clock: false, range, initial: Some(initial) }
        };
        let module = |Module { name, variables, commands }| ast::Module {
            name,
            body: Body::Own(variables.into_iter().map(variable).collect(), commands, None),
        };
        let Self { kind, declarations, modules, rewards, origin } = self;
        let modules = modules.into_iter().map(module).collect();
        Model {
            kind,
            declarations,
            globals: Vec::new(),
            modules,
            initial: None,
            composition: None,
            rewards,
            origin,
        }
    }
}

impl Variable {
    /// One that starts at 0.
    pub(super) fn up_to(high: usize, name: Name) -> Self {
        Self { high: Term::number(high, name.place), initial: Term::number(0, name.place), name }
    }
}

impl Budget {
    pub(super) fn spend(&mut self, parts: usize, place: Place) -> Result<(), Diagnostic> {
        self.spent = self.spent.saturating_add(parts);
        if self.spent > MOST_PARTS {
            let message = format!("written out as modules, the model has more than {MOST_PARTS} parts");
            return Err(Diagnostic::new(message, place));
        }
        Ok(())
    }

    pub(super) fn pay_for(&mut self, command: Command) -> Result<Command, Diagnostic> {
        let values = command
            .branches
            .iter()
            .flat_map(|branch| branch.assignments.iter().map(|(_, value)| value).chain(&branch.weight));
        self.spend(values.chain([&command.guard]).map(Term::size).sum(), command.place)?;
        Ok(command)
    }

    /// Charges the budget for descending into a subprocess, and returns the depth there.
    pub(super) fn descend(&mut self, depth: usize, place: Place) -> Result<usize, Diagnostic> {
        if depth >= MOST_DEPTH {
            return Err(Diagnostic::new(too_deep(), place));
        }
        self.spend(1, place).map(|()| depth + 1)
    }
}
