//! The part of a card that people change, and the rules that putting it back has to keep.

use serde::{Deserialize, Serialize};
use teak_proto::pb::CardType;

use super::{
    Kind, Subject,
    fields::{self, Fields},
};
use crate::{
    cards::{Card, colors::Color, findings::Picture, pins, update},
    error::{Result, invalid},
    folders::{self, members},
    limits, tags,
    write::Tx,
};

/// Names here are part of the journal's format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Edited {
    content: String,
    url: Option<String>,
    notes: Option<String>,
    /// With whether it was read from the page.
    title: Option<(String, bool)>,
    tags: Vec<String>,
    ai_tags: Vec<String>,
    unwanted_tags: Vec<String>,
    renamed_tags: Vec<(String, String)>,
    folders: Vec<String>,
    kept_out: Vec<(String, i64)>,
    colors: Vec<Color>,
    thumbnail: Option<Picture>,
    paper: Option<String>,
    is_favorited: bool,
    pin_position: Option<i64>,
    completed_at: Option<i64>,
    archived_at: Option<i64>,
    trashed_at: Option<i64>,
    saved_at: i64,
}

pub fn fields_of(card: &Card) -> Result<Fields> {
    let details = &card.details;
    fields::of(&Edited {
        content: card.content.clone(),
        url: details.url.clone(),
        notes: details.notes.clone(),
        title: details.title.clone().map(|title| (title, details.title_is_read)),
        tags: details.tags.clone(),
        ai_tags: details.ai_tags.clone(),
        unwanted_tags: details.unwanted_tags.clone(),
        renamed_tags: details.renamed_tags.clone().into_iter().collect(),
        folders: details.folders.clone(),
        kept_out: details.kept_out.clone().into_iter().collect(),
        colors: details.colors.clone(),
        thumbnail: details.thumbnail.clone(),
        paper: details.paper.clone(),
        is_favorited: card.is_favorited,
        pin_position: card.pin_position,
        completed_at: card.completed_at,
        archived_at: card.archived_at,
        trashed_at: card.trashed_at,
        saved_at: card.saved_at,
    })
}

impl Tx<'_> {
    pub async fn record_card(&mut self, before: Option<&Card>, card: &Card) -> Result<()> {
        let subject = Subject { kind: Kind::Card, key: card.key, parent: None };
        match before {
            _ if !self.is_journaled() => Ok(()),
            None => self.record(subject, None, Some(Fields::new())).await,
            Some(before) => {
                let (mut old, new) = (fields_of(before)?, fields_of(card)?);
                // With a new address, what was read from the old page goes, and is read again if the address comes back.
                if before.details.url != card.details.url && card.kind == CardType::Link {
                    let read = ["ai_tags"]
                        .into_iter()
                        .chain((before.details.title_is_read && card.details.title.is_none()).then_some("title"));
                    old.extend(read.map(|name| (name.into(), fields::get(&new, name).clone())));
                }
                self.record(subject, Some(old), Some(new)).await
            }
        }
    }
}

pub async fn store(tx: &mut Tx<'_>, before: &Card, fields: Fields) -> Result<()> {
    let (edited, mut card): (Edited, _) = (fields::into(fields)?, before.clone());
    let details = &mut card.details;
    let title = edited.title.unzip();
    (details.title, details.title_is_read) = (title.0, title.1.unwrap_or(false));
    (details.url, details.notes, details.colors) = (edited.url, edited.notes, edited.colors);
    (details.tags, details.ai_tags, details.unwanted_tags) =
        (tags::tidy(edited.tags)?, edited.ai_tags, edited.unwanted_tags);
    (details.renamed_tags, details.kept_out) =
        (edited.renamed_tags.into_iter().collect(), edited.kept_out.into_iter().collect());
    (details.folders, details.thumbnail, details.paper) = (edited.folders, edited.thumbnail, edited.paper);
    for id in details.folders.iter().filter(|id| !before.details.folders.contains(id)) {
        folders::find(tx.db, tx.actor.owner, id)
            .await
            .map_err(|error| error.reworded("a folder that it was in has been deleted"))?;
    }
    if details.folders.len() > members::MAX_PER_CARD {
        return Err(invalid(format!("a card may be in at most {} folders", members::MAX_PER_CARD)));
    }
    (card.content, card.is_favorited, card.saved_at) = (edited.content, edited.is_favorited, edited.saved_at);
    (card.completed_at, card.archived_at, card.trashed_at) =
        (edited.completed_at, edited.archived_at, edited.trashed_at);
    if before.trashed_at.is_some() && card.trashed_at.is_none() {
        limits::check_room(tx).await?;
    }
    let pin_position = edited.pin_position.filter(|_| card.trashed_at.is_none() && card.archived_at.is_none());
    pins::set(tx, &mut card, pin_position.is_some()).await?;
    card.pin_position = pin_position;
    let paper = card.details.paper.clone();
    update::follow_text(before, &mut card, tx.now)?;
    card.details.paper = paper;
    tx.put_card(Some(before), &mut card).await
}
