//! The long texts that were read from a card. They are stored apart, so that a list never loads them.

use diesel::sql_types::Text;
use serde::{Deserialize, Serialize};
use teak_extract::{MAX_TEXT_CHARS, markdown};
use teak_proto::pb::CardType;

use super::Card;
use crate::{
    error::Result,
    ids,
    search::words::analysis,
    store::{Db, sql},
    text,
    write::Tx,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextKind {
    /// A page's, as Markdown.
    Article,
    Document,
    /// Read in an image, a poster, a preview or a scan.
    Pictured,
}

impl TextKind {
    fn word(self) -> &'static str {
        match self {
            Self::Article => "article",
            Self::Document => "document",
            Self::Pictured => "pictured",
        }
    }

    pub fn plain(self, text: String) -> String {
        if self == Self::Article { markdown::plain(&text) } else { text }
    }
}

/// What a card itself knows of one of its texts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Digest {
    pub hash: i64,
    pub words: u32,
    pub is_truncated: bool,
}

/// A text that is ready to be stored. Making one takes a while, so do it before the write.
pub struct NewText {
    kind: TextKind,
    text: String,
    digest: Digest,
}

impl NewText {
    pub fn new(kind: TextKind, whole: &str, is_truncated: bool) -> Self {
        let kept = text::cut(whole, MAX_TEXT_CHARS);
        let (text, is_truncated) = (text::storable(kept), is_truncated || kept.len() < whole.len());
        let words = analysis::count_words(&kind.plain(text.clone())) as u32;
        Self { kind, digest: Digest { hash: ids::fingerprint([text.as_str()]), words, is_truncated }, text }
    }

    pub fn is_full(&self) -> bool {
        self.text.chars().count() >= MAX_TEXT_CHARS
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

impl Tx<'_> {
    /// A blank text removes the one of its kind. Follow this with `put_card`.
    pub async fn put_text(&mut self, card: &mut Card, new: &NewText) -> Result<()> {
        if new.is_blank() {
            card.details.found.texts.remove(&new.kind);
        } else if card.details.found.texts.insert(new.kind, new.digest) != Some(new.digest) {
            sql!(
                "INSERT INTO card_texts (card, kind, text) VALUES (?, ?, ?)
                 ON CONFLICT (card, kind) DO UPDATE SET text = excluded.text",
                card.key,
                new.kind.word(),
                &new.text,
            )
            .execute(self.db)
            .await?;
        }
        Ok(())
    }
}

/// Deletes the texts that a card no longer has.
pub async fn remove_lost(db: &mut Db, before: &Card, card: &Card) -> Result<()> {
    for kind in before.details.found.texts.keys().filter(|kind| !card.details.found.texts.contains_key(kind)) {
        sql!("DELETE FROM card_texts WHERE card = ? AND kind = ?", card.key, kind.word()).execute(db).await?;
    }
    Ok(())
}

/// Empty if the card has none of this kind.
pub async fn stored(db: &mut Db, card: &Card, kind: TextKind) -> Result<String> {
    if !card.details.found.texts.contains_key(&kind) {
        return Ok(String::new());
    }
    let text = sql!("SELECT text FROM card_texts WHERE card = ? AND kind = ?", card.key, kind.word());
    Ok(text.row::<Text, String>(db).await?.unwrap_or_default())
}

impl Card {
    /// Which text is a link's article. That of a link to a PDF is its document.
    pub fn article(&self) -> Option<(TextKind, Digest)> {
        self.main_text().filter(|_| self.kind == CardType::Link)
    }

    /// Which text is the card's document. That of an image is the words in it.
    pub fn document(&self) -> Option<(TextKind, Digest)> {
        self.text_among(&[if self.kind == CardType::Image { TextKind::Pictured } else { TextKind::Document }])
    }

    fn main_text(&self) -> Option<(TextKind, Digest)> {
        self.text_among(&[TextKind::Article, TextKind::Document])
    }

    fn text_among(&self, kinds: &[TextKind]) -> Option<(TextKind, Digest)> {
        kinds.iter().find_map(|kind| Some((*kind, *self.details.found.texts.get(kind)?)))
    }
}

/// A card's article or document, as a reader sees it.
pub async fn main(db: &mut Db, card: &Card) -> Result<String> {
    let Some((kind, _)) = card.main_text() else { return Ok(String::new()) };
    Ok(kind.plain(stored(db, card, kind).await?))
}

/// Every word of a card that `Card` does not hold.
#[derive(Default)]
pub struct Apart {
    pub main: String,
    pub pictured: String,
    /// Their quotes and notes.
    pub highlights: Vec<String>,
}

impl Apart {
    /// Asks the database nothing about a card that has none.
    pub async fn of(db: &mut Db, card: &Card) -> Result<Self> {
        let mut highlights = Vec::new();
        if card.details.highlight_count > 0 {
            let all = crate::highlights::all(db, card).await?;
            highlights
                .extend(all.into_iter().flat_map(|highlight| [highlight.quote].into_iter().chain(highlight.note)));
        }
        Ok(Self { main: main(db, card).await?, pictured: stored(db, card, TextKind::Pictured).await?, highlights })
    }

    /// Each word once: a scan's are in its document already.
    pub fn read<'a>(&'a self, card: &'a Card) -> [&'a str; 3] {
        let found = &card.details.found;
        let pictured = if found.texts.contains_key(&TextKind::Document) { "" } else { &self.pictured };
        [&self.main, found.transcript.as_deref().unwrap_or(""), pictured]
    }
}
