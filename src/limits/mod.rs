//! What can cut the work short: time, memory and signals.

mod memory;
mod preprocessors;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::message::Message;
use crate::options::Options;
use memory::Gauge;
pub(crate) use memory::return_freed_tables;
pub(crate) use preprocessors::end_preprocessors;

/// How often the limits are to be checked.
pub(crate) const TICK: Duration = Duration::from_millis(20);

/// Why the work was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Time,
    /// `--memory-limit`.
    Memory,
    /// What the machine, the cgroup or `ulimit -v` leaves.
    FreeMemory,
    Signal,
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Time => "time ran out",
            Self::Memory => "the memory limit was reached",
            Self::FreeMemory => "free memory ran low",
            Self::Signal => "stopped by a signal",
        })
    }
}

/// A limit that has been reached.
pub(crate) struct Breach {
    pub(crate) limit: Limit,
    /// Whether the worker cannot even be left to solve the game in hand.
    pub(crate) is_urgent: bool,
}

/// While this lives, Ctrl-C and SIGTERM are limits, and do not end the process.
pub(crate) struct Limits {
    start: Instant,
    timeout: Duration,
    signalled: Arc<AtomicBool>,
    signals_kill: Arc<AtomicBool>,
    gauge: Gauge,
    measured: Instant,
}

impl Limits {
    pub(crate) fn new(options: &Options) -> Result<Self, Message> {
        let [signalled, signals_kill] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, signals_kill.clone())
                .and_then(|_| flag::register(signal, signalled.clone()))
                .map_err(|error| Message::new(format!("cannot handle signals: {error}")))?;
        }
        let (start, timeout) = (Instant::now(), options.timeout.unwrap_or(Duration::MAX));
        let gauge = Gauge::new(options.memory_limit)?;
        Ok(Self { start, timeout, signalled, signals_kill, gauge, measured: start })
    }

    /// Finding the preprocessors takes a look at every process, so they count just if `with_preprocessors`.
    pub(crate) fn check(&mut self, with_preprocessors: bool) -> Option<Breach> {
        if self.measured.elapsed() >= TICK {
            self.measured = Instant::now();
            if let Some(breach) = self.gauge.check(with_preprocessors) {
                return Some(breach);
            }
        }
        let signal = self.signalled.load(Ordering::Relaxed).then_some(Limit::Signal);
        let limit = signal.or((self.start.elapsed() >= self.timeout).then_some(Limit::Time))?;
        Some(Breach { limit, is_urgent: false })
    }
}

impl Drop for Limits {
    /// Printing can block, so signals kill again. Not after a first one, though: `timeout` sends two at once.
    fn drop(&mut self) {
        self.signals_kill.store(!self.signalled.load(Ordering::Relaxed), Ordering::Relaxed);
    }
}
