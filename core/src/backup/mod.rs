//! Copies of a whole server, in a form that loads into either engine.

mod lease;
mod manifest;
mod restore;
mod rows;
mod take;

pub use lease::is_under_way;
pub use restore::{Restored, restore};
pub use take::take;

/// How much of a file is read at a time.
const CHUNK_BYTES: usize = 256 << 10;
