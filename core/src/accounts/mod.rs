//! Accounts, and the credentials that act for them.

mod actor;
pub mod credential;
pub mod deletion;
pub mod keys;
mod owner;
pub mod profile;
pub mod users;

pub use actor::{Actor, Visitor, authenticate};
pub use owner::{FirstKeys, apply_bootstrap_key};
