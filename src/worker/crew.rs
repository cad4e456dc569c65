//! Shares a job among the threads that `--jobs` asks for.
//!
//! The job is cut into *parts*, numbered in the order in which one thread would do them. Each event comes with
//! the number of its part, so that the supervisor can restore that order. Parts share nothing but the
//! interrupt, so no result depends on the number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use games::Interrupt;

use super::{Event, Worker};
use crate::job::{Job, Subject};
use crate::message::Message;
use crate::thread::{no_thread, thread};

/// The number for the events of no part. It sorts after all others.
const LAST_PART: usize = usize::MAX;

/// Some of the tasks, under one setting.
pub(super) struct Part {
    pub(super) setting: usize,
    pub(super) tasks: Range<usize>,
    /// Whether it writes what is exported.
    pub(super) exports: bool,
}

struct Crew<'a> {
    job: &'a Job,
    interrupt: &'a Interrupt,
    tell: &'a (dyn Fn(usize, Event) + Sync),
    parts: Vec<Part>,
    taken: AtomicUsize,
}

/// Starts the work. `tell` gets each event with the number of its part, and [`Event::Ended`] at the end.
pub(crate) fn start(
    job: Job,
    interrupt: Interrupt,
    tell: impl Fn(usize, Event) + Send + Sync + 'static,
) -> Result<(), Message> {
    let work = move || {
        let threads = job.options.experiment.threads();
        let (parts, taken) = (parts(&job, threads), AtomicUsize::new(0));
        let crew = Crew { job: &job, interrupt: &interrupt, tell: &tell, parts, taken };
        tell(LAST_PART, Event::Ended(crew.run(threads)));
    };
    thread().spawn(work).map(drop).map_err(no_thread)
}

/// Each part reads the program, so a setting is split only if a thread would otherwise have nothing to do.
/// The tasks of a model that share their states are never split.
pub(super) fn parts(job: &Job, threads: usize) -> Vec<Part> {
    let (settings, tasks) = (job.settings.len(), job.tasks.len());
    let exports = job.options.exchange.outputs().next().is_some();
    let groups = match &job.subject {
        Subject::Model(model) => model.groups().into_iter().filter(|it| exports || !it.is_empty()).collect(),
        Subject::Program(_) if settings < threads && tasks > 0 => (0..tasks).map(|it| it..it + 1).collect(),
        Subject::Program(_) => Vec::from([Range { start: 0, end: tasks }]),
    };
    let of = |setting| {
        (0..).zip(&groups).map(move |(index, tasks)| Part {
            setting,
            tasks: tasks.clone(),
            exports: exports && index == 0,
        })
    };
    (0..settings).flat_map(of).collect()
}

impl Crew<'_> {
    fn run(&self, threads: usize) -> Result<(), Message> {
        let tell = |event| (self.tell)(LAST_PART, event);
        let worker = Worker::new(self.job, self.interrupt, &tell);
        worker.list_files();
        let shares = std::thread::scope(|scope| {
            let others =
                (1..threads.min(self.parts.len())).map(|_| thread().spawn_scoped(scope, || self.work()));
            let others = others.collect::<Result<Vec<_>, _>>().inspect_err(|_| self.interrupt.raise())?;
            let mut shares = vec![self.work()];
            shares.extend(others.into_iter().map(|other| other.join().expect("no worker panics")));
            std::io::Result::Ok(shares)
        });
        let shares = shares.map_err(no_thread)?;
        shares
            .into_iter()
            .filter_map(Result::err)
            .min_by_key(|it| it.0)
            .map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Takes parts until none is left. After an error the other threads stop, but not before they have read
    /// their programs, so the error of the earliest part is always found.
    fn work(&self) -> Result<(), (usize, Message)> {
        while !self.interrupt.is_raised() {
            let number = self.taken.fetch_add(1, Ordering::Relaxed);
            let Some(part) = self.parts.get(number) else { break };
            let tell = |event| (self.tell)(number, event);
            let result = Worker::new(self.job, self.interrupt, &tell).run_part(part);
            tell(Event::Done);
            if let Err(error) = result {
                self.interrupt.raise();
                return Err((number, error.note(self.job.note_on(&[part.setting]))));
            }
        }
        Ok(())
    }
}
