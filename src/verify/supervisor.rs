//! Runs the workers on threads of their own, and enforces the limits from outside them.
//!
//! A SAT query or the parser cannot be interrupted. So the supervisor keeps a record of what the workers have found.
//! If the request owns the process, that record is the result even where a worker does not stop when it is asked to.

use std::collections::BTreeMap;
use std::panic;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use diagnostics::Diagnostic;
use games::Interrupt;

use super::limits::{Breach, Limits, TICK, end_preprocessors};
use super::pool::Pool;
use super::record::Record;
use super::thread::{no_thread, thread};
use super::worker::{Event, TimeSlot};
use super::{Caller, Job, Phase};
use crate::outcome::{Findings, Limit};

/// How long an interrupted worker has to solve the game in hand.
const GRACE: Duration = Duration::from_millis(500);

/// How long a worker whose preprocessor has been killed has to remove its temporary files.
const CLEAN_UP: Duration = Duration::from_millis(100);

/// Watching the memory of the preprocessors is costly, so it starts once reading has taken this long.
const SLOW_READING: Duration = Duration::from_millis(200);

/// Does the job, or as much of it as the limits allow. A panic of a worker passes to the caller.
pub(crate) fn run(job: Job, limits: &mut Limits, caller: &mut dyn Caller) -> Result<Findings, Diagnostic> {
    let (owns_process, mut record) = (job.request.owns_process, Record::new(job.blank_findings()));
    let (stop, (sender, events)) = (Interrupt::default(), mpsc::channel());
    let slot = TimeSlot { interrupt: stop.clone(), end: limits.end };
    let pool = thread().spawn(move || Pool { job: &job, slot, events: sender }.run()).map_err(no_thread)?;
    let mut alarms = BTreeMap::<Instant, Vec<Interrupt>>::new();
    // When to stop waiting for the workers.
    let mut deadline: Option<Instant> = None;
    while deadline.is_none_or(|deadline| Instant::now() < deadline) {
        // The worker of a round goes on once this is dropped, and by then it must see any interrupt.
        let mut _paused = None;
        match events.recv_timeout(TICK) {
            Ok((_, Event::Alarm(time, interrupt))) => alarms.entry(time).or_default().push(interrupt),
            Ok((_, Event::Files(files))) => caller.on_files(&files).inspect_err(|_| {
                stop.raise();
                end_preprocessors();
            })?,
            Ok((part, event)) => {
                _paused = if let Event::Round(.., sender) = &event { Some(sender.clone()) } else { None };
                record.note(part, event, caller);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return match pool.join().unwrap_or_else(|payload| panic::resume_unwind(payload)) {
                    // Past a limit, an error may be just that of a preprocessor that was killed.
                    Err(error) if deadline.is_none() && !caller.is_interrupted() => Err(error),
                    _ => Ok(record.finish()),
                };
            }
        }

        let mut readers = record.active.values().filter(|activity| activity.phase == Phase::Reading);
        let breach = limits.check(readers.any(|reader| reader.since.elapsed() > SLOW_READING));
        let asked = caller.wants_stop().then_some(Breach { limit: Limit::Stop, is_urgent: false });
        if let Some(breach) = breach.or(asked) {
            stop.raise();
            record.findings.limit.get_or_insert(breach.limit);
            if owns_process {
                let soon = Instant::now() + wind_down(&record, breach.is_urgent);
                deadline = Some(deadline.map_or(soon, |earlier| earlier.min(soon)));
            }
        }
        while let Some(due) =
            alarms.first_entry().filter(|it| stop.is_raised() || *it.key() <= Instant::now())
        {
            due.remove().iter().for_each(Interrupt::raise);
        }
    }
    end_preprocessors();
    Ok(record.finish())
}

/// Kills the preprocessors if any may be at work, and says how much longer the workers are worth waiting for.
fn wind_down(record: &Record, is_urgent: bool) -> Duration {
    let readers =
        record.active.values().filter(|it| matches!(it.phase, Phase::Reading | Phase::Lowering)).count();
    let is_solving = readers < record.active.len();
    let may_preprocess = readers > 0 || !is_solving;
    if may_preprocess {
        end_preprocessors();
    }
    match (is_solving && !is_urgent, may_preprocess) {
        (true, _) => GRACE,
        (false, true) => CLEAN_UP,
        (false, false) => Duration::ZERO,
    }
}
