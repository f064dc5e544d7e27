//! How the reading interface confirms a write.

use schemars::JsonSchema;
use serde::Serialize;

/// What was written, beside `saved: true`.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Saved<T> {
    #[serde(flatten)]
    written: T,
    #[schemars(extend("const" = true))]
    saved: bool,
}

impl<T> Saved<T> {
    pub fn new(written: T) -> Self {
        Self { written, saved: true }
    }
}
