//! Small books to upload.

use std::io::{Cursor, Write};

use fastrand::Rng;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::samples::{pdf_of, stream};

pub const TITLE: &str = "The Harbour Year";
pub const AUTHOR: &str = "Harbour Board";
/// The chapters of [`harbour`].
pub const SLUGS: [&str; 4] = ["1-tides", "2-replication", "3-the-old-mans-boat", "4-winter"];
pub const CHAPTERS: [(&str, &str); 4] = [
    (
        "Tides",
        "<p>🌊 The spring tide covers the causeway twice in every month.</p>\
        <p>“It’s a slow road — wait…” said the pilot. The neap tide leaves the causeway dry.</p>",
    ),
    ("Replication", "<p>Every log is copied into a second ledger, which is kept in the lighthouse.</p>"),
    ("The Old Man's Boat", "<p>The hull was tarred each autumn, and the oars were left in the loft.</p>"),
    ("Winter", "<p>No ferry sails while there is ice on the slipway.</p>"),
];

pub const XHTML: &str = "application/xhtml+xml";
const CONTAINER: &str = r#"<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
    <rootfile full-path="OPS/book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#;

/// An EPUB 3, unless it is given an NCX. Its package is in the folder `OPS`.
#[derive(Default)]
pub struct Epub {
    metadata: String,
    manifest: String,
    spine: String,
    spine_attributes: String,
    files: Vec<(String, Vec<u8>)>,
}

impl Epub {
    pub fn new(title: &str, language: &str) -> Self {
        Self::default().metadata(&format!("<dc:title>{title}</dc:title><dc:language>{language}</dc:language>"))
    }

    /// In English, with a file and an entry in the contents for each heading and the markup that follows it.
    pub fn of(title: &str, chapters: &[(&str, &str)]) -> Self {
        let (mut epub, mut entries) = (Self::new(title, "en"), String::new());
        for (index, (heading, body)) in chapters.iter().enumerate() {
            let name = format!("{index}.xhtml");
            epub = epub.page(&name, &format!("<h1>{heading}</h1>{body}"));
            entries += &entry(&name, heading, "");
        }
        epub.contents(&entries)
    }

    pub fn metadata(mut self, elements: &str) -> Self {
        self.metadata += elements;
        self
    }

    pub fn by(self, author: &str) -> Self {
        self.metadata(&format!("<dc:creator>{author}</dc:creator>"))
    }

    pub fn right_to_left(mut self) -> Self {
        self.spine_attributes += r#" page-progression-direction="rtl""#;
        self
    }

    /// Adds to the archive a file that the manifest does not name.
    pub fn file(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.push((path.into(), bytes.into()));
        self
    }

    /// Adds a file to the archive and the manifest.
    pub fn item(mut self, name: &str, attributes: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.manifest += &format!(r#"<item href="{name}" {attributes}/>"#);
        self.file(&format!("OPS/{name}"), bytes)
    }

    /// Adds to the manifest and the spine, but not to the archive.
    pub fn naming(mut self, href: &str) -> Self {
        let id = format!("page{}", self.spine.matches('<').count());
        self.manifest += &format!(r#"<item id="{id}" href="{href}" media-type="{XHTML}"/>"#);
        self.spine += &format!(r#"<itemref idref="{id}"/>"#);
        self
    }

    pub fn page(self, name: &str, body: &str) -> Self {
        self.naming(name).file(&format!("OPS/{name}"), page(body))
    }

    /// A navigation document, outside the spine, made of [`entry`]s.
    pub fn contents(self, entries: &str) -> Self {
        let list = page(&format!(r#"<nav epub:type="toc"><ol>{entries}</ol></nav>"#));
        self.item("nav.xhtml", &format!(r#"id="nav" media-type="{XHTML}" properties="nav""#), list)
    }

    /// The contents of an EPUB 2: each address with its label.
    pub fn ncx(mut self, entries: &[(&str, &str)]) -> Self {
        let mut points = String::new();
        for (index, (href, label)) in entries.iter().enumerate() {
            points += &format!(r#"<navPoint id="n{index}"><navLabel><text>{label}</text></navLabel>"#);
            points += &format!(r#"<content src="{href}"/></navPoint>"#);
        }
        self.spine_attributes += r#" toc="ncx""#;
        let ncx = format!(r#"<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><navMap>{points}</navMap></ncx>"#);
        self.item("toc.ncx", r#"id="ncx" media-type="application/x-dtbncx+xml""#, ncx)
    }

    /// The archive, still open.
    pub fn archive(self) -> ZipWriter<Cursor<Vec<u8>>> {
        let Self { metadata, manifest, spine, spine_attributes, files } = self;
        let version = if spine_attributes.contains("ncx") { "2.0" } else { "3.0" };
        let package = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?><package xmlns="http://www.idpf.org/2007/opf" version="{version}">
            <metadata xmlns:dc="http://purl.org/dc/elements/1.1/">{metadata}</metadata>
            <manifest>{manifest}</manifest><spine{spine_attributes}>{spine}</spine></package>"#
        );
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |path: &str, bytes: &[u8]| {
            let as_it_is = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            archive.start_file(path, as_it_is).unwrap();
            archive.write_all(bytes).unwrap();
        };
        add("mimetype", b"application/epub+zip");
        add("META-INF/container.xml", CONTAINER.as_bytes());
        add("OPS/book.opf", package.as_bytes());
        for (path, bytes) in &files {
            add(path, bytes);
        }
        archive
    }

    pub fn bytes(self) -> Vec<u8> {
        self.archive().finish().unwrap().into_inner()
    }
}

pub fn page(body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
        <html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
        <head><title>Running head</title></head><body>{body}</body></html>"#
    )
}

/// An entry in a navigation document, with those below it.
pub fn entry(href: &str, label: &str, children: &str) -> String {
    let children = if children.is_empty() { String::new() } else { format!("<ol>{children}</ol>") };
    format!(r#"<li><a href="{href}">{label}</a>{children}</li>"#)
}

pub fn harbour() -> Vec<u8> {
    Epub::of(TITLE, &CHAPTERS).by(AUTHOR).bytes()
}

/// A book of one chapter, `1-only`, of one paragraph.
pub fn leaflet(title: &str, paragraph: &str) -> Vec<u8> {
    Epub::of(title, &[("Only", format!("<p>{paragraph}</p>").as_str())]).bytes()
}

/// A sentence of this many words, which differs with the seed.
pub fn prose(seed: usize, words: usize) -> String {
    const WORDS: [&str; 16] = [
        "anchor", "beacon", "cable", "dune", "eel", "gull", "hawser", "inlet", "jetty", "keel", "mast", "net", "quay",
        "rope", "sail", "wharf",
    ];
    let mut rng = Rng::with_seed(seed as u64);
    let rest: Vec<_> = (1..words).map(|_| WORDS[rng.usize(..WORDS.len())]).collect();
    format!("The {}.", rest.join(" "))
}

/// Four lines of prose on each page. `headings` are set large, above the prose of their pages, and `outline` is the
/// PDF's own contents. Pages count from 1.
pub fn pdf(pages: usize, headings: &[(usize, &str)], outline: &[(usize, &str)]) -> Vec<u8> {
    let page_object = |page: usize| 4 + page * 2;
    let first_mark = page_object(pages + 1);
    let kids: Vec<_> = (1..=pages).map(|page| format!("{} 0 R", page_object(page))).collect();
    let (outlines, marks) = match outline.len() {
        0 => ("", String::new()),
        count => ("/Outlines 5 0 R", format!("/First {first_mark} 0 R /Last {} 0 R", first_mark + count - 1)),
    };
    let mut objects = Vec::from(
        [
            format!("<< /Type /Catalog /Pages 2 0 R {outlines} >>"),
            format!("<< /Type /Pages /Kids [{}] /Count {pages} >>", kids.join(" ")),
            "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>".to_owned(),
            format!("<< /Title (Sailing Directions) /Author ({AUTHOR}) >>"),
            format!("<< /Type /Outlines {marks} /Count {} >>", outline.len()),
        ]
        .map(String::into_bytes),
    );
    for page in 1..=pages {
        let mut drawing = String::new();
        for (_, heading) in headings.iter().filter(|(at, _)| *at == page) {
            drawing += &format!("BT /F1 24 Tf 72 640 Td ({heading}) Tj ET\n");
        }
        for (index, line) in lines_of(page).iter().enumerate() {
            drawing += &format!("BT /F1 11 Tf 72 {} Td ({line}) Tj ET\n", 590 - index * 14);
        }
        let parts = format!("/Resources << /Font << /F1 3 0 R >> >> /Contents {} 0 R", page_object(page) + 1);
        objects.push(format!("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] {parts} >>").into_bytes());
        objects.push(stream("", drawing.as_bytes()));
    }
    for (index, (page, title)) in outline.iter().enumerate() {
        let previous = if index > 0 { format!("/Prev {} 0 R", first_mark + index - 1) } else { String::new() };
        let is_last = index + 1 == outline.len();
        let next = if is_last { String::new() } else { format!("/Next {} 0 R", first_mark + index + 1) };
        let place = format!("/Dest [{} 0 R /Fit]", page_object(*page));
        objects.push(format!("<< /Title ({title}) /Parent 5 0 R {place} {previous} {next} >>").into_bytes());
    }
    pdf_of(&objects, "/Info 4 0 R")
}

/// The prose on a page of [`pdf`].
pub fn lines_of(page: usize) -> [String; 4] {
    [0, 1, 2, 3].map(|line| prose(page * 4 + line, 12))
}

/// Six pages, in chapters that start on the first, the third and the fifth.
pub fn outlined_pdf() -> Vec<u8> {
    pdf(6, &[], &[(1, "Approach"), (3, "Anchorage"), (5, "Departure")])
}
