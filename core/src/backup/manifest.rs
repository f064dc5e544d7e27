//! What a backup holds, and checking a folder against that.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{BufRead, BufReader},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::CHUNK_BYTES;
use crate::{ids, store::migrate};

pub const PATH: &str = "manifest.json";

/// Written last, so a folder without it is a backup that was cut off.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    /// The database's format. A backup of an older one is loaded by migrating the empty target only that far, loading
    /// the rows, and then migrating on, as an upgrade would.
    pub format: usize,
    pub teak_version: String,
    pub taken_at: i64,
    /// By path: see [`table_path`] and [`file_path`].
    pub files: BTreeMap<String, Entry>,
    /// The keys of files that the database names, and that the store did not have.
    pub missing: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub size: u64,
    pub sha256: String,
    /// Tables only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows: Option<u64>,
}

/// All that is read of a newer manifest, whose other fields may differ.
#[derive(Deserialize)]
struct Version {
    format: usize,
}

pub fn table_path(table: &str) -> String {
    format!("tables/{table}.jsonl")
}

pub fn file_path(key: &str) -> String {
    format!("files/{key}")
}

fn is_backup_path(path: &str) -> bool {
    let name = path.strip_prefix("files/").or_else(|| path.strip_prefix("tables/")?.strip_suffix(".jsonl"));
    name.is_some_and(|name| !name.is_empty() && name.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c)))
}

impl Manifest {
    pub fn begin() -> Self {
        Self {
            format: migrate::FORMAT,
            teak_version: teak_proto::VERSION.into(),
            taken_at: ids::now(),
            files: BTreeMap::new(),
            missing: BTreeSet::new(),
        }
    }

    /// Reads a backup's manifest, and checks every file against it.
    pub fn verified(folder: &Path) -> Result<Self> {
        let text = fs::read(folder.join(PATH))
            .with_context(|| format!("{} is not a finished backup: cannot read its {PATH}", folder.display()))?;
        let damaged = || format!("{PATH} is damaged, or is not a Teak backup's");
        let Version { format } = serde_json::from_slice(&text).with_context(damaged)?;
        let known = migrate::FORMAT;
        ensure!(format <= known, "a newer Teak made this backup (format {format}; this release reads up to {known})");
        ensure!(format > 0, damaged());
        let manifest: Self = serde_json::from_slice(&text).with_context(damaged)?;
        for (path, entry) in &manifest.files {
            ensure!(is_backup_path(path), "{PATH} names {path}, which is no path of a backup");
            entry.verify(&folder.join(path)).with_context(|| format!("the backup's {path} is damaged"))?;
        }
        Ok(manifest)
    }
}

impl Entry {
    fn verify(&self, path: &Path) -> Result<()> {
        let about = path.symlink_metadata()?;
        ensure!(about.is_file(), "it is not a plain file");
        ensure!(about.len() == self.size, "it has {} bytes instead of {}", about.len(), self.size);
        let (mut file, mut hash) = (BufReader::with_capacity(CHUNK_BYTES, File::open(path)?), Sha256::new());
        while !file.fill_buf()?.is_empty() {
            hash.update(file.buffer());
            file.consume(file.buffer().len());
        }
        ensure!(hex::encode(hash.finalize()) == self.sha256, "its checksum is not the one in {PATH}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_cannot_leave_the_backup() {
        assert!(is_backup_path(&table_path("card_texts")) && is_backup_path(&file_path("1-0a")));
        for path in ["files/", "files/..", "files/../x", "files/a\\b", "/files/a", "tables/../a.jsonl", "tables/a"] {
            assert!(!is_backup_path(path), "{path}");
        }
    }
}
