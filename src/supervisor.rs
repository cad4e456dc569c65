//! Runs the worker on threads of its own, and keeps the limits from outside them.
//!
//! A SAT query or the parser cannot be interrupted. So the supervisor keeps what the worker has found, and
//! gives that as the result if the worker does not stop when it is asked to.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use games::Interrupt;

use crate::answer::Findings;
use crate::job::Job;
use crate::limits::{Limits, TICK, end_preprocessors};
use crate::message::Message;
use crate::report::Progress;
use crate::unfinished::open_checks;
use crate::worker::{Event, crew};

/// How long an interrupted worker has to answer.
const GRACE: Duration = Duration::from_millis(500);

/// Reading takes longer than this before the memory of the preprocessors is worth watching.
const SLOW_READING: Duration = Duration::from_millis(200);

/// Does the job, or as much of it as the limits allow. The worker may still be running afterwards.
///
/// If [`Job::lists_files`], `on_read` gets the files of a C program, and may refuse the job.
pub(crate) fn supervise(
    job: &Job,
    limits: &mut Limits,
    mut on_read: impl FnMut(&[PathBuf]) -> Result<(), Message>,
) -> Result<Findings, Message> {
    let interrupt = Interrupt::default();
    let (sender, events) = mpsc::channel();
    // Sending fails only once the supervisor has stopped waiting.
    crew::start(job.clone(), interrupt.clone(), move |part, event| _ = sender.send((part, event)))?;
    let mut record = Record::new(job);
    loop {
        let mut ended = None;
        match events.recv_timeout(TICK) {
            Ok((_, Event::Ended(result))) => ended = Some(result),
            Ok((_, Event::Read(files))) => on_read(&files).inspect_err(|_| {
                interrupt.raise();
                end_preprocessors();
            })?,
            Ok((part, event)) => record.note(part, event),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic!("the worker ended without an answer"),
        }
        record.keep_time();
        if let Some(Ok(())) = ended {
            return Ok(record.finish());
        }
        let reading = record.active.values().filter_map(|activity| activity.reading).min();
        if let Some(breach) = limits.check(reading.is_some_and(|it| it.elapsed() > SLOW_READING)) {
            interrupt.raise();
            record.findings.limit.get_or_insert(breach.limit);
            // A reader has no game in hand, but needs a moment to remove its temporary files.
            let is_solving = record.active.values().any(|activity| activity.reading.is_none());
            let is_idle = reading.is_some() || !is_solving;
            record.wait_at_most(if is_solving && !breach.is_urgent {
                GRACE
            } else if is_idle {
                5 * TICK
            } else {
                Duration::ZERO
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
                return Ok(record.finish());
            }
        }
    }
}

/// What the worker has found, and what it is doing.
struct Record<'a> {
    job: &'a Job,
    progress: Progress<'a>,
    findings: Findings,
    /// The parts that are under way, by their numbers.
    active: BTreeMap<usize, Activity>,
    /// The events whose order shows in the output, each with the number of its part.
    remarks: Vec<(usize, Event)>,
    /// Up to when time has been counted.
    counted: Instant,
    /// When to stop waiting for the worker.
    deadline: Option<Instant>,
}

struct Activity {
    /// The row whose time is running.
    row: usize,
    /// Since when the program is being read, if it is.
    reading: Option<Instant>,
}

impl<'a> Record<'a> {
    fn new(job: &'a Job) -> Self {
        let (progress, findings, now) = (Progress::new(job), Findings::new(job), Instant::now());
        let (active, remarks) = Default::default();
        Self { job, progress, findings, active, remarks, counted: now, deadline: None }
    }

    fn wait_at_most(&mut self, time: Duration) {
        let deadline = Instant::now() + time;
        self.deadline = Some(self.deadline.map_or(deadline, |earlier| earlier.min(deadline)));
    }

    fn keep_time(&mut self) {
        let since = std::mem::replace(&mut self.counted, Instant::now());
        for activity in self.active.values() {
            if let Some(answer) = self.findings.answers.get_mut(activity.row) {
                answer.time += self.counted - since;
            }
        }
    }

    fn note(&mut self, part: usize, event: Event) {
        self.keep_time();
        match event {
            // Reading counts towards the time of the first task.
            Event::Reading { setting, task } => {
                let row = self.job.row(task, setting);
                self.active.insert(part, Activity { row, reading: Some(Instant::now()) });
                self.remarks.push((part, event));
            }
            Event::Started(row) => {
                self.active.insert(part, Activity { row, reading: None });
                self.progress.show(self.job.task_of(row), &self.findings.answers[row]);
            }
            Event::Changed(row, engine) => self.findings.answers[row].engine = engine,
            Event::Concrete(row, states) => self.findings.answers[row].concrete_states = Some(states),
            Event::Round(row, round) => {
                let answer = &mut self.findings.answers[row];
                answer.rounds.push(round);
                (answer.bounds, answer.size) = (round.bounds, round.size);
                self.progress.show(self.job.task_of(row), answer);
            }
            Event::Narrowed(row, bounds) => self.findings.answers[row].bounds = bounds,
            Event::Open(row, open) => self.findings.answers[row].open = open,
            Event::WithUnfinished(row, bounds) => self.findings.answers[row].with_unfinished = Some(bounds),
            Event::Unfinished(row, runs) => self.findings.answers[row].unfinished = runs,
            Event::Progress { row, bounds, states } => {
                let answer = &mut self.findings.answers[row];
                (answer.bounds, answer.size.states) = (bounds, states);
                self.progress.show(self.job.task_of(row), answer);
            }
            Event::Answered { row, status, bounds, exact } => {
                let answer = &mut self.findings.answers[row];
                (answer.status, answer.bounds, answer.exact) = (status, bounds, exact);
                self.progress.advance();
            }
            Event::Estimated(row, estimate) => {
                self.findings.answers[row].estimate = Some(estimate);
                self.progress.advance();
            }
            Event::Exported(name, files) => _ = self.findings.exports.insert(name, files),
            Event::Explained(row, explanation) => self.findings.answers[row].explanation = Some(explanation),
            Event::Predicates(row, predicates) => self.findings.answers[row].predicates = predicates,
            Event::Done => _ = self.active.remove(&part),

            remark => self.remarks.push((part, remark)),
        }
    }

    /// The findings, with the remarks in the order in which one thread would have made them.
    fn finish(self) -> Findings {
        let Self { mut findings, mut remarks, .. } = self;
        remarks.sort_by_key(|&(part, _)| part);
        let mut current = 0;
        for (_, remark) in remarks {
            match remark {
                Event::Reading { setting, .. } => current = setting,
                Event::Warning(message) => _ = findings.warn(message, current),
                Event::Cause { warning, cause } => {
                    _ = findings.warn(warning, current).causes.insert((current, cause))
                }
                Event::Assumption(message) => _ = findings.assumptions.insert(message),
                Event::Note(message) => findings.notes.push(message.note(self.job.note_on(&[current]))),
                Event::Dump(text) => findings.dump.push_str(&text),
                _ => {}
            }
        }
        for row in 0..findings.answers.len() {
            for warning in findings.answers[row].open.iter().flat_map(open_checks).collect::<Vec<_>>() {
                findings.warn(warning, row % self.job.settings.len());
            }
        }
        findings
    }
}
