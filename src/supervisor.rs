//! Runs the worker on a thread of its own, and keeps the time limit from outside it.
//!
//! A SAT query or the preprocessor cannot be interrupted. So the supervisor keeps what the worker has found,
//! and gives that as the result if the worker does not stop when it is asked to.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use games::Interrupt;

use crate::answer::Findings;
use crate::job::Job;
use crate::message::Message;
use crate::report::Progress;
use crate::worker::{Event, Worker};

/// The parser and the passes after it recurse as deep as the program nests. Only the pages that they touch
/// take memory.
const STACK_BYTES: usize = 1 << 30;

/// How long an interrupted worker has to answer.
const GRACE: Duration = Duration::from_millis(500);

/// Does the job, or as much of it as the time limit allows. The worker may still be running afterwards.
pub(crate) fn supervise(job: &Job) -> Result<Findings, Message> {
    let start = Instant::now();
    let interrupt = Interrupt::default();
    let events = spawn(job.clone(), interrupt.clone())?;
    let progress = Progress::new(job);
    let mut findings = Findings::new(job);
    let mut limit = job.options.timeout.unwrap_or(Duration::MAX);
    // The first task's time includes reading the program.
    let (mut task, mut task_start) = (0, start);

    loop {
        let event = events.recv_timeout(limit.saturating_sub(start.elapsed()));
        if let Some(answer) = findings.answers.get_mut(task) {
            answer.time = task_start.elapsed();
        }
        match event {
            Ok(Event::Warning(message)) => _ = findings.warnings.insert(message),
            Ok(Event::Assumption(message)) => _ = findings.assumptions.insert(message),
            Ok(Event::Dump(text)) => findings.dump.push_str(&text),
            Ok(Event::Started(index)) => {
                if index != task {
                    (task, task_start) = (index, Instant::now());
                }
                progress.show(&job.tasks[task], &findings.answers[task]);
            }
            Ok(Event::Round(bounds, size)) => {
                let answer = &mut findings.answers[task];
                answer.rounds.push(bounds);
                (answer.bounds, answer.size) = (bounds, size);
                progress.show(&job.tasks[task], answer);
            }
            Ok(Event::Answered { status, bounds, exact }) => {
                let answer = &mut findings.answers[task];
                (answer.status, answer.bounds, answer.exact) = (status, bounds, exact);
            }
            Ok(Event::Ended(result)) => return result.map(|()| findings),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic!("the worker ended without an answer"),
        }
        if start.elapsed() >= limit {
            if interrupt.is_raised() {
                return Ok(findings);
            }
            interrupt.raise();
            limit = start.elapsed() + GRACE;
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
