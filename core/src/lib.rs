//! Every rule of Teak and all of its storage, behind the `teak.v1` gRPC services.

mod accounts;
mod books;
mod cards;
mod cursor;
mod error;
mod fetch;
mod files;
mod folders;
mod grpc;
mod highlights;
mod ids;
mod jobs;
mod library;
mod limits;
mod quotes;
mod reading;
mod records;
mod search;
mod sign_in;
mod store;
mod study;
mod tags;
mod text;
mod vocabulary;
mod write;

pub use accounts::FirstKeys;
pub use fetch::Policy as FetchPolicy;
pub use library::{Config, Library};
pub use limits::{LimitProfile, network};
pub use reading::{OutsideModel, ReadingConfig};
pub use sign_in::{Provider, SignInConfig};
pub use teak_extract::{Extractor, serve as extract};
pub use teak_models::Source as ModelSource;
