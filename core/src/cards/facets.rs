//! The values that a card is looked up by.

use std::collections::BTreeSet;

use diesel::sql_types::Text;
use teak_proto::pb::CardType;

use super::{Card, links, styles, web_url};
use crate::{
    error::Result,
    store::{Db, Sql, sql},
    tags,
    write::Tx,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    /// Own and added tags, folded.
    Tag,
    /// The stems of a tag that a person gave to a card that is not hidden.
    OwnTag,
    Site,
    /// The id of a folder that the card is in.
    Folder,
    /// The hash that all spellings of one link share.
    SameLink,
    /// The id of a card that this one names.
    LinksTo,
    /// What it was imported from.
    Origin,
    Hex,
    Hue,
    Style,
    Category,
}

impl From<Facet> for Sql {
    fn from(facet: Facet) -> Self {
        facet.word().into()
    }
}

impl Facet {
    fn word(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::OwnTag => "own",
            Self::Site => "site",
            Self::Folder => "folder",
            Self::SameLink => "link",
            Self::LinksTo => "to",
            Self::Origin => "origin",
            Self::Hex => "hex",
            Self::Hue => "hue",
            Self::Style => "style",
            Self::Category => "category",
        }
    }

    /// Selects the keys of the cards that have this value.
    pub fn holders(self, owner: i64, value: &str) -> Sql {
        sql!("SELECT card FROM card_facets WHERE owner = ? AND facet = ? AND value = ?", owner, self, value)
    }
}

pub fn of(card: &Card) -> BTreeSet<(Facet, String)> {
    let details = &card.details;
    let mut facets = BTreeSet::new();
    facets.extend(details.tags.iter().chain(&details.ai_tags).map(|tag| (Facet::Tag, tags::fold(tag))));
    if !card.is_hidden() {
        facets.extend(details.tags.iter().map(|tag| (Facet::OwnTag, tags::stems(tag))));
    }
    facets.extend(styles::of(card).map(|style| (Facet::Style, style.to_owned())));
    facets.extend(details.found.preview.category.clone().map(|category| (Facet::Category, category)));
    facets.extend(details.folders.iter().map(|id| (Facet::Folder, id.clone())));
    facets.extend(links::named_in(&card.content).map(|id| (Facet::LinksTo, id.to_owned())));
    facets.extend(details.origin.map(|origin| (Facet::Origin, origin.to_string())));
    let page = details.url.as_ref().or(details.source_url.as_ref()).and_then(|url| web_url::parse(url));
    facets.extend(page.iter().map(|url| (Facet::Site, web_url::site(url))));
    let link = page.filter(|_| card.kind == CardType::Link && details.url.is_some());
    facets.extend(link.map(|url| (Facet::SameLink, web_url::same_link_hash(&url))));
    for color in &details.colors {
        facets.extend([(Facet::Hex, color.opaque_hex().to_owned()), (Facet::Hue, color.hue().to_owned())]);
    }
    facets
}

pub async fn update(tx: &mut Tx<'_>, before: Option<&Card>, card: &Card) -> Result<()> {
    let (old, new) = (before.map(of).unwrap_or_default(), of(card));
    for (facet, value) in old.difference(&new) {
        sql!(
            "DELETE FROM card_facets WHERE owner = ? AND facet = ? AND value = ? AND card = ?",
            tx.owner(),
            *facet,
            value,
            card.key
        )
        .execute(tx.db)
        .await?;
    }
    let owner = tx.owner();
    let added: Vec<_> = new.difference(&old).collect();
    // For a statement of several rows, SQLite first copies every page that it touches.
    for batch in added.chunks(if tx.db.is_postgres() { 1000 } else { 1 }) {
        let rows = batch.iter().map(|(facet, value)| sql!("(?, ?, ?, ?)", owner, *facet, value, card.key));
        sql!(
            "INSERT INTO card_facets (owner, facet, value, card) VALUES ? ON CONFLICT DO NOTHING",
            Sql::join(rows, ", ")
        )
        .kept_if_short(300)
        .execute(tx.db)
        .await?;
    }
    Ok(())
}

pub async fn remove(tx: &mut Tx<'_>, key: i64) -> Result<()> {
    sql!("DELETE FROM card_facets WHERE card = ?", key).execute(tx.db).await.map(drop)
}

/// Whether those in the index are exactly the card's.
pub async fn agree(db: &mut Db, card: &Card) -> Result<bool> {
    let stored = sql!("SELECT facet, value FROM card_facets WHERE card = ?", card.key);
    let stored: BTreeSet<_> = stored.rows::<(Text, Text), (String, String)>(db).await?.into_iter().collect();
    Ok(stored == of(card).into_iter().map(|(facet, value)| (facet.word().to_owned(), value)).collect())
}
