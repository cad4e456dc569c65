//! Bounds for a check that is stopped before its engine has any, from ever larger parts of the model.
//!
//! There is no time for that once a limit is reached. So one further thread does it in *spells* beside the engine, which
//! does not wait for it. They are short and seldom, but for the one at the end of the time limit.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use games::{Interrupt, Precision, Reason, Status};
use models::{Stop, check, explicit};

use super::check::Instance;
use crate::verify::thread;

/// When the first short spell starts. Each further one starts four times as late.
const FIRST_START: Duration = Duration::from_secs(4);
/// A short spell takes one in so many of the time before it, and the last one in so many of the time limit.
const SHORT_SHARE: u32 = 32;
const LAST_SHARE: u32 = 4;
/// A part takes one in so many of the memory.
const MEMORY_SHARE: usize = 16;
/// The states of the first part, and the factor by which they grow.
const FIRST_STATES: usize = 256;
const GROWTH: usize = 3;
/// The error of the solvers may be this share of the last part's gap.
const TOLERANCE: f64 = 0.01;

/// The next part for one task.
struct Part {
    task: usize,
    /// None once no further part can tell more.
    states: Option<usize>,
    tolerance: f64,
}

impl Instance<'_> {
    /// Does the engine's `work`, and bounds the tasks meanwhile if that takes long.
    pub(super) fn with_partial_bounds<T>(&self, work: impl FnOnce() -> T) -> T {
        let (running, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            // The engine can do without this thread.
            _ = std::thread::Builder::new().spawn_scoped(scope, move || self.take_spells(&ended));
            let _running = running;
            work()
        })
    }

    fn take_spells(&self, ended: &Receiver<()>) -> Option<()> {
        let (begun, tasks) = (Instant::now(), self.worker.part.tasks.iter());
        let wait_until = |time: Duration| {
            (ended.recv_timeout(time.saturating_sub(begun.elapsed())) == Err(RecvTimeoutError::Timeout))
                .then_some(())
        };
        let mut parts = Vec::from_iter(tasks.map(|&task| Part {
            task,
            states: Some(FIRST_STATES),
            tolerance: TOLERANCE,
        }));
        for [start, end] in spells(self.worker.time_left()) {
            wait_until(start)?;
            let pool = thread::pool(1).ok()?;
            parts.retain(|it| self.is_worth_a_spell(it));
            let count = parts.len();
            for (index, part) in parts.iter_mut().enumerate() {
                let (now, interrupt) = (begun.elapsed(), &Interrupt::default());
                let Some(left) = end.checked_sub(now) else { break };
                pool.in_place_scope(|scope| {
                    scope.spawn(move |_| self.grow(part, interrupt));
                    let goes_on = wait_until(now + left / (count - index) as u32);
                    interrupt.raise();
                    goes_on
                })?;
            }
        }
        Some(())
    }

    fn is_worth_a_spell(&self, Part { task, states, .. }: &Part) -> bool {
        states.is_some() && self.worker.is_pending(*task) && check::has_partial_bounds(self.property(*task))
    }

    /// Solves one part after the other, until the `interrupt`. A fault of the model is left for the engine to report.
    fn grow(&self, part: &mut Part, interrupt: &Interrupt) {
        let (property, demand) = (self.property(part.task), self.demand());
        let needs = self.needs(&[part.task]).within(self.memory() / MEMORY_SHARE);
        let (Precision::Relative(epsilon) | Precision::Absolute(epsilon)) = demand.precision;
        while let Some(states) = part.states {
            let solved =
                explicit::explore_likeliest(self.system, &needs, states, interrupt).and_then(|mut space| {
                    let answer =
                        check::partial_answer(&mut space, property, (demand, part.tolerance), interrupt)?;
                    Ok((answer, space.is_whole()))
                });
            let (check::Answer { status, bounds, .. }, is_whole) = match solved {
                Ok(solved) => solved,
                Err(Stop::Interrupted) => return,
                Err(Stop::Refused(_) | Stop::Outgrown(_)) => return part.states = None,
            };
            log::debug!("the {states} likeliest states give {bounds:?}");
            self.worker.enclose(part.task, status, bounds);
            if interrupt.is_raised() {
                return;
            }
            let gap = if bounds.upper.is_finite() { bounds.gap() / bounds.upper } else { 1.0 };
            part.tolerance = (TOLERANCE * gap).max(epsilon / 8.0).clamp(1e-13, TOLERANCE);
            let is_open = status == Status::Unknown(Reason::Stuck) && !is_whole;
            part.states = is_open.then_some(GROWTH * states);
        }
    }
}

/// When each spell starts and ends, within the time `limit`.
fn spells(limit: Option<Duration>) -> impl Iterator<Item = [Duration; 2]> {
    let last = limit.map(|limit| [limit - limit / LAST_SHARE, limit]);
    let starts = std::iter::successors(Some(FIRST_START), |start| start.checked_mul(4));
    let short = starts.map(|start| [start, start.saturating_add(start / SHORT_SHARE)]);
    short.take_while(move |[_, end]| last.is_none_or(|[start, _]| *end < start)).chain(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_spell_ends_at_the_limit_and_the_others_are_short() {
        let seconds = |limit: Option<u64>| {
            Vec::from_iter(
                spells(limit.map(Duration::from_secs)).take(3).map(|it| it.map(|it| it.as_secs_f64())),
            )
        };
        assert_eq!(seconds(Some(2)), [[1.5, 2.0]]);
        assert_eq!(seconds(Some(20)), [[4.0, 4.125], [15.0, 20.0]]);
        assert_eq!(seconds(None), [[4.0, 4.125], [16.0, 16.5], [64.0, 66.0]]);
    }
}
