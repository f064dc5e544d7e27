//! Cards: what a library holds.

pub mod bulk;
mod card;
pub mod colors;
pub mod create;
mod facets;
mod fields;
pub mod idempotency;
mod links;
pub mod page;
mod palette;
mod quote;
pub mod read;
pub mod storage;
pub mod trash;
pub mod update;
pub mod view;
pub mod web_url;

pub use card::{Card, Details};
pub use facets::Facet;
