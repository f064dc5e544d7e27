//! A summary and tags, made with no model.

mod sentences;
pub mod tagging;
mod terms;

use std::time::Duration;

use tagging::OwnTags;
use teak_extract::markdown;
use teak_proto::pb::CardType;
use terms::Terms;

use super::go_on;
use crate::{
    Library,
    cards::{Card, stages::Step, storage, texts::Apart},
    error::Result,
    jobs::{self, Job, Kind, Next},
    store::{Db, sql},
    text,
    write::{Tx, key_range},
};

/// A text's opening says what it is about.
const MAX_CHARS: usize = 12_000;
/// Lets saves that come one by one gather, so that they share a commit.
const GATHER: Duration = Duration::from_millis(50);

/// A commit takes longer than a note's summary, so the account's other waiting cards go along.
pub async fn run(library: &Library, job: &Job) -> Result<()> {
    let mut has_more = false;
    let stepped = job.step(library, async |tx| {
        tx.priority = job.priority;
        let mut own_tags = OwnTags::default();
        for card in storage::by_keys(tx.db, &[job.subject]).await? {
            summarise(tx, card, &mut own_tags).await?;
        }
        // Whatever has failed once goes alone, so that it cannot hold the others up.
        if job.attempts == 1 {
            let (first, last) = key_range(job.owner);
            let waiting = sql!(
                "SELECT subject AS card FROM jobs WHERE kind = ? AND subject <= ? AND attempts = 0",
                Kind::Summarise.name(),
                last
            );
            let walked = jobs::walk(tx, waiting, first, async |tx, card| summarise(tx, card, &mut own_tags).await);
            has_more = walked.await?.is_some();
        }
        Ok(Next::Done)
    });
    stepped.await?;
    if !has_more {
        tokio::time::sleep(GATHER).await;
    }
    Ok(())
}

async fn summarise(tx: &mut Tx<'_>, before: Card, own_tags: &mut OwnTags) -> Result<()> {
    if before.details.reading.as_ref().is_none_or(|reading| reading.step != Step::Summarise) {
        return tx.cancel(Kind::Summarise, before.key).await;
    }
    let mut card = before.clone();
    let material = Material::of(tx.db, &card).await?;
    let terms = Terms::of(&material);
    (card.details.found.summary, card.details.found.summary_is_new_text) =
        (sentences::pick(&material.body, &terms), false);
    card.details.ai_tags = tagging::from_terms(tx, &card, &terms, own_tags).await?;
    let asks_model = tx.library.config.reading.outside_model.is_some() && !card.is_hidden();
    card.details.stages.start(tx.now);
    go_on(&mut card, asks_model.then_some(Step::Describe), tx.now);
    tx.put_card(Some(&before), &mut card).await
}

/// What a card's summary and tags are made from.
pub struct Material {
    pub title: String,
    /// Its main text.
    pub body: String,
    /// Whatever else a person wrote on it.
    pub remarks: String,
}

impl Material {
    pub async fn of(db: &mut Db, card: &Card) -> Result<Self> {
        let (details, apart) = (&card.details, Apart::of(db, card).await?);
        let is_code =
            |kind: &str, extension: &str| matches!(kind, "source" | "tokens" | "archive") && extension != "html";
        let is_prose = details.file.as_ref().is_none_or(|file| !is_code(&file.kind, &file.extension));
        let [main, transcript, pictured] = apart.read(card).map(|text| if is_prose { text } else { "" });
        let written = if card.kind == CardType::Palette {
            String::new()
        } else {
            markdown::plain(text::cut(card.prose(), MAX_CHARS))
        };
        let description = details.found.preview.description.as_deref().unwrap_or("");
        let body =
            [main, transcript, description, &written, pictured].into_iter().find_map(text::non_blank).unwrap_or("");
        let caption = if body == written.trim() { "" } else { &written };
        let title = details.title.as_deref().unwrap_or("");
        let is_file_name = details.file.as_ref().is_some_and(|file| file.name == title);
        Ok(Self {
            title: title.rsplit_once('.').filter(|_| is_file_name).map_or(title, |(stem, _)| stem).into(),
            body: text::cut(body, MAX_CHARS).into(),
            remarks: format!("{caption}\n{}", text::cut(details.notes.as_deref().unwrap_or(""), MAX_CHARS))
                .trim()
                .into(),
        })
    }
}
