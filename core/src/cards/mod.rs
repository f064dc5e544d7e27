//! Cards: what a library holds.

pub mod bulk;
mod card;
pub mod changes;
pub mod colors;
pub mod create;
pub mod facets;
pub mod fields;
mod file;
pub mod idempotency;
mod links;
pub mod page;
mod palette;
pub mod pins;
mod quote;
pub mod read;
pub mod storage;
pub mod trash;
pub mod update;
pub mod view;
pub mod web_url;

pub use card::{Card, Details};
pub use facets::Facet;
