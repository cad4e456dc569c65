//! The signals that ask a process to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

use diagnostics::Diagnostic;

pub(crate) const STOP_SIGNALS: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

/// While this lives, the [`STOP_SIGNALS`] are noted, and do not end the process.
pub(super) struct Signals {
    has_arrived: Arc<AtomicBool>,
    kill: Arc<AtomicBool>,
}

impl Signals {
    pub(super) fn catch() -> Result<Self, Diagnostic> {
        let signals = Self { has_arrived: Arc::default(), kill: Arc::default() };
        let cannot = |error| Diagnostic::plain(format!("cannot handle signals: {error}"));
        for signal in STOP_SIGNALS.into_iter().filter(|&it| it != SIGHUP || !is_under_nohup()) {
            flag::register_conditional_default(signal, signals.kill.clone()).map_err(cannot)?;
            flag::register(signal, signals.has_arrived.clone()).map_err(cannot)?;
        }
        // With a handler, a write past `ulimit -f` just fails, and the other outputs are still written.
        flag::register(SIGXFSZ, Arc::default()).map_err(cannot)?;
        Ok(signals)
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.has_arrived.load(Ordering::Relaxed)
    }
}

impl Drop for Signals {
    /// Printing can block, so signals end the process again. They do not if one has already come: the command `timeout`
    /// sends two at once, and the second must not kill the process before it prints the results.
    fn drop(&mut self) {
        self.kill.store(!self.has_arrived(), Ordering::Relaxed);
    }
}

/// Whether the process was started with SIGHUP ignored.
fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (SIGHUP - 1) & 1 == 1)
}
