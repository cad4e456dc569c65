//! Parallel composition: which commands of which modules move together.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::ast::{Model, Name, Process};
use crate::Diagnostic;
use crate::system::{Command, Synchronisation, Variable};

/// The ways to synchronise multiply when interleaved modules are composed with others, so a short text can need more of
/// them than fit in memory.
const MOST_PARTS: usize = 1_000_000;

/// What a process can do.
#[derive(Default)]
pub(super) struct Behaviour {
    /// Its actions, with those that it can never perform.
    alphabet: IndexSet<usize>,
    moves: Vec<Synchronisation>,
}

struct Composer<'a, 'b> {
    /// The modules that the composition has not used yet.
    modules: IndexMap<&'a str, Behaviour>,
    actions: &'b mut IndexSet<&'a str>,
}

/// The moves of the whole model: those without an action, and then the others by action.
pub(super) fn compose<'a>(
    model: &'a Model,
    modules: IndexMap<&'a str, Behaviour>,
    actions: &mut IndexSet<&'a str>,
) -> Result<Vec<Synchronisation>, Diagnostic> {
    let mut whole = match &model.composition {
        None => modules.into_values().try_fold(Behaviour::default(), |all, next| all.beside(next, None))?,
        Some(process) => {
            let mut composer = Composer { modules, actions };
            let whole = composer.process(process)?;
            if let Some(left) = model.modules.iter().find(|it| composer.modules.contains_key(&*it.name.text))
            {
                let message = format!("`system ... endsystem` leaves out the module `{}`", left.name.text);
                return Err(Diagnostic::new(message, left.name.place));
            }
            whole
        }
    };
    whole.moves.sort_by_key(|it| it.action);
    Ok(whole.moves)
}

/// Refuses commands that move together and assign to the same global.
pub(super) fn refuse_races(
    all: &[Synchronisation],
    commands: &[Command],
    variables: &[Variable],
) -> Result<(), Diagnostic> {
    for Synchronisation { parts, .. } in all.iter().filter(|it| it.parts.len() > 1) {
        let mut writers = FxHashMap::default();
        for (index, part) in parts.iter().enumerate() {
            for assignment in
                part.iter().flat_map(|&it| &commands[it].branches).flat_map(|it| &it.assignments)
            {
                if *writers.entry(assignment.variable).or_insert(index) != index {
                    let name = &variables[assignment.variable].name;
                    let message =
                        format!("two modules that synchronise on this action both assign to `{name}`");
                    return Err(Diagnostic::new(message, assignment.place));
                }
            }
        }
    }
    Ok(())
}

impl<'a> Composer<'a, '_> {
    fn process(&mut self, process: &'a Process) -> Result<Behaviour, Diagnostic> {
        match process {
            Process::Module(Name { text, place }) => self.modules.swap_remove(&**text).ok_or_else(|| {
                Diagnostic::new(format!("`{text}` is not a module, or appears twice"), *place)
                    .suggest(text, self.modules.keys().copied())
            }),
            Process::Parallel(left, shared, right) => {
                let (left, right) = (self.process(left)?, self.process(right)?);
                let shared = shared.as_ref().map(|all| all.iter().map(|it| self.action(it)).collect());
                left.beside(right, shared.transpose()?)
            }
            Process::Hidden(process, names) => {
                let inner = self.process(process)?;
                let hidden: Vec<_> = names.iter().map(|it| self.action(it)).collect::<Result<_, _>>()?;
                Ok(inner.relabelled(|action| Some(action).filter(|it| !hidden.contains(it))))
            }
            Process::Renamed(process, pairs) => {
                let inner = self.process(process)?;
                let mut renaming = FxHashMap::default();
                for [old, new] in pairs {
                    renaming.insert(self.action(old)?, self.actions.insert_full(&new.text).0);
                }
                Ok(inner.relabelled(|action| Some(*renaming.get(&action).unwrap_or(&action))))
            }
        }
    }

    fn action(&self, Name { text, place }: &Name) -> Result<usize, Diagnostic> {
        self.actions.get_index_of(&**text).ok_or_else(|| {
            Diagnostic::new(format!("no command has the action `{text}`"), *place)
                .suggest(text, self.actions.iter().copied())
        })
    }
}

impl Behaviour {
    /// That of a module with these commands for each action.
    pub(super) fn of_module(commands: Vec<(Option<usize>, Vec<usize>)>) -> Self {
        let alphabet = commands.iter().filter_map(|it| it.0).collect();
        let moves = commands.into_iter().map(|(action, part)| Synchronisation { action, parts: vec![part] });
        Self { alphabet, moves: moves.collect() }
    }

    /// The parallel composition that synchronises on the `shared` actions, or by default on those that both have.
    fn beside(mut self, other: Self, shared: Option<IndexSet<usize>>) -> Result<Self, Diagnostic> {
        let shared = shared.unwrap_or_else(|| &self.alphabet & &other.alphabet);
        let is_shared = |it: &Synchronisation| it.action.is_some_and(|action| shared.contains(&action));
        let (left, mut moves): (Vec<_>, Vec<_>) = self.moves.into_iter().partition(is_shared);
        let mut right = FxHashMap::<_, Vec<_>>::default();
        for own in other.moves {
            if is_shared(&own) { right.entry(own.action).or_default() } else { &mut moves }.push(own);
        }
        let mut count = 0;
        for Synchronisation { action, parts } in left {
            for partner in right.get(&action).into_iter().flatten() {
                count += parts.len() + partner.parts.len();
                if count > MOST_PARTS {
                    return Err(Diagnostic::new("the modules can synchronise in too many ways", None));
                }
                moves.push(Synchronisation { action, parts: [&parts[..], &partner.parts].concat() });
            }
        }
        self.alphabet.extend(other.alphabet);
        Ok(Self { alphabet: self.alphabet, moves })
    }

    fn relabelled(mut self, new: impl Fn(usize) -> Option<usize>) -> Self {
        self.moves.iter_mut().for_each(|it| it.action = it.action.and_then(&new));
        Self { alphabet: self.alphabet.into_iter().filter_map(new).collect(), moves: self.moves }
    }
}
