//! What can cut the work short: time, memory and signals.

mod cgroup;
mod memory;
mod preprocessors;
mod processor;
mod signals;

use std::fmt;
use std::time::{Duration, Instant};

use crate::message::Message;
use crate::options::Options;
use memory::Gauge;
pub(crate) use memory::return_freed_tables;
pub(crate) use preprocessors::end_preprocessors;
pub(crate) use signals::STOP_SIGNALS;
use signals::Signals;

/// How often the limits are to be checked.
pub(crate) const TICK: Duration = Duration::from_millis(20);

/// Why the work was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    /// By the clock, or of the CPU.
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

/// While this lives, Ctrl-C, SIGTERM and SIGHUP are limits, and do not end the process.
pub(crate) struct Limits {
    start: Instant,
    timeout: Duration,
    cpu_limit: Option<Duration>,
    signals: Signals,
    gauge: Gauge,
    measured: Instant,
}

impl Limits {
    pub(crate) fn new(options: &Options) -> Result<Self, Message> {
        let (signals, gauge) = (Signals::catch()?, Gauge::new(options.memory_limit)?);
        let (start, timeout) = (Instant::now(), options.timeout.unwrap_or(Duration::MAX));
        Ok(Self {
            start,
            timeout,
            cpu_limit: processor::limit(options.cpu_limit),
            signals,
            gauge,
            measured: start,
        })
    }

    /// Finding the preprocessors takes a look at every process, so they count just if `with_preprocessors`.
    pub(crate) fn check(&mut self, with_preprocessors: bool) -> Option<Breach> {
        if self.measured.elapsed() >= TICK {
            self.measured = Instant::now();
            let breaches = [self.cpu_limit.and_then(processor::check), self.gauge.check(with_preprocessors)];
            if let Some(breach) = breaches.into_iter().flatten().max_by_key(|it| it.is_urgent) {
                return Some(breach);
            }
        }
        let signal = self.signals.has_arrived().then_some(Limit::Signal);
        let limit = signal.or((self.start.elapsed() >= self.timeout).then_some(Limit::Time))?;
        Some(Breach { limit, is_urgent: false })
    }
}
