//! A C program, and what is asked of it.

use std::cell::Cell;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use frontend::{Database, Entry, Input, Sources};

use super::{Goal, check_size, read_text};
use crate::constants::Setting;
use crate::message::{Document, Message};
use crate::options::{Options, Stage};

#[derive(Clone, Debug)]
pub(crate) struct Program {
    files: Vec<PathBuf>,
    /// One list for each setting if a bound in some property is a constant, and else one for all.
    pub(super) goals: Vec<Vec<Goal>>,
    pub(crate) compile_commands: Database,
    /// The program, if a caller of the library has read it.
    pub(crate) loaded: Option<Loaded>,
}

/// A program that has been read.
#[derive(Clone)]
pub(crate) struct Loaded(pub(crate) Arc<Sources>);

impl fmt::Debug for Loaded {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Loaded")
    }
}

impl Program {
    pub(super) fn new(
        files: Vec<PathBuf>,
        properties: &[Arc<Document>],
        options: &Options,
        settings: &[Setting],
    ) -> Result<Self, Message> {
        if let Some(flag) = options.flags_for_models().next() {
            return Err(Message::new(format!(
                "{flag} is for models, and {} is a C file",
                files[0].display()
            )));
        }
        let has_named_bounds = Cell::new(false);
        let goals_under = |setting: &Setting| {
            let constant = |name: &str| setting.get(name).inspect(|_| has_named_bounds.set(true));
            let goals = properties.iter().map(|source| Goal::all_of(source, options, &constant));
            let note = || has_named_bounds.get().then(|| format!("with {setting}"));
            goals.collect::<Result<Vec<_>, _>>().map(|all| all.concat()).map_err(|error| error.note(note()))
        };
        let mut goals = vec![goals_under(&settings[0])?];
        check_size(goals[0].len(), settings)?;
        for setting in settings[1..].iter().filter(|_| has_named_bounds.get()) {
            goals.push(goals_under(setting)?);
        }

        if options.dump == Some(Stage::BooleanProgram) && !options.refines() {
            return Err(
                Message::new("the explicit engine builds no Boolean program").hint("use --engine game")
            );
        }
        let database = options.ci.compile_commands.as_ref();
        let database = database.map(|path| Database::read(path, &files, options.target.as_ref(), read_text));
        let compile_commands = database.transpose()?.unwrap_or_default();
        Ok(Self { files, goals, compile_commands, loaded: None })
    }

    /// The program under one setting of the constants.
    pub(crate) fn input(&self, options: &Options, setting: &Setting) -> Input {
        let target = options.target.clone().unwrap_or_default();
        Input {
            files: self.files.clone(),
            include_dirs: options.include_dirs.clone(),
            defines: options.defines.iter().cloned().chain(setting.defines()).collect(),
            includes: options.includes.clone(),
            compilations: self.compile_commands.compilations.clone(),
            target: if options.wrapv || options.assume_no_ub { target.wrapping() } else { target },
            entry: Entry {
                function: options.entry.clone(),
                name: options.argv0.clone(),
                arguments: options.arguments.clone(),
                environment: options.environment.clone(),
            },
        }
    }

    /// The goals, with the bounds that the setting with this index gives them.
    pub(crate) fn goals_under(&self, setting: usize) -> &[Goal] {
        self.goals.get(setting).unwrap_or(&self.goals[0])
    }
}
