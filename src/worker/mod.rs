//! The work itself, from text to bounds. It tells the supervisor of each step, and prints nothing.

pub(crate) mod crew;
mod export;
mod model;
mod program;
mod reading;

use std::path::PathBuf;

use abstraction::{OpenChecks, Unfinished};
use games::{Bounds, Interrupt, Round, Status};
use models::explicit::Estimate;

use crate::answer::Engine;
use crate::explanation::Explanation;
use crate::job::{Job, Subject};
use crate::message::Message;
use crew::Part;

/// A step of the work. A row is one of [`Job::rows`].
pub(crate) enum Event {
    /// The start of a part, whose events are about the setting with this index.
    Reading {
        setting: usize,
        /// The first of its tasks.
        task: usize,
    },
    /// Every file that a C program is read from, if [`Job::lists_files`].
    Read(Vec<PathBuf>),
    Warning(Message),
    Assumption(Message),
    Note(Message),
    Dump(String),
    Started(usize),
    /// Another engine takes over a row.
    Changed(usize, Engine),
    Round(usize, Round),
    /// The bounds have come closer since the last round.
    Narrowed(usize, Bounds),
    Open(usize, Option<OpenChecks>),
    /// The bounds with the runs that crash, are killed or hang counted, if they keep a threshold from holding.
    WithUnfinished(usize, Bounds),
    Unfinished(usize, Vec<Unfinished>),
    /// How many states the games of a row are abstractions of.
    Concrete(usize, usize),
    /// What an engine that has no rounds has found so far.
    Progress {
        row: usize,
        bounds: Bounds,
        states: usize,
    },
    Answered {
        row: usize,
        status: Status,
        bounds: Bounds,
        exact: Option<String>,
    },
    Estimated(usize, Estimate),
    /// The name that an export was given, and the files that it comes to.
    Exported(PathBuf, Vec<(PathBuf, String)>),
    Explained(usize, Explanation),
    Predicates(usize, Vec<Message>),
    /// The end of a part.
    Done,
    /// A reason for a warning, which need not have been given before.
    Cause {
        warning: Message,
        cause: String,
    },
    /// The last event.
    Ended(Result<(), Message>),
}

/// Works on a job, whose `subject` is known to be of one kind or not.
pub(crate) struct Worker<'a, S = Subject> {
    job: &'a Job,
    subject: &'a S,
    interrupt: &'a Interrupt,
    tell: &'a (dyn Fn(Event) + Sync),
}

impl<'a> Worker<'a> {
    pub(crate) fn new(job: &'a Job, interrupt: &'a Interrupt, tell: &'a (dyn Fn(Event) + Sync)) -> Self {
        Self { job, subject: &job.subject, interrupt, tell }
    }

    /// Does the whole job on this thread. A [`crew`] shares it among several.
    pub(crate) fn run(&self) -> Result<(), Message> {
        crew::parts(self.job, 1).iter().try_for_each(|part| self.run_part(part))
    }

    fn run_part(&self, part: &Part) -> Result<(), Message> {
        (self.tell)(Event::Reading { setting: part.setting, task: part.tasks.start });
        match self.subject {
            Subject::Program(program) => self.on(program).run_part(part),
            Subject::Model(model) => self.on(model).run_part(part),
        }
    }

    fn on<S>(&self, subject: &'a S) -> Worker<'a, S> {
        Worker { job: self.job, subject, interrupt: self.interrupt, tell: self.tell }
    }
}

impl<S> Worker<'_, S> {
    /// Disposes of what is slow to free, near the end of the job.
    fn abandon<T>(&self, garbage: T) {
        if self.job.ends_process() {
            std::mem::forget(garbage);
        }
    }
}
