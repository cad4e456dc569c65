//! From a request to findings. Nothing here prints.
//!
//! A [`Job`] is a request whose files and properties have been read. [`run`] hands its parts to a `pool` of workers,
//! which share the time by a `schedule`. Each `worker` has the [`Backend`] check one part, and reports every step to
//! the `supervisor`. That keeps the `record` of what is known, and enforces the `limits`.

mod export;
mod job;
mod limits;
mod model;
mod pool;
mod program;
mod record;
mod schedule;
mod supervisor;
mod thread;
mod worker;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use diagnostics::{Diagnostic, Document};

use crate::outcome::{Answer, Task};
use crate::request::{FileKind, Request, Setting, Sweep};
pub(crate) use job::Job;
pub use limits::HugePages;
pub(crate) use limits::{Limits, end_preprocessors, return_freed_tables};
pub(crate) use supervisor::run;
use worker::Worker;

/// A kind of thing that has properties: a C program, a system of them, or a model. It holds no property, so it can serve many jobs.
pub(crate) trait Backend: Send + Sync {
    /// Parses the input under `setting` now, so that its errors show, and keeps what later jobs can use.
    fn load(&mut self, request: &Request, setting: &Setting) -> Result<(), Diagnostic>;

    /// Refuses a request that is not for this kind, and reads its properties: any that the input itself holds, and
    /// then those of the `documents`. If their bounds depend on the constants, there is a list for each setting.
    /// Otherwise there is one list.
    fn tasks(
        &self,
        request: &Request,
        documents: &[Arc<Document>],
        sweep: &Sweep,
    ) -> Result<Vec<Vec<Task>>, Diagnostic>;

    /// A property that a newcomer might start with.
    fn example_property(&self) -> &'static str;

    /// The job's selected tasks, in groups that are checked together. The first group writes the exports, and may be empty.
    fn groups(&self, job: &Job) -> Result<Vec<Vec<usize>>, Diagnostic>;

    /// The files that checking will read under `setting`, such as headers. None if the input has an error.
    fn files(&self, request: &Request, setting: &Setting) -> Option<Vec<PathBuf>>;

    /// Checks one group under one setting, and tells the `worker` what it finds.
    fn check(&self, worker: &Worker) -> Result<(), Diagnostic>;
}

/// Whoever waits for the findings. Its methods are called on the thread that has called [`run`].
pub(crate) trait Caller {
    /// Whether to stop now, with the bounds reached.
    fn wants_stop(&mut self) -> bool;

    /// Whether the work may have failed just because a Ctrl-C has reached the preprocessors too.
    fn is_interrupted(&mut self) -> bool {
        false
    }

    /// Gets the [files of the backend](Backend::files) before the work starts, if [`Job::lists_files`]. It may refuse
    /// the job.
    fn on_files(&mut self, _: &[PathBuf]) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// A phase has started, or an answer has come further. There is no answer in a job that has no property.
    fn on_progress(&mut self, _: Phase, _: Option<&Answer>) {}

    /// An answer has a further round. Unless the request owns the process, its worker waits for this to return.
    fn on_round(&mut self, _: &Answer) {}

    /// An answer is final.
    fn on_result(&mut self) {}
}

/// What a worker is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Reading,
    Lowering,
    Reducing,
    CheckingSafety,
    Refining,
    Explaining,
    /// The states of a model.
    Building,
    Solving,
    Simulating,
}

impl fmt::Display for Phase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Reading => "reading",
            Self::Lowering => "lowering",
            Self::Reducing => "reducing",
            Self::CheckingSafety => "checking for undefined behaviour",
            Self::Refining => "refining",
            Self::Explaining => "explaining",
            Self::Building => "building",
            Self::Solving => "solving",
            Self::Simulating => "simulating",
        })
    }
}

/// The backend for the request's files.
pub(crate) fn open(request: &Request) -> Result<Box<dyn Backend>, Diagnostic> {
    let (mut programs, mut models) = (Vec::new(), Vec::new());
    for path in &request.files {
        match FileKind::of(path) {
            Some(FileKind::Program) => programs.push(path.clone()),
            Some(FileKind::System) if request.subject_files().count() == 1 => {
                return Ok(Box::new(program::Program::open_system(path, request)?));
            }
            Some(FileKind::System) => {
                let error =
                    Diagnostic::plain(format!("{} is a system, which is checked on its own", path.display()));
                return Err(error.hint("name the C files under `sources` in it"));
            }
            Some(FileKind::Model(notation)) => models.push((path, notation)),
            Some(FileKind::Properties) => {}
            None => {
                let error = Diagnostic::plain(format!("{}: unknown kind of file", path.display()));
                return Err(error.hint(FileKind::HINT));
            }
        }
    }
    match (&programs[..], &models[..]) {
        _ if request.wanted.capture => {
            Err(Diagnostic::plain("--pcap is for a system, which a .toml file describes"))
        }
        ([], []) => Err(Diagnostic::plain("there is no C file to check, and no model")),
        (_, []) => Ok(Box::new(program::Program::open(programs, request)?)),
        ([], &[(file, notation)]) => Ok(Box::new(model::Model::open(file, notation)?)),
        (_, [.., (last, _)]) => {
            let error =
                Diagnostic::plain(format!("{} is a model, which is checked on its own", last.display()));
            Err(error.hint("give one model, or else the C files of one program"))
        }
    }
}
