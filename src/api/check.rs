//! Checking one property.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use abstraction::heuristics::Selector;
use games::Interrupt;

use super::{Diagnostic, Model, Outcome, Pivot, Round};
use crate::message::Message;
use crate::options::Options;
use crate::thread::on_large_stack;
use crate::worker::{Event, Worker};

type Watcher<'a> = Box<dyn FnMut(&Round) -> ControlFlow<()> + Send + 'a>;

/// A check that is ready to [run](Self::run). What is not set has the command's default.
#[must_use = "a check does nothing until it is run"]
pub struct Check<'a> {
    model: &'a Model,
    options: Options,
    watcher: Watcher<'a>,
}

impl<'a> Check<'a> {
    pub(super) fn new(model: &'a Model, options: Options) -> Self {
        Self { model, options, watcher: Box::new(|_| ControlFlow::Continue(())) }
    }

    /// Stops when `upper - lower <= epsilon * upper`. The default is `1e-6`.
    pub fn epsilon(mut self, epsilon: f64) -> Self {
        self.options.epsilon = epsilon;
        self
    }

    /// Whether to look for the value as a fraction too, for [`Outcome::exact`].
    pub fn exact(mut self, exact: bool) -> Self {
        self.options.exact = exact;
        self
    }

    /// Stops after this long, with the bounds reached. A step that cannot be interrupted is finished first.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.options.timeout = Some(timeout);
        self
    }

    /// Calls `watcher` after each round, on another thread. The check waits for it, and stops at a `Break`.
    pub fn on_round(mut self, watcher: impl FnMut(&Round) -> ControlFlow<()> + Send + 'a) -> Self {
        self.watcher = Box::new(watcher);
        self
    }

    /// Ranks the pivots by `priority`, in place of `--pivots`.
    ///
    /// Those of the highest priority are split. If that teaches nothing the next ones are, and so on. A ranking
    /// bears on how soon the bounds meet, and cannot make them wrong.
    pub fn select_pivots(mut self, priority: impl Fn(&Pivot) -> f64 + Send + Sync + 'static) -> Self {
        self.options.refinement.selector = Some(Arc::new(Custom(priority)));
        self
    }

    /// Refines until the property is answered or the check is stopped. Memory is not limited.
    ///
    /// # Errors
    ///
    /// If the property, the program or a setting is at fault. A check that stops early is not an error.
    ///
    /// # Panics
    ///
    /// If a closure that was given to it does.
    pub fn run(self) -> Result<Outcome, Diagnostic> {
        let Self { model, options, watcher } = self;
        if !(0.0..f64::INFINITY).contains(&options.epsilon) {
            return Err(Diagnostic(Message::new("epsilon must be a number that is at least 0")));
        }
        let timeout = options.timeout.unwrap_or(Duration::MAX);
        let interrupt = &Interrupt::default();
        let (working, ended) = mpsc::channel::<()>();
        let work = move || {
            let _working = working;
            let job = &model.job(options)?;
            let state = Mutex::new((Outcome::new(job.tasks[0].widest_bounds()), watcher, 0));
            let tell = |event| {
                let (outcome, watcher, rounds) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
                match event {
                    Event::Round(_, round) => {
                        *rounds += 1;
                        if watcher(&Round::new(*rounds, &round)).is_break() {
                            interrupt.raise();
                        }
                    }

                    event => outcome.note(event),
                }
            };
            Worker::new(job, interrupt, &tell).run()?;
            Ok(state.into_inner().unwrap_or_else(PoisonError::into_inner).0)
        };
        let keep_time = || {
            if ended.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout) {
                interrupt.raise();
            }
        };
        on_large_stack(work, keep_time).flatten().map_err(Diagnostic)
    }
}

impl fmt::Debug for Check<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Check").field("property", &self.options.properties[0]).finish_non_exhaustive()
    }
}

/// A user's selector.
struct Custom<F>(F);

impl<F: Fn(&Pivot) -> f64 + Send + Sync> Selector for Custom<F> {
    fn priority(&self, &games::Pivot { gap, weight, distance, .. }: &games::Pivot) -> f64 {
        (self.0)(&Pivot { gap, weight, distance: distance as usize })
    }
}

impl<F> fmt::Debug for Custom<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Custom")
    }
}
