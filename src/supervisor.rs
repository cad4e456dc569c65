//! Runs the worker on a thread of its own, and keeps the limits from outside it.
//!
//! A SAT query or the parser cannot be interrupted. So the supervisor keeps what the worker has found, and
//! gives that as the result if the worker does not stop when it is asked to.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use games::Interrupt;

use crate::answer::Findings;
use crate::job::Job;
use crate::limits::{Limits, TICK, end_preprocessors};
use crate::message::Message;
use crate::report::Progress;
use crate::worker::{Event, Worker};

/// The parser and the passes after it recurse as deep as the program nests. Only the pages that they touch
/// take memory.
const STACK_BYTES: usize = 1 << 30;

/// How long an interrupted worker has to answer.
const GRACE: Duration = Duration::from_millis(500);

/// How long the worker may look for the causes of warnings, once every result is known.
const EXPLAINING: Duration = Duration::from_secs(2);

/// Reading takes longer than this before the memory of the preprocessors is worth watching.
const SLOW_READING: Duration = Duration::from_millis(200);

/// Does the job, or as much of it as the limits allow. The worker may still be running afterwards.
pub(crate) fn supervise(job: &Job) -> Result<Findings, Message> {
    let mut limits = Limits::new(&job.options)?;
    let interrupt = Interrupt::default();
    let events = spawn(job.clone(), interrupt.clone())?;
    let mut record = Record::new(job);
    loop {
        let mut ended = None;
        match events.recv_timeout(TICK) {
            Ok(Event::Ended(result)) => ended = Some(result),
            Ok(event) => record.note(event),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic!("the worker ended without an answer"),
        }
        record.keep_time();
        if let Some(Ok(())) = ended {
            return Ok(record.findings);
        }
        if let Some(breach) = limits.check(record.reading.is_some_and(|it| it.elapsed() > SLOW_READING)) {
            interrupt.raise();
            record.findings.limit.get_or_insert(breach.limit);
            // A reader has no game in hand, but needs a moment to remove its temporary files.
            let is_idle = record.reading.is_some() || record.row.is_none();
            record.wait_at_most(if is_idle {
                5 * TICK
            } else if breach.is_urgent {
                Duration::ZERO
            } else {
                GRACE
            });
            if is_idle {
                end_preprocessors();
            }
        }
        match ended {
            // Past a limit, an error may be just that of a preprocessor that was killed.
            Some(Err(error)) if record.findings.limit.is_none() => return Err(error),
            None if record.deadline.is_none_or(|deadline| Instant::now() < deadline) => {}
            _ => {
                end_preprocessors();
                return Ok(record.findings);
            }
        }
    }
}

/// What the worker has found, and what it is doing.
struct Record<'a> {
    job: &'a Job,
    progress: Progress<'a>,
    findings: Findings,
    setting: usize,
    /// The row that is being worked on, if one is.
    row: Option<usize>,
    /// Since when the program is being read, if it is.
    reading: Option<Instant>,
    /// Up to when time has been counted.
    counted: Instant,
    /// When to stop waiting for the worker.
    deadline: Option<Instant>,
}

impl<'a> Record<'a> {
    fn new(job: &'a Job) -> Self {
        let (progress, findings, now) = (Progress::new(job), Findings::new(job), Instant::now());
        Self { job, progress, findings, setting: 0, row: None, reading: None, counted: now, deadline: None }
    }

    fn wait_at_most(&mut self, time: Duration) {
        let deadline = Instant::now() + time;
        self.deadline = Some(self.deadline.map_or(deadline, |earlier| earlier.min(deadline)));
    }

    fn keep_time(&mut self) {
        let since = std::mem::replace(&mut self.counted, Instant::now());
        if let Some(answer) = self.row.and_then(|row| self.findings.answers.get_mut(row)) {
            answer.time += self.counted - since;
        }
    }

    fn note(&mut self, event: Event) {
        self.keep_time();
        match event {
            // Reading counts towards the time of the first task.
            Event::Reading(setting) => {
                (self.setting, self.row) = (setting, Some(self.job.row(0, setting)));
                self.reading = Some(Instant::now());
            }
            Event::Warning(message) => {
                let settings = &mut self.findings.warnings.entry(message).or_default().settings;
                settings.push(self.setting);
                settings.dedup();
            }
            Event::Cause { warning, cause } => {
                self.findings.warnings.entry(warning).or_default().causes.push(cause);
            }
            Event::Assumption(message) => _ = self.findings.assumptions.insert(message),
            Event::Dump(text) => self.findings.dump.push_str(&text),
            Event::Started(row) => {
                (self.row, self.reading) = (Some(row), None);
                self.progress.show(self.job.task_of(row), &self.findings.answers[row]);
            }
            Event::Round(row, round) => {
                let answer = &mut self.findings.answers[row];
                answer.rounds.push(round);
                (answer.bounds, answer.size) = (round.bounds, round.size);
                self.progress.show(self.job.task_of(row), answer);
            }
            Event::Answered { row, status, bounds, exact } => {
                let answer = &mut self.findings.answers[row];
                (answer.status, answer.bounds, answer.exact) = (status, bounds, exact);
            }
            Event::Explained(row, explanation) => self.findings.answers[row].explanation = Some(explanation),
            Event::Explaining => {
                self.row = None;
                self.wait_at_most(EXPLAINING);
            }
            Event::Ended(_) => {}
        }
    }
}

fn spawn(job: Job, interrupt: Interrupt) -> Result<Receiver<Event>, Message> {
    let (sender, receiver) = mpsc::channel();
    let work = move || {
        // Sending fails only once the supervisor has stopped waiting.
        let tell = |event| _ = sender.send(event);
        tell(Event::Ended(Worker { job: &job, interrupt: &interrupt, tell: &tell }.run()));
    };
    let thread = thread::Builder::new().name("worker".to_owned()).stack_size(STACK_BYTES).spawn(work);
    thread.map(|_| receiver).map_err(|error| {
        Message::new(format!("cannot start a thread with a stack of {} MiB: {error}", STACK_BYTES >> 20))
            .hint("raise the limit on address space (ulimit -v)")
    })
}
