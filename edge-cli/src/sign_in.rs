//! The saved sign-in: a key for each server, in a file that only this user can read.

use std::{collections::BTreeMap, fs, io, path::PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use url::Url;

fn file() -> Result<PathBuf> {
    Ok(etcetera::choose_base_strategy()?.config_dir().join("teak/credentials.json"))
}

pub fn is_local(origin: &str) -> bool {
    Url::parse(origin).is_ok_and(|url| matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")))
}

/// `localhost` and `127.0.0.1` are one server. A key is never sent to any other than its own.
fn server(origin: &str) -> String {
    if is_local(origin) { origin.replace("localhost", "127.0.0.1") } else { origin.into() }
}

fn read() -> Result<BTreeMap<String, String>> {
    let file = file()?;
    match fs::read(&file) {
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(BTreeMap::new()),
        bytes => (|| anyhow::Ok(serde_json::from_slice(&bytes?)?))()
            .with_context(|| format!("cannot read the saved sign-in {}", file.display())),
    }
}

pub fn saved_key(origin: &str) -> Result<Option<String>> {
    Ok(read()?.remove(&server(origin)))
}

#[cfg(feature = "server")]
pub fn save(origin: &str, key: &str) -> Result<()> {
    let (file, mut keys) = (file()?, read()?);
    keys.insert(server(origin), key.into());
    let write = || {
        let folder = file.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        // A temporary file is made private, and takes the old one's place whole.
        let mut fresh = tempfile::NamedTempFile::new_in(folder)?;
        serde_json::to_writer_pretty(&mut fresh, &keys)?;
        fresh.as_file().sync_all()?;
        anyhow::Ok(fresh.persist(&file).map(drop)?)
    };
    write().with_context(|| format!("cannot save the sign-in to {}", file.display()))
}
