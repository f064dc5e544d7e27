//! Fetches, loads and runs Teak's models.

mod embedder;
mod source;
mod speech;

pub use embedder::{Embedder, Urgency};
pub use source::Source;
pub use speech::Transcriber;

/// Every core but one, which is left for requests.
fn spare_threads() -> rten::ThreadPool {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
    rten::ThreadPool::with_num_threads((cores - 1).clamp(1, 8))
}
