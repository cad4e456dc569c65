//! What a backend sees while it checks one part: its tasks, its time, and the way to report what it finds.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use diagnostics::Diagnostic;
use games::{Bounds, Interrupt, Round, Status};

use super::pool::{Part, Pool, lock};
use super::schedule::Schedule;
use super::{Job, Phase};
use crate::outcome::{Answer, Remark};
use crate::request::{Engine, Request, Setting};

/// What a worker tells the supervisor. A bare `usize` is a row.
pub(super) enum Event {
    /// A phase starts, and its time counts towards this row.
    Phase(Phase, Option<usize>),
    Change(usize, Box<dyn FnOnce(&mut Answer) + Send>),
    /// An engine that has no rounds has so many states, and perhaps bounds.
    Progress(usize, usize, Option<Bounds>),
    /// What is known apart from the engine. It counts if that is interrupted.
    Enclosed(usize, Status, Bounds),
    /// The worker may wait until the sender is dropped.
    Round(usize, Round, Sender<()>),
    /// An attempt has run out of time, so that another may follow.
    Postponed(usize),
    Finished(usize),
    /// A remark on the setting with this index.
    Remark(usize, Remark),
    /// The path of an export, and the files that make it up.
    Exported(PathBuf, Vec<(PathBuf, String)>),
    Files(Vec<PathBuf>),
    /// The interrupt is to be raised at this time, or when the whole job is stopped.
    Alarm(Instant, Interrupt),
    /// The worker has left its part.
    Left,
}

/// A span of time, with the interrupt that is raised at its end.
#[derive(Clone)]
pub(super) struct TimeSlot {
    pub(super) interrupt: Interrupt,
    pub(super) end: Option<Instant>,
}

impl TimeSlot {
    pub(super) fn time_left(&self) -> Option<Duration> {
        self.end.map(|end| end.saturating_duration_since(Instant::now()))
    }
}

pub(crate) struct Worker<'a> {
    pub(super) job: &'a Job,
    pub(super) request: &'a Request,
    pub(super) part: Part,
    pool: &'a Pool<'a>,
    allowance: Option<Duration>,
    slot: OnceLock<TimeSlot>,
    /// The tasks that have no final answer yet.
    pending: Mutex<BTreeSet<usize>>,
    /// Whether no other part is waiting.
    is_last: bool,
}

/// One attempt at one task.
pub(super) struct Attempt<'a> {
    pub(super) task: usize,
    pub(super) interrupt: &'a Interrupt,
    worker: &'a Worker<'a>,
    row: usize,
}

impl<'a> Worker<'a> {
    pub(super) fn new(pool: &'a Pool, part: Part, allowance: Option<Duration>, is_last: bool) -> Self {
        let (job, pending) = (pool.job, Mutex::new(part.tasks.iter().copied().collect()));
        Self { job, request: &job.request, part, pool, allowance, slot: OnceLock::new(), pending, is_last }
    }

    /// Checks the part. If time runs out, it gives what remains.
    pub(super) fn run(self) -> Result<Option<Part>, Diagnostic> {
        self.phase(Phase::Reading);
        let result = self.job.backend.check(&self);
        self.tell(Event::Left);
        let tasks: Vec<_> = lock(&self.pending).iter().copied().collect();
        let is_cut_short = self.interrupt().is_raised() && (self.part.tasks.is_empty() || !tasks.is_empty());
        result.map(|()| is_cut_short.then_some(Part { tasks, ..self.part }))
    }

    pub(super) fn setting(&self) -> &'a Setting {
        &self.job.sweep[self.part.setting]
    }

    /// Stops the work that the part's tasks share. The part's time starts at the first call of this, since nothing is
    /// gained by counting the steps before it, which cannot be interrupted.
    pub(super) fn interrupt(&self) -> &Interrupt {
        &self.slot().interrupt
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.slot().time_left()
    }

    fn slot(&self) -> &TimeSlot {
        self.slot.get_or_init(|| self.within(&self.pool.slot, self.allowance))
    }

    fn within(&self, outer: &TimeSlot, allowance: Option<Duration>) -> TimeSlot {
        let end = allowance.and_then(|allowance| Instant::now().checked_add(allowance));
        let Some(end) = end.filter(|&end| Some(end) < outer.end) else { return outer.clone() };
        let interrupt = Interrupt::default();
        self.tell(Event::Alarm(end, interrupt.clone()));
        TimeSlot { interrupt, end: Some(end) }
    }

    /// Shares the part's time among these `tasks`. One whose attempt is interrupted is attempted again, while time is
    /// left.
    pub(super) fn attempt_each<E>(
        &self,
        tasks: &[usize],
        mut attempt: impl FnMut(&Attempt) -> Result<(), E>,
    ) -> Result<(), E> {
        let (slot, mut schedule) = (self.slot(), Schedule::new(tasks.iter().copied(), 1));
        while let Some((task, allowance)) =
            schedule.start(slot.time_left()).filter(|_| !slot.interrupt.is_raised())
        {
            let (row, interrupt) = (self.row(task), &self.within(slot, allowance).interrupt);
            attempt(&Attempt { task, interrupt, worker: self, row })?;
            if interrupt.is_raised() {
                self.tell(Event::Postponed(row));
                schedule.end(Some(task));
            } else {
                self.tell(Event::Finished(row));
                lock(&self.pending).remove(&task);
                schedule.end(None);
            }
        }
        Ok(())
    }

    /// Another engine takes these tasks over, even if an attempt at them has ended.
    pub(super) fn hand_over(&self, tasks: &[usize], engine: Engine) {
        lock(&self.pending).extend(tasks);
        for &task in tasks {
            self.tell(Event::Change(self.row(task), Box::new(move |answer| answer.engine = Some(engine))));
        }
    }

    /// Gives the tasks the warning for a search that is cut off before it has got any further.
    pub(super) fn reach(&self, tasks: &[usize], warning: &Diagnostic) {
        for &task in tasks {
            let warning = warning.clone();
            self.tell(Event::Change(self.row(task), Box::new(move |answer| answer.reached = Some(warning))));
        }
    }

    /// Starts a phase that the tasks share. Its time counts towards the first of them.
    pub(super) fn phase(&self, phase: Phase) {
        self.tell(Event::Phase(phase, self.first_row()));
    }

    /// Tells how many states have been found for the tasks to share.
    pub(super) fn progress(&self, states: usize) {
        self.first_row().into_iter().for_each(|row| self.tell(Event::Progress(row, states, None)));
    }

    /// Whether the `task` has no final answer yet.
    pub(super) fn is_pending(&self, task: usize) -> bool {
        lock(&self.pending).contains(&task)
    }

    /// Tells what is known of the `task` apart from its engine.
    pub(super) fn enclose(&self, task: usize, status: Status, bounds: Bounds) {
        self.tell(Event::Enclosed(self.row(task), status, bounds));
    }

    /// Makes remarks that are about no one task.
    pub(super) fn remark<T>(&self, kind: fn(T) -> Remark, remarks: impl IntoIterator<Item = T>) {
        remarks.into_iter().for_each(|remark| self.tell(Event::Remark(self.part.setting, kind(remark))));
    }

    /// Drops what the part no longer needs. Freeing can take seconds, so it is skipped if the process is about to end.
    pub(super) fn dispose<T>(&self, garbage: T) {
        self.dispose_unless_final(garbage, !self.interrupt().is_raised());
    }

    fn dispose_unless_final<T>(&self, garbage: T, ends_part: bool) {
        if self.request.owns_process && (self.pool.slot.interrupt.is_raised() || self.is_last && ends_part) {
            std::mem::forget(garbage);
        }
    }

    pub(super) fn tell(&self, event: Event) {
        self.pool.tell(self.part.number, event);
    }

    fn row(&self, task: usize) -> usize {
        self.job.position(task) * self.job.sweep.len() + self.part.setting
    }

    fn first_row(&self) -> Option<usize> {
        lock(&self.pending).first().map(|&task| self.row(task))
    }
}

impl Attempt<'_> {
    pub(super) fn phase(&self, phase: Phase) {
        self.worker.tell(Event::Phase(phase, Some(self.row)));
    }

    /// Has the supervisor make a change to the task's answer.
    pub(super) fn update(&self, change: impl FnOnce(&mut Answer) + Send + 'static) {
        self.worker.tell(Event::Change(self.row, Box::new(change)));
    }

    pub(super) fn round(&self, round: Round) {
        let (sender, seen) = mpsc::channel();
        self.worker.tell(Event::Round(self.row, round, sender));
        if !self.worker.request.owns_process {
            _ = seen.recv();
        }
    }

    /// Tells how far an engine has come that has no rounds.
    pub(super) fn progress(&self, states: usize, bounds: Option<Bounds>) {
        self.worker.tell(Event::Progress(self.row, states, bounds));
    }

    pub(super) fn answer(&self, status: Status, bounds: Bounds, exact: Option<String>) {
        self.update(move |answer| (answer.status, answer.bounds, answer.exact) = (status, bounds, exact));
    }

    pub(super) fn remark<T>(&self, kind: impl Fn(T) -> Remark, remarks: impl IntoIterator<Item = T>) {
        for remark in remarks.into_iter().map(kind) {
            self.update(move |answer| answer.remarks.push(remark));
        }
    }

    /// As [`Worker::dispose`], for what just this attempt has needed.
    pub(super) fn dispose<T>(&self, garbage: T) {
        let ends_part = lock(&self.worker.pending).len() == 1 && !self.interrupt.is_raised();
        self.worker.dispose_unless_final(garbage, ends_part);
    }
}
