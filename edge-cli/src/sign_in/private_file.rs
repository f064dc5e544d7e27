//! Files that only this user can read.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde::Serialize;

pub fn write(file: &Path, data: &impl Serialize) -> Result<()> {
    let write = || {
        let folder = file.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        // A temporary file is made private, and takes the old one's place whole.
        let mut fresh = tempfile::NamedTempFile::new_in(folder)?;
        serde_json::to_writer_pretty(&mut fresh, data)?;
        fresh.as_file().sync_all()?;
        anyhow::Ok(fresh.persist(file).map(drop)?)
    };
    write().with_context(|| format!("cannot save the sign-in to {}", file.display()))
}

/// `None` also for a symbolic link, and for a file that anyone else has a permission on.
pub fn read(file: &Path) -> Option<Vec<u8>> {
    let about = fs::symlink_metadata(file).ok()?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&about) & 0o077 != 0 {
        return None;
    }
    if about.is_file() { fs::read(file).ok() } else { None }
}
