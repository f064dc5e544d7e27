//! Fetches, loads and runs Teak's models.

mod embedder;
mod source;

pub use embedder::{Embedder, Urgency};
pub use source::Source;
