//! Stopping a check from outside.

use games::Interrupt;

/// Stops the checks that it has been [given to](crate::Check::stop_on), from any thread. Its clones do the same.
#[derive(Clone, Debug, Default)]
pub struct Stop(pub(super) Interrupt);

impl Stop {
    /// One that has not been requested.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks each of its checks to end soon, with the bounds reached. That holds for those that start later too.
    pub fn request(&self) {
        self.0.raise();
    }
}
