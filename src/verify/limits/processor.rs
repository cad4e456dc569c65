//! Limits on CPU time, which several threads use up faster than the clock shows.

use std::time::Duration;

use rustix::process::{Resource, getrlimit};

use super::Breach;
use crate::outcome::Limit;

/// The time that is kept for printing the results, before `ulimit -t` kills the process.
const FOR_PRINTING: Duration = Duration::from_millis(300);

/// The most time that is kept for solving the game in hand.
const FOR_SOLVING: Duration = Duration::from_secs(1);

/// The lesser of `--cpu-limit` and what `ulimit -t` allows.
pub(super) fn limit(given: Option<Duration>) -> Option<Duration> {
    let imposed =
        getrlimit(Resource::Cpu).current.map(|it| Duration::from_secs(it).saturating_sub(FOR_PRINTING));
    given.into_iter().chain(imposed).min()
}

pub(super) fn check(limit: Duration) -> Option<Breach> {
    let used = used()?;
    let is_near = used >= limit - FOR_SOLVING.min(limit / 10);
    is_near.then_some(Breach { limit: Limit::Time, is_urgent: used >= limit })
}

/// The CPU time used by all threads, and by the preprocessors that have ended.
fn used() -> Option<Duration> {
    let status = std::fs::read_to_string("/proc/self/stat").ok()?;
    // The times are the fields 14 to 17. Counting starts after field 2, the name in brackets, which may have spaces.
    let fields = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
    let ticks = fields.map(|it| it.parse::<u64>().ok()).sum::<Option<u64>>()?;
    Some(Duration::from_millis(1000 * ticks / rustix::param::clock_ticks_per_second()))
}
