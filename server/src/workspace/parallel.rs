//! Work on many projects at once.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::limits;

/// Does `work` for each item, and keeps their order.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().stack_size(limits::STACK_BYTES).build().ok());

    // One item is not worth starting threads for.
    if items.len() > 1
        && let Some(pool) = &*POOL
    {
        return pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect());
    }
    items.into_iter().map(work).collect()
}
