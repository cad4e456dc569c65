//! What one call of `qprover` is to do.

mod compile_commands;
mod task;

use std::cell::Cell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use frontend::{Entry, Input, Sources};

use crate::constants::{self, Setting};
use crate::message::{Message, PropertySource};
use crate::options::{Options, Stage};
use compile_commands::CompileCommands;
pub(crate) use task::Task;

/// The most properties, times settings of the constants.
const MOST_RESULTS: usize = 10_000;
const MOST_PROPERTIES_MIB: u64 = 1;

/// A program, and the properties to check in it.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) options: Options,
    files: Vec<PathBuf>,
    /// At least one.
    pub(crate) settings: Vec<Setting>,
    /// Those of the properties files, and then those of `--prop`. None only with `--dump cfg`.
    pub(crate) tasks: Vec<Task>,
    /// The same under each setting, if a bound in one of them is a constant.
    tasks_by_setting: Vec<Vec<Task>>,
    pub(crate) compile_commands: CompileCommands,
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

impl Job {
    pub(crate) fn new(options: Options) -> Result<Self, Message> {
        let job = Self::gather(options)?;
        if job.tasks.is_empty() && !job.options.dumps_cfg() {
            return Err(Message::new("there is no property to check")
                .hint("give one as in --prop 'Pmax fail', or in a properties file"));
        }
        Ok(job)
    }

    /// Like [`Self::new`], but there need be no property.
    pub(crate) fn gather(options: Options) -> Result<Self, Message> {
        let mut files = Vec::new();
        let mut sources = Vec::new();
        for path in &options.files {
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("c" | "i") => files.push(path.clone()),
                Some("props" | "pctl" | "csl") => sources.push(read_properties(path)?),
                Some("prism" | "pm" | "nm" | "sm") => {
                    return Err(Message::new(format!(
                        "{}: the PRISM language is not supported",
                        path.display()
                    )));
                }
                _ => {
                    return Err(Message::new(format!("{}: unknown kind of file", path.display()))
                        .hint("C files end in .c or .i, and properties files in .props, .pctl or .csl; give a property as --prop 'Pmax fail', in quotes"));
                }
            }
        }
        sources
            .extend(options.properties.iter().map(|text| PropertySource { file: None, text: text.clone() }));

        let settings = constants::settings(&options.constants, options.defined_names())?;
        let sources: Vec<_> = sources.into_iter().map(Arc::new).collect();
        let has_named_bounds = Cell::new(false);
        let tasks_under = |setting: &Setting| {
            let constant = |name: &str| setting.get(name).inspect(|_| has_named_bounds.set(true));
            let tasks = sources.iter().map(|source| Task::all_of(source, &options, &constant));
            let note = || has_named_bounds.get().then(|| format!("with {setting}"));
            tasks.collect::<Result<Vec<_>, _>>().map(|all| all.concat()).map_err(|error| error.note(note()))
        };
        let tasks = tasks_under(&settings[0])?;
        let results = tasks.len() * settings.len();
        if results > MOST_RESULTS {
            return Err(Message::new(format!(
                "this asks for {results} results, and a run gives at most {MOST_RESULTS}"
            ))
            .hint("share the properties or the sweep out among several runs"));
        }
        let differing = settings.iter().filter(|_| has_named_bounds.get());
        let tasks_by_setting = differing.map(tasks_under).collect::<Result<_, _>>()?;

        if files.is_empty() {
            return Err(Message::new("there is no C file to check"));
        }
        if options.dump == Some(Stage::BooleanProgram) && !options.refines() {
            return Err(
                Message::new("the explicit engine builds no Boolean program").hint("use --engine game")
            );
        }
        let database = options.ci.compile_commands.as_ref().map(|path| CompileCommands::read(path, &files));
        let compile_commands = database.transpose()?.unwrap_or_default();
        Ok(Self { options, files, settings, tasks, tasks_by_setting, compile_commands, loaded: None })
    }

    /// Whether the process ends with the job, so that freeing its last parts would only cost time.
    pub(crate) fn ends_process(&self) -> bool {
        self.loaded.is_none()
    }

    /// The program under one setting of the constants.
    pub(crate) fn input(&self, setting: &Setting) -> Input {
        Input {
            files: self.files.clone(),
            include_dirs: self.options.include_dirs.clone(),
            defines: self.options.defines.iter().cloned().chain(setting.defines()).collect(),
            includes: self.options.includes.clone(),
            flags: self.compile_commands.flags.clone(),
            entry: Entry { function: self.options.entry.clone(), arguments: self.options.arguments.clone() },
        }
    }

    /// What each result is about, in order.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (&Task, &Setting)> {
        let rows = 0..self.tasks.len() * self.settings.len();
        rows.map(|row| self.task_of(row)).zip(self.settings.iter().cycle())
    }

    /// The place among the [`Self::rows`] of the task and the setting with these indices.
    pub(crate) fn row(&self, task: usize, setting: usize) -> usize {
        task * self.settings.len() + setting
    }

    pub(crate) fn task_of(&self, row: usize) -> &Task {
        &self.tasks_under(row % self.settings.len())[row / self.settings.len()]
    }

    /// The tasks, with the bounds that the setting with this index gives them.
    pub(crate) fn tasks_under(&self, setting: usize) -> &[Task] {
        self.tasks_by_setting.get(setting).unwrap_or(&self.tasks)
    }

    /// In a sweep, a note that says to which of its settings a message applies.
    pub(crate) fn note_on(&self, settings: &[usize]) -> Option<String> {
        let first = &self.settings[*settings.first()?];
        (settings.len() < self.settings.len()).then(|| match settings.len() - 1 {
            0 => format!("with {first}"),
            more => format!("with {first}, and {more} more of the settings"),
        })
    }
}

fn read_properties(path: &Path) -> Result<PropertySource, Message> {
    Ok(PropertySource { file: Some(path.display().to_string()), text: read_text(path, MOST_PROPERTIES_MIB)? })
}

/// A file's text, with no byte-order mark, and with `\n` at the end of each line.
pub(crate) fn read_text(path: &Path, most_mib: u64) -> Result<String, Message> {
    let bytes = frontend::read_text(path, most_mib)?;
    Ok(String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

fn unreadable(path: &Path, error: &std::io::Error) -> Message {
    Message::new(format!("cannot read {}: {error}", path.display()))
}
