//! Cards: what a library holds.

pub mod bulk;
mod card;
pub mod changes;
pub mod colors;
pub mod create;
pub mod facets;
pub mod fields;
pub mod file;
pub mod findings;
pub mod idempotency;
pub mod links;
pub mod page;
pub mod palette;
pub mod pins;
mod quote;
pub mod read;
pub mod stages;
pub mod storage;
pub mod styles;
pub mod texts;
pub mod trash;
pub mod update;
pub mod view;
pub mod web_url;

pub use card::{Card, Details, MAX_TITLE_CHARS};
pub use facets::Facet;

/// Most fields of most cards are empty, and are left out of what is stored.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
