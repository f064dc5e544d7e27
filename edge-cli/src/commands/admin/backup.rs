//! `teak admin backup`.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use indicatif::HumanBytes;
use serde::Deserialize;
use serde_json::json;
use teak_proto::pb;

use crate::{client::Client, output};

const MANIFEST: &str = "manifest.json";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    taken_at: i64,
    files: BTreeMap<String, Entry>,
    missing: Vec<String>,
}

#[derive(Deserialize)]
struct Entry {
    size: u64,
    /// Tables only.
    rows: Option<u64>,
}

pub async fn run(client: &Client, root: &Path) -> Result<()> {
    let unwritable = || format!("cannot write to {}", root.display());
    let is_free = !root.exists() || root.read_dir().with_context(unwritable)?.next().is_none();
    ensure!(is_free, "{} is not empty; give a new or empty folder", root.display());
    let mut parts = client.core.backups().take_backup(pb::TakeBackupRequest {}).await?.into_inner();
    let mut folder = Folder::create(root).with_context(unwritable)?;
    let spinner = output::spinner("Backing up");
    // Held back until all else is on disk, since it is what marks a backup as whole.
    let mut text = Vec::new();
    while let Some(pb::TakeBackupResponse { path, chunk }) = parts.message().await? {
        if path == MANIFEST {
            text.extend_from_slice(&chunk);
        } else {
            folder.append(path, &chunk).with_context(unwritable)?;
            spinner.set_message(format!("Backing up: {}", HumanBytes(folder.bytes)));
        }
    }
    let manifest = serde_json::from_slice::<Manifest>(&text).ok();
    let manifest =
        manifest.filter(|manifest| manifest.files.values().map(|file| file.size).sum::<u64>() == folder.bytes);
    let Manifest { taken_at, files, missing } = manifest.context("the backup was cut off; take it again")?;
    let bytes = folder.bytes;
    folder.finish(&text).with_context(unwritable)?;
    drop(spinner);

    let rows: u64 = files.values().filter_map(|file| file.rows).sum();
    let files = files.values().filter(|file| file.rows.is_none()).count();
    let path = root.display().to_string();
    let taken =
        json!({ "path": path, "takenAt": taken_at, "rows": rows, "files": files, "bytes": bytes, "missing": missing });
    client.show(&taken, |_| {
        let mut text = format!("Backed up {rows} rows and {files} files ({}) to {path}.", HumanBytes(bytes));
        if !missing.is_empty() {
            text += &format!("\nFiles missing from the server: {}. {MANIFEST} lists them.", missing.len());
        }
        output::harmless(&text)
    })
}

/// A backup as it arrives. It holds secrets, so only this user can read it.
struct Folder {
    root: PathBuf,
    /// The file being written, and its path in the backup.
    open: Option<(String, File)>,
    bytes: u64,
}

impl Folder {
    fn create(root: &Path) -> io::Result<Self> {
        private_folder(root).map(|()| Self { root: root.into(), open: None, bytes: 0 })
    }

    fn append(&mut self, path: String, chunk: &[u8]) -> Result<()> {
        let mut file = match self.open.take() {
            Some((open, file)) if open == path => file,
            finished => {
                finished.map_or(Ok(()), |(_, file)| file.sync_all())?;
                self.new_file(&path)?
            }
        };
        file.write_all(chunk)?;
        self.bytes += chunk.len() as u64;
        self.open = Some((path, file));
        Ok(())
    }

    fn new_file(&self, path: &str) -> Result<File> {
        let names = path.split_once('/').filter(|(folder, name)| is_plain(folder) && is_plain(name));
        let (folder, name) = names.with_context(|| format!("the server sent {path}, which is no path of a backup"))?;
        let folder = self.root.join(folder);
        private_folder(&folder)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        Ok(options.write(true).create_new(true).open(folder.join(name))?)
    }

    fn finish(self, manifest: &[u8]) -> Result<()> {
        self.open.map_or(Ok(()), |(_, file)| file.sync_all())?;
        for folder in self.root.read_dir()? {
            sync_folder(&folder?.path())?;
        }
        sync_folder(&self.root)?;
        // A temporary file is made private, and takes its name whole.
        let mut file = tempfile::NamedTempFile::new_in(&self.root)?;
        file.write_all(manifest)?;
        file.as_file().sync_all()?;
        file.persist(self.root.join(MANIFEST))?;
        Ok(sync_folder(&self.root)?)
    }
}

/// A name that cannot lead out of its folder, on any system.
fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn private_folder(path: &Path) -> io::Result<()> {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
}

/// Only Unix can open a folder to do this.
fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_cannot_write_outside_the_folder() {
        let outer = tempfile::tempdir().unwrap();
        let mut folder = Folder::create(&outer.path().join("backup")).unwrap();
        for path in ["../x", "files/../../x", "/x", "files/..", "files/a\\..\\x", "x", ""] {
            assert!(folder.append(path.into(), b"x").is_err(), "{path}");
        }
        folder.append("files/1-a".into(), b"x").unwrap();
        assert_eq!(outer.path().read_dir().unwrap().count(), 1);
    }
}
