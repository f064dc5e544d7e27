//! EPUB 2 and 3.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use percent_encoding::percent_decode_str;
use rbook::{Epub, epub::metadata::EpubMetadata};
use unicode_normalization::UnicodeNormalization;
use url::Url;
use zip::ZipArchive;

use super::{
    About, Book,
    contents::{self, Mark},
    flow::{Addresses, Flow, WithinOneFile},
    render,
};
use crate::{Rendition, Source, image_type, page, picture};

const MAX_ENTRIES: usize = 10_000;
const MAX_UNPACKED: u64 = 512 << 20;
const MAX_DOCUMENT: u64 = 40 << 20;
/// Of all pictures together. No honest picture shrinks much in a ZIP.
const MAX_IMAGE_BYTES: u64 = 150 << 20;
const DRM: &str = "the book is locked with DRM, which Teak cannot open";

pub fn read(bytes: Vec<u8>) -> Result<Book> {
    let bytes: Arc<[u8]> = bytes.into();
    let mut archive = Archive::open(bytes.clone())?;
    let open = |skip_toc| Epub::options().strict(false).skip_toc(skip_toc).read(Cursor::new(bytes.clone()));
    let epub = open(false).or_else(|_| open(true)).map_err(|fault| anyhow!("the file is not an EPUB: {fault}"))?;

    let (mut flow, mut missing) = (Flow::default(), Vec::new());
    for item in epub.spine().iter() {
        let Some(entry) = item.manifest_entry() else {
            missing.push(item.idref().to_owned());
            continue;
        };
        let Some(name) = archive.place_from_root(entry.href().as_str()) else { continue };
        if flow.places.contains_key(&name) {
            continue;
        }
        let Some(bytes) = archive.read(&name, MAX_DOCUMENT)? else {
            let written = entry.href_raw().as_str();
            let is_outside = written.starts_with('/') || written.contains("..") || written.contains(':');
            ensure!(!is_outside, "the book names a path outside itself: {written:.100}");
            missing.push(written.to_owned());
            continue;
        };
        archive.base = archive.root().join(entry.href().as_str())?;
        let html = match image_type(&bytes)
            .filter(|kind| *kind != "image/svg+xml" && entry.media_type().starts_with("image/"))
        {
            Some(_) => "<img src=\"#\">".into(),
            // EPUB asks for UTF-8, and converters leave in the `<meta>` of what they converted.
            None => page::decode(&bytes, str::from_utf8(&bytes).is_ok().then_some("utf-8")),
        };
        ensure!(!archive.has_licence || html.trim_start().starts_with('<'), DRM);
        flow.files.push(flow.len());
        flow.add(&name, &html, &mut archive)?;
    }
    let lack = missing
        .first()
        .map(|first| format!("{} of its parts are missing from the file, such as {first:.100}", missing.len()));
    if let Some(lack) = lack.as_ref().filter(|_| flow.letters(0..flow.len()) == 0) {
        bail!("the book has no text: {lack}");
    }

    let root = epub.toc().contents();
    let entries = root.iter().flat_map(|root| root.flatten());
    let mut marks: Vec<Mark> = entries
        .filter_map(|entry| {
            let place = archive.place_from_root(entry.href()?.as_str())?;
            let at = flow.places.get(&place).or_else(|| flow.places.get(place.split_once('#')?.0))?;
            Some(Mark { at: *at, depth: entry.depth(), title: entry.label().into() })
        })
        .collect();
    let has_contents = contents::is_useful(&flow, &marks);
    if !has_contents {
        marks = contents::from_headings(&flow);
    }
    contents::add_unlisted_files(&flow, &mut marks, has_contents);

    let cover = epub.manifest().cover_image().and_then(|cover| archive.place_from_root(cover.href().as_str()));
    let cover = cover.and_then(|name| archive.read(&name, MAX_DOCUMENT).ok().flatten());
    let is_right_to_left = epub.spine().page_direction() == rbook::ebook::spine::PageDirection::RightToLeft;
    let about = about(&epub.metadata());
    // Vertical Japanese turns its pages that way too, but reads from the left once it is set in lines.
    let is_right_to_left =
        is_right_to_left && !about.language.as_ref().is_some_and(|tag| tag.starts_with("ja") || tag.starts_with("zh"));
    Ok(Book {
        about: About { is_right_to_left, ..about },
        chapters: super::chapters(&flow, marks)?,
        cover: cover.and_then(|bytes| picture::cover(bytes, Source::Image)),
        images: archive.images,
        pages: None,
        warning: lack,
    })
}

fn about(metadata: &EpubMetadata) -> About {
    // Publishers put markup in a description.
    let as_text = |html: &str| {
        let mut flow = Flow::default();
        flow.add("", html, &mut WithinOneFile).ok().map(|()| render::plain(&flow.pieces))
    };
    About {
        title: metadata.title().map(|title| title.value().into()),
        authors: metadata.creators().map(|creator| creator.value().into()).collect(),
        language: metadata.language().map(|language| language.value().into()),
        description: metadata.description().and_then(|description| as_text(description.value())),
        genres: metadata.tags().map(|tag| tag.value().into()).collect(),
        year: metadata.published_entry().and_then(|date| date.value().get(..4)?.parse().ok()),
        is_right_to_left: false,
    }
}

struct Archive {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    /// Each entry's index, under its own name and under the loose form of that.
    entries: HashMap<String, usize>,
    has_licence: bool,
    /// The address of the document that is being read.
    base: Url,
    images: Vec<Rendition>,
    image_places: HashMap<String, Option<usize>>,
    image_bytes: u64,
}

/// Books made on Windows and macOS name their files in another case or normal form than they store them.
fn loose(name: &str) -> String {
    name.replace('\\', "/").nfc().collect::<String>().to_lowercase()
}

impl Archive {
    fn open(bytes: Arc<[u8]>) -> Result<Self> {
        let mut zip =
            ZipArchive::new(Cursor::new(bytes)).map_err(|_| anyhow!("the file is cut short, or is not an EPUB"))?;
        ensure!(zip.len() <= MAX_ENTRIES, "the book has more than {MAX_ENTRIES} files inside");
        let (mut entries, mut unpacked) = (HashMap::new(), 0_u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).context("the file is damaged")?;
            // EPUB's names are UTF-8, whether or not the ZIP says so.
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let leaves = name.starts_with(['/', '\\']) || name.split(['/', '\\']).any(|part| part == "..");
            ensure!(!leaves, "the book names a path outside itself: {name:.100}");
            ensure!(!entry.encrypted(), "the file is encrypted with a password");
            unpacked = unpacked.saturating_add(entry.size());
            entries.entry(loose(&name)).or_insert(index);
            entries.insert(name, index);
        }
        ensure!(unpacked <= MAX_UNPACKED, "the book unpacks to more than {} MiB", MAX_UNPACKED >> 20);
        let has_licence = ["rights.xml", "license.lcpl", "sinf.xml"]
            .iter()
            .any(|name| entries.contains_key(&format!("meta-inf/{name}")));
        let (base, images, image_places) = (Url::parse("epub:/")?, Vec::new(), HashMap::new());
        let mut archive = Self { zip, entries, has_licence, base, images, image_places, image_bytes: 0 };
        let encryption = archive.read("META-INF/encryption.xml", MAX_DOCUMENT)?.unwrap_or_default();
        // Fonts are scrambled by other means, in free books too.
        let has_cipher = ["xmlenc#aes", "xmlenc11#aes", "xmlenc#rsa", "itunes.apple.com"];
        ensure!(!has_cipher.iter().any(|cipher| String::from_utf8_lossy(&encryption).contains(cipher)), DRM);
        Ok(archive)
    }

    fn root(&self) -> Url {
        self.base.join("/").unwrap_or_else(|_| self.base.clone())
    }

    fn place_from_root(&self, href: &str) -> Option<String> {
        Some(name_of(&self.root().join(href).ok()?))
    }

    /// `None` if there is no such entry. The size that the ZIP states is not believed.
    fn read(&mut self, name: &str, most: u64) -> Result<Option<Vec<u8>>> {
        let Some(&index) = self.entries.get(name).or_else(|| self.entries.get(&loose(name))) else { return Ok(None) };
        let mut bytes = Vec::new();
        let damaged = || format!("the file is damaged at {name:.100}");
        self.zip.by_index(index).with_context(damaged)?.take(most + 1).read_to_end(&mut bytes).with_context(damaged)?;
        ensure!(bytes.len() as u64 <= most, "{name:.100} unpacks to more than {} MiB", most >> 20);
        Ok(Some(bytes))
    }
}

fn name_of(address: &Url) -> String {
    let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let fragment = address.fragment().filter(|id| !id.is_empty()).map(|id| format!("#{}", decoded(id)));
    decoded(address.path().trim_start_matches('/')) + &fragment.unwrap_or_default()
}

impl Addresses for Archive {
    fn place(&self, href: &str) -> Option<String> {
        self.base.join(href).ok().filter(|address| address.scheme() == "epub").as_ref().map(name_of)
    }

    /// A picture that is missing, damaged or one too many is left out.
    fn image(&mut self, source: &str) -> Option<usize> {
        let name = self.place(source)?;
        if let Some(&known) = self.image_places.get(&name) {
            return known;
        }
        self.image_places.insert(name.clone(), None);
        let bytes = self.read(&name, MAX_DOCUMENT.min(MAX_IMAGE_BYTES - self.image_bytes)).ok()??;
        self.image_bytes += bytes.len() as u64;
        self.images.push(Rendition { mime_type: image_type(&bytes)?.into(), bytes });
        self.image_places.insert(name, Some(self.images.len() - 1));
        Some(self.images.len() - 1)
    }
}
