//! A request to stop, which long computations poll.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// A flag shared between threads. Once it is raised, work ends soon, and returns the sound bounds that it has.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Asks every holder to stop.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether to stop.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The time that the solvers still take after an interrupt, counted from when they first see it.
pub(crate) struct Grace<'a> {
    interrupt: &'a Interrupt,
    noticed: OnceLock<Instant>,
}

impl<'a> Grace<'a> {
    pub(crate) fn new(interrupt: &'a Interrupt) -> Self {
        Self { interrupt, noticed: OnceLock::new() }
    }

    /// The deadline for numerical work, which can stop early at the price of wider bounds.
    pub(crate) fn for_numerics(&self) -> Deadline<'_> {
        Deadline { grace: self, allowed: Duration::from_millis(100) }
    }

    /// The later deadline for linear passes over a game. They must finish for any bound to reach the initial node.
    pub(crate) fn for_passes(&self) -> Deadline<'_> {
        Deadline { grace: self, allowed: Duration::from_millis(300) }
    }
}

/// When some kind of work must stop.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    grace: &'a Grace<'a>,
    allowed: Duration,
}

/// A [`Deadline`] has passed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expired;

impl Deadline<'_> {
    #[inline]
    pub(crate) fn check(self) -> Result<(), Expired> {
        let Grace { interrupt, noticed } = self.grace;
        if interrupt.is_raised() && noticed.get_or_init(Instant::now).elapsed() > self.allowed {
            return Err(Expired);
        }
        Ok(())
    }

    /// Checks now and then, in a loop whose steps are too short to read the clock in each.
    #[inline]
    pub(crate) fn check_at(self, step: usize) -> Result<(), Expired> {
        if step % 4096 == 4095 { self.check() } else { Ok(()) }
    }
}
