//! What one call of `qprover` is to do.

mod goal;
mod model;
mod program;
mod task;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::constants::{self, Setting};
use crate::message::{Document, Message};
use crate::options::{FileKind, Options};
pub(crate) use goal::Goal;
pub(crate) use model::Model;
pub(crate) use program::{Loaded, Program};
pub(crate) use task::Task;

/// The most properties, times settings of the constants.
const MOST_RESULTS: usize = 10_000;
const MOST_PROPERTIES_MIB: u64 = 1;

/// A program or a model, and the properties to check in it.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) options: Options,
    pub(crate) subject: Subject,
    /// At least one.
    pub(crate) settings: Vec<Setting>,
    /// Those of the properties files, and then those of `--prop`. There may be none to dump or export.
    pub(crate) tasks: Vec<Task>,
    /// Whether the headers of a C program are to be found first, which takes a further reading of it.
    pub(crate) lists_files: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Program(Program),
    Model(Model),
}

impl Job {
    pub(crate) fn new(options: Options) -> Result<Self, Message> {
        let job = Self::gather(options)?;
        job.check_exports()?;
        let exports = job.options.exchange.outputs().next().is_some();
        if job.tasks.is_empty() && !job.options.dumps_cfg() && !exports {
            let example = match &job.subject {
                Subject::Program(_) => "Pmax fail",
                Subject::Model(model) if model.has_processes() => "Pmax=? [ F \"Done\" ]",
                Subject::Model(_) => "Pmax=? [ F x=1 ]",
            };
            return Err(Message::new("there is no property to check")
                .hint(format!("give one as in --prop '{example}', or in a properties file")));
        }
        Ok(job)
    }

    /// Like [`Self::new`], but there need be no property.
    pub(crate) fn gather(options: Options) -> Result<Self, Message> {
        let (mut programs, mut models, mut properties) = (Vec::new(), Vec::new(), Vec::new());
        for path in &options.files {
            match FileKind::of(path) {
                Some(FileKind::Program) => programs.push(path.clone()),
                Some(FileKind::Model(notation)) => models.push((path, notation)),
                Some(FileKind::Properties) => properties.push(read_document(path, MOST_PROPERTIES_MIB)?),
                None => {
                    return Err(Message::new(format!("{}: unknown kind of file", path.display()))
                        .hint(FileKind::HINT));
                }
            }
        }
        properties.extend(options.properties.iter().map(|text| Document { file: None, text: text.clone() }));
        let properties: Vec<_> = properties.into_iter().map(Arc::new).collect();
        let settings = constants::settings(&options.constants, options.defined_names())?;
        let (tasks, subject) = match (&programs[..], &models[..]) {
            ([], []) => return Err(Message::new("there is no C file to check, and no model")),
            (_, []) => {
                let program = Program::new(programs, &properties, &options, &settings)?;
                (program.goals[0].iter().map(|goal| goal.task.clone()).collect(), Subject::Program(program))
            }
            ([], &[(file, notation)]) => {
                let model = Model::new(file, notation, properties, &options)?;
                (model.tasks(), Subject::Model(model))
            }
            (_, [.., (last, _)]) => {
                return Err(Message::new(format!(
                    "{} is a model, which is checked on its own",
                    last.display()
                ))
                .hint("give one model, or else the C files of one program"));
            }
        };
        check_size(tasks.len(), &settings)?;
        Ok(Self { options, subject, settings, tasks, lists_files: false })
    }

    fn check_exports(&self) -> Result<(), Message> {
        let exchange = &self.options.exchange;
        let Some((flag, _)) = exchange.outputs().next() else { return Ok(()) };
        let has_processes = matches!(&self.subject, Subject::Model(model) if model.has_processes());
        if !has_processes && exchange.export.iter().any(|export| export.format.is_source()) {
            Err(Message::new("--export writes the PRISM language just for a .pi or .spa file")
                .hint("export the states instead, as in `--export model.drn`"))
        } else if self.settings.len() > 1 {
            Err(Message::new(format!("{flag} writes one model, so it cannot go with a sweep")))
        } else if self.tasks.len() != 1 && self.program().is_some() {
            Err(Message::new("--export needs just one property, to which the program's MDP is sliced"))
        } else if self.tasks.len() != 1 && exchange.export_strategy.is_some() {
            Err(Message::new("--export-strategy needs just one property"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        if let Subject::Program(program) = &self.subject { Some(program) } else { None }
    }

    /// Whether the process ends with the job, so that freeing its last parts would only cost time.
    pub(crate) fn ends_process(&self) -> bool {
        self.program().is_none_or(|program| program.loaded.is_none())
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

    /// With the bound that the row's setting gives it.
    pub(crate) fn task_of(&self, row: usize) -> &Task {
        let (task, setting) = (row / self.settings.len(), row % self.settings.len());
        self.program().map_or(&self.tasks[task], |program| &program.goals_under(setting)[task].task)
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

fn check_size(tasks: usize, settings: &[Setting]) -> Result<(), Message> {
    let results = tasks * settings.len();
    if results > MOST_RESULTS {
        return Err(Message::new(format!(
            "this asks for {results} results, and a run gives at most {MOST_RESULTS}"
        ))
        .hint("share the properties or the sweep out among several runs"));
    }
    Ok(())
}

fn read_document(path: &Path, most_mib: u64) -> Result<Document, Message> {
    Ok(Document { file: Some(path.display().to_string()), text: read_text(path, most_mib)? })
}

thread_local! {
    /// The files that [`read_text`] has been asked for, while [`recording_reads`] is at work.
    static READS: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
}

/// Does `work`, and tells which files it has read. Many are named by no flag, such as those beside a `.tra` and the
/// response files of a compilation database.
pub(crate) fn recording_reads<T>(work: impl FnOnce() -> T) -> (T, Vec<PathBuf>) {
    READS.set(Some(Vec::new()));
    (work(), READS.take().unwrap_or_default())
}

/// A file's text, with no byte-order mark, and with `\n` at the end of each line.
pub(crate) fn read_text(path: &Path, most_mib: u64) -> Result<String, Message> {
    READS.with_borrow_mut(|log| log.as_mut().map(|log| log.push(path.to_owned())));
    let bytes = frontend::read_text(path, most_mib)?;
    Ok(String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}
