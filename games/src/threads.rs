//! Work that is shared among the threads of the caller's pool. Outside a pool it stays on the caller's thread.
//!
//! Invariant: no result depends on the number of threads.

use rayon::prelude::*;

/// Fewer nodes than this are not worth waking a thread for.
const FEWEST_SHARED: usize = 256;

/// Whether to share the work on so many `nodes`.
pub(crate) fn would_share(nodes: usize) -> bool {
    nodes >= FEWEST_SHARED && are_several()
}

fn are_several() -> bool {
    rayon::current_thread_index().is_some() && rayon::current_num_threads() > 1
}

/// What `work` makes of each of the `items`, in order.
pub(crate) fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    let items = items.into_iter();
    if items.size_hint().0 > 1 && are_several() {
        items.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(work).collect()
    } else {
        items.map(work).collect()
    }
}

/// The results of both.
pub(crate) fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    if are_several() { rayon::join(a, b) } else { (a(), b()) }
}
