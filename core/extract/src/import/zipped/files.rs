//! The files of a ZIP, read within a bound. Nothing is ever written under a name that the ZIP gives.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, Write},
};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;
use zip::{CompressionMethod, ZipArchive};

use super::file_name;
use crate::{
    import::entry::{Item, Packed},
    text,
};

const MAX_FILE_BYTES: u64 = 100 << 20;

pub struct Zip {
    archive: ZipArchive<BufReader<File>>,
    /// Each file's index, by its path after `root`. Hidden files are left out.
    files: BTreeMap<String, usize>,
    /// The one folder that holds everything, with its slash, or else empty.
    pub root: String,
    stated_bytes: u64,
    /// Many entries may name one file, so each use counts.
    bytes_left: u64,
}

impl Zip {
    /// Nothing can be read until [`Self::allow`] has set a bound.
    pub fn open(file: File) -> Result<Self> {
        let mut archive = ZipArchive::new(BufReader::new(file)).context("the ZIP is damaged or cut short")?;
        let (mut files, mut stated_bytes) = (Vec::new(), 0_u64);
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).context("the ZIP is damaged")?;
            // macOS writes UTF-8 without saying so, and decomposed. Some Windows tools write backslashes.
            let name: String = str::from_utf8(entry.name_raw()).unwrap_or(entry.name()).nfc().collect();
            let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
            let is_hidden = parts.iter().any(|part| part.starts_with('.') || *part == "__MACOSX");
            if entry.is_file() && !is_hidden && !parts.is_empty() {
                ensure!(!entry.encrypted(), "the ZIP is encrypted with a password");
                stated_bytes = stated_bytes.saturating_add(entry.size());
                files.push((parts.join("/"), index));
            }
        }
        let first = files.first().and_then(|(path, _)| path.split_once('/')).map(|(folder, _)| format!("{folder}/"));
        let root = first.filter(|root| files.iter().all(|(path, _)| path.starts_with(root))).unwrap_or_default();
        let files = files.into_iter().map(|(path, index)| (path[root.len()..].to_owned(), index)).collect();
        Ok(Self { archive, files, root, stated_bytes, bytes_left: 0 })
    }

    pub fn allow(&mut self, bytes: u64) -> Result<()> {
        ensure!(self.stated_bytes <= bytes, "the ZIP unpacks to more than {} MiB", bytes >> 20);
        self.bytes_left = bytes;
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn bytes(&mut self, path: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(path, MAX_FILE_BYTES, &mut bytes)?;
        Ok(bytes)
    }

    pub fn text(&mut self, path: &str) -> Result<String> {
        text::decode(&self.bytes(path)?)
    }

    /// A file of any size, to be read while others are looked up. It is left after any UTF-8 byte order mark.
    pub fn unpack(&mut self, path: &str) -> Result<BufReader<File>> {
        let mut file = tempfile::tempfile().context("could not make a temporary file")?;
        self.copy(path, u64::MAX, &mut file)?;
        file.rewind()?;
        let mut file = BufReader::new(file);
        if file.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
            file.consume(3);
        }
        Ok(file)
    }

    /// For core to copy out.
    pub fn packed(&mut self, path: &str) -> Result<Packed> {
        Ok(self.claim(path, MAX_FILE_BYTES)?.1)
    }

    /// A card that is only a file, whose type core finds.
    pub fn attachment(&mut self, path: &str) -> Result<Item> {
        Ok(Item { file: Some(self.packed(path)?), ..Item::default() })
    }

    /// No more is read than the size that was stated and counted.
    fn copy(&mut self, path: &str, most: u64, to: &mut impl Write) -> Result<()> {
        let (index, Packed { size, .. }) = self.claim(path, most)?;
        let failed = || format!("{path:.200} could not be unpacked");
        let mut file = self.archive.by_index(index).with_context(failed)?.take(size.saturating_add(1));
        let copied = io::copy(&mut file, to).with_context(failed)?;
        ensure!(copied == size, "{path:.200} does not have the size that the ZIP states");
        Ok(())
    }

    fn claim(&mut self, path: &str, most: u64) -> Result<(usize, Packed)> {
        let index = self.files.get(&path.nfc().collect::<String>()).copied();
        let index = index.with_context(|| format!("the ZIP has no {path:.200}"))?;
        let entry = self.archive.by_index_raw(index).context("the ZIP is damaged")?;
        let is_deflated = entry.compression() == CompressionMethod::Deflated;
        let is_supported = is_deflated || entry.compression() == CompressionMethod::Stored;
        ensure!(is_supported, "{path:.200} is not compressed with Deflate, the only method that Teak reads");
        ensure!(entry.size() <= most, "{path:.200} is larger than {} MiB", most >> 20);
        let left = self.bytes_left.checked_sub(entry.size());
        self.bytes_left = left.context("the ZIP has already unpacked to as much as an import may")?;
        let packed = Packed {
            path: path.into(),
            name: file_name(path).into(),
            mime_type: String::new(),
            start: entry.data_start().context("the ZIP is damaged")?,
            packed_size: entry.compressed_size(),
            size: entry.size(),
            is_deflated,
            crc32: entry.crc32(),
        };
        Ok((index, packed))
    }
}
