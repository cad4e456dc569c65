//! A budget for varisat, which has none of its own.
//!
//! The solver writes its proof to a meter, which throws the bytes away and fails once there are too many.
//! That ends the search at the same point on every run, and the bytes are a fair measure of the time taken.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

#[derive(Clone, Default)]
pub(super) struct Meter(Rc<Reading>);

#[derive(Default)]
struct Reading {
    bytes: Cell<u64>,
    limit: Cell<Option<u64>>,
}

impl Meter {
    pub(super) fn bytes(&self) -> u64 {
        self.0.bytes.get()
    }

    /// Does `work`, during which the meter takes at most `most` more bytes.
    pub(super) fn limiting<T>(&self, most: u64, work: impl FnOnce() -> T) -> T {
        self.0.limit.set(Some(self.bytes().saturating_add(most)));
        let result = work();
        self.0.limit.set(None);
        result
    }
}

impl io::Write for Meter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.bytes.set(self.bytes() + bytes.len() as u64);
        if self.0.limit.get().is_some_and(|limit| self.bytes() > limit) {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
