//! Getting a credential, keeping it, and calling with it.

mod credential;
pub mod device;
mod private_file;
pub mod prompt;
pub mod saved_key;
mod token_cache;

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
pub use credential::Credential;
use etcetera::BaseStrategy;
use teak_proto::Refusal;
pub use token_cache::TokenCache;
use tonic::{Response, Status};
use url::Url;

use crate::client;

/// How long a call about signing in may take, since other calls wait behind it.
const PATIENCE: Duration = Duration::from_secs(30);

fn folder() -> Result<PathBuf> {
    Ok(etcetera::choose_base_strategy()?.config_dir().join("teak"))
}

pub fn is_local(origin: &str) -> bool {
    Url::parse(origin).is_ok_and(|url| matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")))
}

/// `localhost` and `127.0.0.1` are one server. A credential is never sent to any other than its own.
fn server(origin: &str) -> String {
    if is_local(origin) { origin.replace("localhost", "127.0.0.1") } else { origin.into() }
}

/// Signs in to a new library. Tokens of an earlier one at this address would come before its key.
#[cfg(feature = "server")]
pub fn save(origin: &str, key: &str) -> Result<()> {
    TokenCache::of(origin)?.remove()?;
    saved_key::set(origin, Some(key))
}

async fn in_time<T>(call: impl Future<Output = Result<Response<T>, Status>>) -> Result<T, Refusal> {
    match tokio::time::timeout(PATIENCE, call).await {
        Ok(answer) => Ok(answer?.into_inner()),
        Err(_) => Err(client::too_slow()),
    }
}
