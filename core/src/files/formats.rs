//! Which files can be uploaded, and what kind of card each makes.

use teak_proto::{
    Reason,
    pb::CardType::{self, Audio, Document, Image, Text, Video},
};

use crate::error::{Result, invalid, refuse};

const MAX_NAME_CHARS: usize = 240;
const GENERIC: [&str; 3] = ["application/octet-stream", "application/binary", "binary/octet-stream"];

pub struct Format {
    /// Endings, which start with a dot, or whole names.
    names: &'static str,
    pub extension: &'static str,
    card_type: CardType,
    pub kind: &'static str,
    pub language: Option<&'static str>,
    /// `a/` is short for `application/`, and `+plain` lets `text/plain` pass too.
    mime_types: &'static str,
}

const fn row(
    names: &'static str,
    extension: &'static str,
    card_type: CardType,
    kind: &'static str,
    language: &'static str,
    mime_types: &'static str,
) -> Format {
    Format {
        names,
        extension,
        card_type,
        kind,
        language: if language.is_empty() { None } else { Some(language) },
        mime_types,
    }
}

/// The first that fits wins.
#[rustfmt::skip]
const FORMATS: &[Format] = &[
    row(".tokens.json", "tokens.json", Document, "tokens", "json", "a/json text/json +plain"),
    row("tailwind.config.js", "tailwind.config.js", Document, "source", "javascript",
        "a/javascript text/javascript a/x-javascript +plain"),
    row("theme.css variables.css", "css", Document, "tokens", "css", "text/css +plain"),
    row(".json", "json", Document, "source", "json", "a/json text/json a/ld+json"),
    row(".tsx", "tsx", Document, "source", "tsx", "text/tsx text/typescript a/typescript +plain"),
    row(".jsx", "jsx", Document, "source", "jsx", "text/jsx text/javascript a/javascript +plain"),
    row(".vue", "vue", Document, "source", "markup", "text/x-vue a/x-vue +plain"),
    row(".svelte", "svelte", Document, "source", "markup", "text/x-svelte a/x-svelte +plain"),
    row(".html .htm", "html", Document, "source", "markup", "text/html a/xhtml+xml +plain"),
    row(".css", "css", Document, "source", "css", "text/css +plain"),
    row(".md .markdown", "md", Text, "markdown", "markdown", "text/markdown text/x-markdown +plain"),
    row(".mdx", "mdx", Document, "markdown", "mdx", "text/mdx text/x-mdx text/markdown +plain"),
    row(".txt", "txt", Document, "text", "text", "text/plain"),
    row(".rtf", "rtf", Document, "text", "text", "a/rtf text/rtf"),
    row(".csv", "csv", Document, "text", "csv", "text/csv a/csv a/vnd.ms-excel +plain"),
    row(".pdf", "pdf", Document, "pdf", "", "a/pdf"),
    row(".docx", "docx", Document, "office", "", "a/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    row(".pptx", "pptx", Document, "office", "", "a/vnd.openxmlformats-officedocument.presentationml.presentation"),
    row(".xlsx", "xlsx", Document, "office", "", "a/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    row(".doc", "doc", Document, "office", "", "a/msword"),
    row(".ppt", "ppt", Document, "office", "", "a/vnd.ms-powerpoint"),
    row(".xls", "xls", Document, "office", "", "a/vnd.ms-excel"),
    row(".pages", "pages", Document, "office", "", "a/vnd.apple.pages"),
    row(".numbers", "numbers", Document, "office", "", "a/vnd.apple.numbers"),
    row(".zip", "zip", Document, "archive", "", "a/zip a/x-zip-compressed"),
    row(".fig", "fig", Document, "design", "", "a/octet-stream a/x-figma a/figma"),
    row(".gif", "gif", Video, "motion", "", "image/gif"),
    row(".webm", "webm", Video, "motion", "", "video/webm"),
    row(".mp4", "mp4", Video, "motion", "", "video/mp4 a/mp4"),
    row(".mov .m4v", "mov", Video, "motion", "", "video/quicktime video/x-m4v"),
    row(".mkv .avi .mpeg .mpg .wmv", "video", Video, "motion", "",
        "video/x-matroska video/x-msvideo video/mpeg video/x-ms-wmv"),
    row(".png", "png", Image, "image", "", "image/png"),
    row(".jpg .jpeg", "jpg", Image, "image", "", "image/jpeg image/jpg image/pjpeg"),
    row(".webp", "webp", Image, "image", "", "image/webp"),
    row(".avif", "avif", Image, "image", "", "image/avif"),
    row(".svg", "svg", Image, "image", "markup", "image/svg+xml a/xml text/xml"),
    row(".heic .heif", "heic", Image, "image", "", "image/heic image/heif image/heic-sequence"),
    row(".bmp .tif .tiff", "image", Image, "image", "", "image/bmp image/tiff"),
    row(".mp3", "mp3", Audio, "audio", "", "audio/mpeg audio/mp3"),
    row(".wav", "wav", Audio, "audio", "", "audio/wav audio/x-wav"),
    row(".m4a .mp4", "m4a", Audio, "audio", "", "audio/mp4 audio/x-m4a"),
    row(".aac", "aac", Audio, "audio", "", "audio/aac"),
    row(".flac .ogg .oga .opus", "audio", Audio, "audio", "", "audio/flac audio/ogg audio/opus"),
    row(".webm", "webm", Audio, "audio", "", "audio/webm"),
];

impl Format {
    fn knows(&self, name: &str) -> bool {
        self.names.split(' ').any(|known| if known.starts_with('.') { name.ends_with(known) } else { name == known })
    }

    fn listed(&self) -> impl Iterator<Item = String> {
        let in_full =
            |short: &str| short.strip_prefix("a/").map_or_else(|| short.into(), |rest| format!("application/{rest}"));
        self.mime_types.split(' ').filter(|short| *short != "+plain").map(in_full)
    }

    fn lists(&self, mime_type: &str) -> bool {
        self.listed().any(|listed| listed == mime_type)
    }
}

/// A file's name and type as they are stored.
pub struct Described {
    pub name: String,
    pub mime_type: String,
    pub card_type: CardType,
    pub format: &'static Format,
}

impl Described {
    pub fn new(name: &str, mime_type: &str) -> Result<Self> {
        let name = name.trim();
        let is_path = matches!(name, "." | "..") || name.contains(|c: char| c == '/' || c == '\\' || c.is_control());
        if is_path || !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
            return Err(invalid(format!("fileName: must be 1 to {MAX_NAME_CHARS} characters, and not a path")));
        }
        let (lower_name, sent) = (name.to_lowercase(), essence(mime_type));
        if sent.is_empty() {
            return Err(invalid("mimeType: may not be blank"));
        }
        let by_name = || FORMATS.iter().filter(|format| format.knows(&lower_name));
        // WebM and MP4 hold either sound or pictures.
        let named =
            by_name().find(|format| format.card_type == Audio && format.lists(&sent)).or_else(|| by_name().next());
        let Some(format) = named else {
            let format = FORMATS.iter().find(|format| !is_generic(&sent) && format.lists(&sent));
            let format = format.ok_or_else(|| invalid(format!("fileName: Teak does not take files like {name}")))?;
            let card_type = if format.card_type == Text { Document } else { format.card_type };
            return Ok(Self { name: name.into(), mime_type: sent, card_type, format });
        };
        let usual = format.listed().next().unwrap_or_default();
        let mime_type = if is_generic(&sent) { usual.clone() } else { sent };
        if !(format.lists(&mime_type) || (mime_type == "text/plain" && format.mime_types.ends_with("+plain"))) {
            return Err(refuse(Reason::TypeMismatch, format!("mimeType: {name} should be {usual}, not {mime_type}")));
        }
        Ok(Self { name: name.into(), mime_type, card_type: format.card_type, format })
    }
}

/// In lower case and without parameters.
pub fn essence(mime_type: &str) -> String {
    mime_type.split(';').next().unwrap_or("").trim().to_ascii_lowercase()
}

pub fn is_generic(mime_type: &str) -> bool {
    GENERIC.contains(&mime_type)
}
