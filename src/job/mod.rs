//! What one call of `qprover` is to do.

mod compile_commands;
mod task;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use frontend::{Entry, Input, Sources};

use crate::constants::{self, Setting};
use crate::message::{Message, PropertySource};
use crate::options::{Options, Stage};
use compile_commands::CompileCommands;
pub(crate) use task::Task;

/// A program, and the properties to check in it.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) options: Options,
    files: Vec<PathBuf>,
    /// At least one.
    pub(crate) settings: Vec<Setting>,
    /// Those of the properties files, and then those of `--prop`. None only with `--dump cfg`.
    pub(crate) tasks: Vec<Task>,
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

        let mut tasks = Vec::new();
        for source in sources {
            tasks.extend(Task::all_of(&Arc::new(source), &options)?);
        }

        if files.is_empty() {
            return Err(Message::new("there is no C file to check"));
        }
        if options.dump == Some(Stage::BooleanProgram) && !options.refines() {
            return Err(
                Message::new("the explicit engine builds no Boolean program").hint("use --engine game")
            );
        }
        let settings = constants::settings(&options.constants, options.defined_names())?;
        let database = options.ci.compile_commands.as_ref().map(|path| CompileCommands::read(path, &files));
        let compile_commands = database.transpose()?.unwrap_or_default();
        Ok(Self { options, files, settings, tasks, compile_commands, loaded: None })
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
        self.tasks.iter().flat_map(|task| self.settings.iter().map(move |setting| (task, setting)))
    }

    /// The place among the [`Self::rows`] of the task and the setting with these indices.
    pub(crate) fn row(&self, task: usize, setting: usize) -> usize {
        task * self.settings.len() + setting
    }

    pub(crate) fn task_of(&self, row: usize) -> &Task {
        &self.tasks[row / self.settings.len()]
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
    Ok(PropertySource { file: Some(path.display().to_string()), text: read_text(path)? })
}

/// A file's text, with no byte-order mark, and with `\n` at the end of each line.
fn read_text(path: &Path) -> Result<String, Message> {
    let bytes = std::fs::read(path).map_err(|error| unreadable(path, &error))?;
    if bytes.contains(&0) {
        let text = format!("{} is in UTF-16, or is not text", path.display());
        return Err(Message::new(text).hint("save it as UTF-8"));
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn unreadable(path: &Path, error: &std::io::Error) -> Message {
    Message::new(format!("cannot read {}: {error}", path.display()))
}
