//! Where a model's files are: in a folder, or on a Hugging Face hub and then in the user's cache.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use reqwest::StatusCode;

#[derive(Clone, Debug)]
pub enum Source {
    Folder(PathBuf),
    Hub { name: String, endpoint: String, cache: PathBuf },
}

impl Source {
    /// A folder that exists, or else a name such as `Xenova/all-MiniLM-L6-v2`, to be kept under `cache`.
    pub fn new(name: &str, endpoint: &str, cache: &Path) -> Result<Self> {
        if Path::new(name).is_dir() {
            return Ok(Self::Folder(fs::canonicalize(name)?));
        }
        let is_part = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        let is_name = name.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model));
        ensure!(is_name, "{name} is neither a folder nor a Hugging Face name such as owner/model");
        Ok(Self::Hub { name: name.into(), endpoint: endpoint.trim_end_matches('/').into(), cache: cache.into() })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Folder(folder) => folder.display().to_string(),
            Self::Hub { name, .. } => name.clone(),
        }
    }

    /// Where the file is or will be on this machine.
    fn local(&self, file: &str) -> PathBuf {
        match self {
            Self::Folder(folder) => folder.join(file),
            Self::Hub { name, cache, .. } => cache.join(name).join(file),
        }
    }

    pub(crate) fn on_disk(&self, file: &str) -> Option<PathBuf> {
        Some(self.local(file)).filter(|path| path.is_file())
    }

    /// The first of `choices` that the model has. One that is already here needs no network.
    pub(crate) async fn first_of(&self, choices: &[&str]) -> Result<PathBuf> {
        if let Some(path) = choices.iter().find_map(|file| self.on_disk(file)) {
            return Ok(path);
        }
        for file in choices {
            if let Some(path) = self.fetch(file).await? {
                return Ok(path);
            }
        }
        bail!("{} has no {}", self.name(), choices.join(" or "))
    }

    /// `None` when the model has no such file.
    pub(crate) async fn fetch(&self, file: &str) -> Result<Option<PathBuf>> {
        let (Self::Hub { name, endpoint, .. }, None) = (self, self.on_disk(file)) else {
            return Ok(self.on_disk(file));
        };
        let path = self.local(file);
        let found = download(&format!("{endpoint}/{name}/resolve/main/{file}"), &path, file).await;
        Ok(found.with_context(|| format!("cannot download {file} of {name}"))?.then_some(path))
    }
}

/// The file appears whole or not at all, so processes can share the cache and a cut-off download leaves nothing.
async fn download(url: &str, path: &Path, file: &str) -> Result<bool> {
    let client = reqwest::Client::builder()
        .user_agent(concat!("teak/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(15))
        .read_timeout(Duration::from_secs(120))
        .build()?;
    // An endpoint's address can hold a password.
    let response = client.get(url).send().await.map_err(reqwest::Error::without_url)?;
    if response.status() == StatusCode::NOT_FOUND {
        return Ok(false);
    }
    let mut response = response.error_for_status().map_err(reqwest::Error::without_url)?;
    let folder = path.parent().context("the cache has no folder")?;
    fs::create_dir_all(folder)?;
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    let megabytes = |bytes: u64| format!("{:.1}", bytes as f64 / 1e6);
    let total = response.content_length().map_or_else(|| "?".into(), megabytes);
    let (mut received, mut reported) = (0, Instant::now());
    tracing::info!("downloading {file} ({total} MB)");
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        partial.write_all(&chunk)?;
        received += chunk.len() as u64;
        if reported.elapsed() >= Duration::from_secs(1) {
            tracing::info!("downloading {file}: {} of {total} MB", megabytes(received));
            reported = Instant::now();
        }
    }
    partial.as_file().sync_all()?;
    partial.persist(path)?;
    Ok(true)
}
