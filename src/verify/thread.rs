//! Threads with room for deep recursion.

use std::panic;
use std::thread::Builder;

use rayon::{ThreadPool, ThreadPoolBuilder};

use diagnostics::Diagnostic;

/// The parser and the passes after it recurse as deep as the program nests. Only the pages that they touch
/// take memory.
const STACK_BYTES: usize = 1 << 30;

/// For the passes over an expression of a model, which nests no deeper than a program.
const POOL_STACK_BYTES: usize = 1 << 28;

pub(super) fn thread() -> Builder {
    Builder::new().name("worker".to_owned()).stack_size(STACK_BYTES)
}

/// Why a [`thread`] could not be started.
pub(super) fn no_thread(error: impl std::error::Error) -> Diagnostic {
    Diagnostic::plain(format!(
        "cannot start a thread with a stack of up to {} MiB: {error}",
        STACK_BYTES >> 20
    ))
    .hint("raise the limit on address space (ulimit -v)")
}

/// Does `work` on a [`thread`], and waits for it. A panic passes to the caller.
pub(super) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    std::thread::scope(|scope| {
        let thread = thread().spawn_scoped(scope, work).map_err(no_thread)?;
        Ok(thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    })
}

pub(super) fn pool(threads: usize) -> Result<ThreadPool, Diagnostic> {
    ThreadPoolBuilder::new().num_threads(threads).stack_size(POOL_STACK_BYTES).build().map_err(no_thread)
}
