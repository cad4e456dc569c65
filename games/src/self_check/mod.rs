//! A second check of every bound, before it is reported.
//!
//! Only the `checker` has to be trusted. `certificate` finds the vectors that it is shown. That may use the solvers,
//! since the checker refuses a wrong vector.

mod certificate;
mod checker;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use certificate::{Claims, confirm, confirm_exactly};

static ENABLED: AtomicBool = AtomicBool::new(cfg!(debug_assertions));

/// Turns the checks on for the whole process. They change no result. A build with debug assertions, and so
/// every test, has them on from the start.
pub fn enable() {
    ENABLED.store(true, Ordering::Relaxed);
}

/// Whether answers are to be checked.
pub fn is_enabled() -> bool {
    ENABLED.load(Ordering::Relaxed)
}

/// Panics. An answer that fails its check is a bug, and must not be reported.
pub fn fail(cause: impl Display) -> ! {
    panic!("the self-check failed: {cause}")
}
