//! The key that the first `teak up` saves, one for each server.

use std::{collections::BTreeMap, fs, io, path::PathBuf};

use anyhow::{Context, Result};

use super::{folder, private_file, server};

fn file() -> Result<PathBuf> {
    Ok(folder()?.join("credentials.json"))
}

fn read() -> Result<BTreeMap<String, String>> {
    let file = file()?;
    match fs::read(&file) {
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(BTreeMap::new()),
        bytes => (|| anyhow::Ok(serde_json::from_slice(&bytes?)?))()
            .with_context(|| format!("cannot read the saved sign-in {}", file.display())),
    }
}

pub fn get(origin: &str) -> Result<Option<String>> {
    Ok(read()?.remove(&server(origin)))
}

/// `None` forgets the key.
pub fn set(origin: &str, key: Option<&str>) -> Result<()> {
    let mut keys = read()?;
    let before = match key {
        Some(key) => keys.insert(server(origin), key.into()),
        None => keys.remove(&server(origin)),
    };
    if before.as_deref() == key { Ok(()) } else { private_file::write(&file()?, &keys) }
}
