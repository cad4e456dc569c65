//! The limits on time and memory.

mod cgroup;
mod huge_pages;
mod memory;
mod preprocessors;
mod processor;

use std::time::{Duration, Instant};

use diagnostics::Diagnostic;

use crate::outcome::Limit;
use crate::request::Request;
pub use huge_pages::HugePages;
use memory::Gauge;
pub(crate) use memory::return_freed_tables;
pub(crate) use preprocessors::end_preprocessors;

/// How often the limits are checked.
pub(super) const TICK: Duration = Duration::from_millis(20);

/// A limit that has been reached.
pub(super) struct Breach {
    pub(super) limit: Limit,
    /// Whether a worker cannot even be left to solve the game in hand.
    pub(super) is_urgent: bool,
}

pub(crate) struct Limits {
    /// When the time is up.
    pub(super) end: Option<Instant>,
    cpu_limit: Option<Duration>,
    gauge: Gauge,
    /// When memory and CPU time were last measured.
    measured: Instant,
}

impl Limits {
    /// The time starts now.
    pub(crate) fn new(request: &Request) -> Result<Self, Diagnostic> {
        let (gauge, now) = (Gauge::new(request.memory_limit, request.owns_process)?, Instant::now());
        let end = request.timeout.and_then(|timeout| now.checked_add(timeout));
        let cpu_limit = processor::limit(request.cpu_limit).filter(|_| request.owns_process);
        Ok(Self { end, cpu_limit, gauge, measured: now })
    }

    /// Finding the preprocessors takes a look at every process, so they count just if `with_preprocessors`.
    pub(super) fn check(&mut self, with_preprocessors: bool) -> Option<Breach> {
        if self.measured.elapsed() >= TICK {
            self.measured = Instant::now();
            let breaches = [self.cpu_limit.and_then(processor::check), self.gauge.check(with_preprocessors)];
            if let Some(breach) = breaches.into_iter().flatten().max_by_key(|it| it.is_urgent) {
                return Some(breach);
            }
        }
        self.end.filter(|&end| Instant::now() >= end).map(|_| Breach { limit: Limit::Time, is_urgent: false })
    }
}
