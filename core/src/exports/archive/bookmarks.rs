//! `bookmarks.html`, for a browser.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
};

use html_escape::{encode_double_quoted_attribute, encode_text};
use teak_proto::pb::CardType;

use crate::{
    cards::Card,
    error::Result,
    exports::{
        snapshot::Folders,
        spool::{Scratch, rewound, scratch},
    },
    ids::SECOND,
    text,
};

const OPENING: &str = "<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV=\"Content-Type\" CONTENT=\"text/html; charset=UTF-8\">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
";

/// Links come by age and leave by folder, so their lines wait in a file.
pub struct Bookmarks {
    lines: Scratch,
    length: u64,
    /// Where each line starts and how long it is, by the place of its folder. Those with none sort first.
    by_folder: BTreeMap<Option<usize>, Vec<(u64, usize)>>,
}

impl Bookmarks {
    pub fn new() -> Result<Self> {
        Ok(Self { lines: scratch()?, length: 0, by_folder: BTreeMap::new() })
    }

    pub fn push(&mut self, card: &Card, folders: &Folders) -> Result<()> {
        let Some(url) = card.details.url.as_deref().filter(|_| card.kind == CardType::Link) else { return Ok(()) };
        let title = card.details.title.as_deref().or(text::non_blank(card.prose())).unwrap_or(url);
        let line = format!(
            "    <DT><A HREF=\"{}\" ADD_DATE=\"{}\" LAST_MODIFIED=\"{}\" TAGS=\"{}\">{}</A>\n",
            encode_double_quoted_attribute(url),
            card.created_at / SECOND,
            card.updated_at / SECOND,
            encode_double_quoted_attribute(&card.details.tags.join(",")),
            encode_text(&text::collapsed(title)),
        );
        let mut places: Vec<_> = card.details.folders.iter().filter_map(|id| folders.place(id)).map(Some).collect();
        if places.is_empty() {
            places.push(None);
        }
        for place in places {
            self.by_folder.entry(place).or_default().push((self.length, line.len()));
        }
        self.length += line.len() as u64;
        Ok(self.lines.write_all(line.as_bytes())?)
    }

    pub fn finish(mut self, folders: &Folders) -> Result<File> {
        let (mut lines, mut page) = (rewound(&mut self.lines)?, scratch()?);
        page.write_all(OPENING.as_bytes())?;
        for (folder, spans) in self.by_folder {
            if let Some(place) = folder {
                writeln!(page, "    <DT><H3>{}</H3>\n    <DL><p>", encode_text(&folders.all[place].name))?;
            }
            for (start, length) in spans {
                let mut line = vec![0; length];
                lines.seek(SeekFrom::Start(start))?;
                lines.read_exact(&mut line)?;
                page.write_all(&line)?;
            }
            if folder.is_some() {
                writeln!(page, "    </DL><p>")?;
            }
        }
        writeln!(page, "</DL><p>")?;
        rewound(&mut page)
    }
}
