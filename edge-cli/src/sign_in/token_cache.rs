//! A device sign-in's tokens, in a file that all of this user's processes share.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{self, Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use teak_proto::pb;
use url::Url;

use super::{PATIENCE, folder, private_file, server};

/// A token this near its end might not outlive the call.
const MARGIN: Duration = Duration::from_secs(30);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    pub access_token: String,
    pub refresh_token: String,
    access_expires_at: Timestamp,
}

impl From<pb::Tokens> for Tokens {
    fn from(pb::Tokens { access_token, refresh_token, expires_in }: pb::Tokens) -> Self {
        // By our own clock, which may not be the server's.
        let access_expires_at = Timestamp::now() + Duration::from_secs(expires_in.into());
        Self { access_token, refresh_token, access_expires_at }
    }
}

impl Tokens {
    pub fn are_usable(&self, refused: Option<&str>) -> bool {
        Timestamp::now() + MARGIN < self.access_expires_at && refused != Some(self.access_token.as_str())
    }
}

pub struct TokenCache {
    file: PathBuf,
}

impl TokenCache {
    /// In this server's usual place.
    pub fn of(origin: &str) -> Result<Self> {
        let url = Url::parse(&server(origin))?;
        let (host, port) = url.host_str().zip(url.port_or_known_default()).context("the URL names no server")?;
        Ok(Self { file: folder()?.join("tokens").join(format!("{}_{port}.json", host.replace(':', "-"))) })
    }

    pub fn at(file: &Path) -> Result<Self> {
        // A write would replace it, even if it is `/dev/null`.
        ensure!(file.is_file() || !file.exists(), "the token cache {} is not a file", file.display());
        Ok(Self { file: path::absolute(file)? })
    }

    /// A file that is malformed or not private counts as none.
    pub fn read(&self) -> Option<Tokens> {
        serde_json::from_slice(&private_file::read(&self.file)?).ok()
    }

    pub fn write(&self, tokens: &Tokens) -> Result<()> {
        private_file::write(&self.file, tokens)
    }

    pub fn remove(&self) -> Result<()> {
        match fs::remove_file(&self.file) {
            Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.with_context(|| format!("cannot remove {}", self.file.display())),
        }
    }

    /// Keeps other processes out until dropped. `None` where no lock can be had, which is no reason to stop working.
    pub async fn lock(&self) -> Option<File> {
        // A file of its own, since each write replaces the cache.
        let lock = self.file.with_added_extension("lock");
        let lock = File::options().create(true).write(true).truncate(false).open(lock).ok()?;
        let deadline = Instant::now() + 2 * PATIENCE;
        loop {
            match lock.try_lock() {
                Ok(()) => return Some(lock),
                Err(TryLockError::WouldBlock) if Instant::now() < deadline => {}
                Err(_) => return None,
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}
