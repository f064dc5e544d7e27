//! `cards.csv`, for a spreadsheet.

use std::{fs::File, io::Write};

use anyhow::Context;
use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::published::Published;
use crate::{
    error::Result,
    exports::spool::{Scratch, rewound, scratch},
};

const COLUMNS: &str = "id type title url content notes tags aiTags aiSummary folders isFavorited isArchived createdAt \
                       sourceUrl sourceTitle";

pub struct Table(csv::Writer<Scratch>);

impl Table {
    pub fn new() -> Result<Self> {
        let mut file = scratch()?;
        // Without this mark, Excel does not take it for UTF-8.
        file.write_all("\u{feff}".as_bytes())?;
        let rows = WriterBuilder::new().quote_style(QuoteStyle::Always).terminator(Terminator::CRLF).from_writer(file);
        let mut table = Self(rows);
        table.row(COLUMNS.split(' '))?;
        Ok(table)
    }

    pub fn push(&mut self, card: &Published) -> Result<()> {
        self.row([
            card.id,
            card.kind.word(),
            card.metadata_title.unwrap_or_default(),
            card.url.unwrap_or_default(),
            card.content,
            card.notes.unwrap_or_default(),
            card.tags.join(", ").as_str(),
            card.ai_tags.join(", ").as_str(),
            card.ai_summary.unwrap_or_default(),
            card.folders.join(", ").as_str(),
            card.is_favorited.to_string().as_str(),
            card.is_archived.to_string().as_str(),
            card.created_at.iso.as_str(),
            card.source_url.unwrap_or_default(),
            card.source_title.unwrap_or_default(),
        ])
    }

    fn row<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) -> Result<()> {
        Ok(self.0.write_record(cells.into_iter().map(inert)).context("cannot write a row")?)
    }

    pub fn finish(self) -> Result<File> {
        rewound(&mut self.0.into_inner().map_err(|fault| fault.into_error())?)
    }
}

/// So that a spreadsheet does not run it as a formula.
fn inert(cell: &str) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell.into() }
}
