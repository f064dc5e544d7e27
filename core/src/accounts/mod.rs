//! Accounts, and the credentials that act for them.

mod actor;
pub mod keys;
mod owner;
pub mod users;

pub use actor::{Actor, authenticate};
pub use owner::{FirstKeys, apply_bootstrap_key};
