//! Shares a job among threads.
//!
//! The job is cut into *parts*. They share nothing but the time, so no result depends on the number of threads.

use std::panic;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, MutexGuard, PoisonError};

use diagnostics::Diagnostic;
use indexmap::IndexSet;

use super::schedule::Schedule;
use super::thread::{no_thread, thread};
use super::worker::{Event, TimeSlot, Worker};
use super::{Job, Phase};

/// One group of the tasks, under one setting.
pub(super) struct Part {
    /// Its place in the order in which one thread would do the parts.
    pub(super) number: usize,
    pub(super) setting: usize,
    /// Those that have no final answer yet.
    pub(super) tasks: Vec<usize>,
    /// Whether it writes the exports.
    pub(super) exports: bool,
}

pub(super) struct Pool<'a> {
    pub(super) job: &'a Job,
    /// That of the whole job.
    pub(super) slot: TimeSlot,
    /// Each event goes with the number of its part.
    pub(super) events: Sender<(usize, Event)>,
}

impl Pool<'_> {
    /// Does the job. If several parts fail, the error is that of the earliest.
    pub(super) fn run(&self) -> Result<(), Diagnostic> {
        if self.job.lists_files {
            self.list_files();
        }
        let parts = self.parts()?;
        let threads = self.job.request.parallel_jobs().min(parts.len());
        let schedule = Mutex::new(Schedule::new(parts, threads));
        let results = std::thread::scope(|scope| {
            let others = (1..threads).map(|_| thread().spawn_scoped(scope, || self.work(&schedule)));
            let others =
                others.collect::<Result<Vec<_>, _>>().inspect_err(|_| self.slot.interrupt.raise())?;
            let mut results = vec![self.work(&schedule)];
            results
                .extend(others.into_iter().map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it))));
            std::io::Result::Ok(results)
        });
        let errors = results.map_err(no_thread)?.into_iter().filter_map(Result::err);
        errors.min_by_key(|&(number, _)| number).map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Sending fails only once the supervisor has stopped waiting.
    pub(super) fn tell(&self, part: usize, event: Event) {
        _ = self.events.send((part, event));
    }

    /// Tells the files of all settings. An input that cannot be read gives none, and its error is left to the work
    /// itself, which can explain it.
    fn list_files(&self) {
        let Job { request, backend, sweep, selected, .. } = self.job;
        self.tell(0, Event::Phase(Phase::Reading, selected.first().map(|_| 0)));
        let files = sweep.iter().try_fold(IndexSet::new(), |mut files, setting| {
            files.extend((!self.slot.interrupt.is_raised()).then(|| backend.files(request, setting))??);
            Some(files)
        });
        self.tell(0, Event::Left);
        files.into_iter().for_each(|files| self.tell(0, Event::Files(files.into_iter().collect())));
    }

    fn parts(&self) -> Result<Vec<Part>, Diagnostic> {
        let (groups, mut parts) = (self.job.backend.groups(self.job)?, Vec::new());
        for setting in 0..self.job.sweep.len() {
            for (index, tasks) in groups.iter().enumerate() {
                let exports = index == 0 && !self.job.request.wanted.exports.is_empty();
                parts.push(Part { number: parts.len(), setting, tasks: tasks.clone(), exports });
            }
        }
        Ok(parts)
    }

    /// Takes parts until none is left. After an error the other threads stop, but not before they have read their
    /// inputs, so the error of the earliest part is always found.
    fn work(&self, schedule: &Mutex<Schedule<Part>>) -> Result<(), (usize, Diagnostic)> {
        while !self.slot.interrupt.is_raised() {
            let Some((part, allowance)) = lock(schedule).start(self.slot.time_left()) else { break };
            let (number, setting, is_last) = (part.number, part.setting, lock(schedule).is_empty());
            let rest = Worker::new(self, part, allowance, is_last).run().map_err(|error| {
                self.slot.interrupt.raise();
                (number, error.maybe_note(self.job.sweep.note_on(&[setting])))
            })?;
            lock(schedule).end(rest);
        }
        Ok(())
    }
}

/// A panic ends the whole job, so it does not matter what state it leaves behind.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
