//! Every rule of Teak and all of its storage, behind the `teak.v1` gRPC services.

mod accounts;
mod cards;
mod cursor;
mod error;
mod files;
mod folders;
mod grpc;
mod ids;
mod jobs;
mod library;
mod limits;
mod search;
mod store;
mod tags;
mod text;
mod write;

pub use accounts::FirstKeys;
pub use library::{Config, Library};
pub use limits::{LimitProfile, network};
pub use teak_models::Source as ModelSource;
