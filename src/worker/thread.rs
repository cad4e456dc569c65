//! The thread that a worker needs.

use std::thread::Builder;
use std::time::Duration;

use crate::message::Message;

/// The parser and the passes after it recurse as deep as the program nests. Only the pages that they touch
/// take memory.
const STACK_BYTES: usize = 1 << 30;

/// How long the worker may look for the causes of warnings, once every result is known.
pub(crate) const EXPLAINING: Duration = Duration::from_secs(2);

pub(crate) fn thread() -> Builder {
    Builder::new().name("worker".to_owned()).stack_size(STACK_BYTES)
}

/// Why a [`thread`] could not be started.
pub(crate) fn no_thread(error: std::io::Error) -> Message {
    Message::new(format!("cannot start a thread with a stack of {} MiB: {error}", STACK_BYTES >> 20))
        .hint("raise the limit on address space (ulimit -v)")
}
