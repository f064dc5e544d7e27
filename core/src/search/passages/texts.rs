//! The texts that passages are cut from, and a passage's place in one.

use std::{borrow::Cow, ops::Range};

use teak_extract::markdown;
use teak_proto::pb::{CardType, ContentKind};

use super::cut::cut;
use crate::{
    cards::{
        Card,
        texts::{self, Digest, TextKind},
    },
    error::Result,
    store::Db,
};

/// It is stored with the passage's vector, so the tags are part of the format.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, prost::Message)]
pub struct Place {
    /// The `ContentKind` of the text.
    #[prost(int32, tag = "1")]
    kind: i32,
    #[prost(uint32, tag = "2")]
    start: u32,
    #[prost(uint32, tag = "3")]
    end: u32,
}

impl Place {
    /// In the text as it is stored.
    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_in(self, text: &Text) -> bool {
        self.kind == text.kind as i32
    }
}

pub struct Text {
    /// Unspecified for one that nobody can ask for, which gives a card meaning but cannot be cited.
    pub kind: ContentKind,
    pub stored: String,
    is_markdown: bool,
}

impl Text {
    pub fn new(kind: ContentKind, stored: impl Into<String>) -> Self {
        Self { kind, stored: stored.into(), is_markdown: false }
    }

    pub fn of_chapter(stored: impl Into<String>) -> Self {
        Self::new(ContentKind::Content, stored)
    }

    /// A note's own text and all that was read from a card, each word once.
    pub async fn of_card(db: &mut Db, card: &Card) -> Result<Vec<Self>> {
        let (found, mut all) = (&card.details.found, Vec::new());
        if matches!(card.kind, CardType::Text | CardType::Quote) && !card.prose().is_empty() {
            all.push(Self::new(ContentKind::Content, &card.content));
        }
        for &stored_as in found.texts.keys() {
            let is_this = |text: Option<(TextKind, Digest)>| text.is_some_and(|(kind, _)| kind == stored_as);
            let kind = match stored_as {
                _ if is_this(card.document()) => ContentKind::Document,
                _ if is_this(card.article()) => ContentKind::Article,
                // A scan's words are in its document already.
                TextKind::Pictured if found.texts.contains_key(&TextKind::Document) => continue,
                _ => ContentKind::Unspecified,
            };
            let stored = texts::stored(db, card, stored_as).await?;
            all.push(Self { kind, stored, is_markdown: stored_as == TextKind::Article });
        }
        all.extend(found.transcript.as_ref().map(|text| Self::new(ContentKind::Transcript, text)));
        Ok(all)
    }

    pub fn can_be_cited(&self) -> bool {
        self.kind != ContentKind::Unspecified
    }

    pub fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for run in self.between_pictures() {
            let (kind, at) = (self.kind as i32, |offset: usize| (run.start + offset) as u32);
            let spans = cut(&self.stored[run.clone()]);
            places.extend(spans.into_iter().map(|span| Place { kind, start: at(span.start), end: at(span.end) }));
        }
        places
    }

    /// All but the blocks that are only pictures.
    fn between_pictures(&self) -> Vec<Range<usize>> {
        let (mut runs, mut start, mut at) = (Vec::new(), 0, 0);
        if self.is_markdown {
            for block in self.stored.split_inclusive("\n\n") {
                if block.contains("![") && markdown::plain(block).is_empty() {
                    runs.push(start..at);
                    start = at + block.len();
                }
                at += block.len();
            }
        }
        runs.push(start..self.stored.len());
        runs
    }

    /// A passage as a reader sees it.
    pub fn plain(&self, place: Place) -> Cow<'_, str> {
        let passage = &self.stored[place.bytes()];
        if self.is_markdown { markdown::plain(passage).into() } else { passage.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_of_pictures_is_in_no_passage() {
        let stored = "![A leaf. Green](a)\n\nTea is a [leaf](b).\n\n[![](c)](d)\n\nIt is dried.".to_owned();
        let text = Text { kind: ContentKind::Article, stored, is_markdown: true };
        let passages: Vec<_> = text.places().into_iter().map(|place| text.plain(place)).collect();
        assert_eq!(passages, ["Tea is a leaf.", "It is dried."]);
    }
}
