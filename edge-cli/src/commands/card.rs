//! `teak get`, `rm`, `restore` and `refresh`, and how a card reads in a terminal.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use teak_proto::pb;

use super::one_of;
use crate::{
    client::Client,
    output::{self, bold, dim, harmless},
};

fn content(card: &pb::Card) -> &str {
    card.content.as_ref().map_or("", |words| &words.content)
}

pub fn title(card: &pb::Card) -> &str {
    [card.metadata_title(), content(card), card.url()]
        .into_iter()
        .find(|text| !text.trim().is_empty())
        .unwrap_or("(blank)")
}

/// The id first, so that it is easy to copy.
pub fn facts(card: &pb::Card) -> String {
    let marks = [
        (card.is_favorited, "favorite"),
        (card.is_pinned, "pinned"),
        (card.is_archived, "archived"),
        (card.completed_at.is_some(), "done"),
    ];
    let marks = marks.into_iter().filter(|(is, _)| *is).map(|(_, word)| word.to_owned());
    let tags = card.tags.iter().chain(&card.ai_tags).map(|tag| format!("#{}", output::one_line(tag, 64)));
    let facts = [card.id.clone(), card.r#type().to_string(), output::date(card.saved_at)];
    facts.into_iter().chain(marks).chain(tags).collect::<Vec<_>>().join("  ")
}

pub fn whole(card: &pb::Card) -> String {
    let notes = card.content.as_ref().and_then(|words| words.notes.as_deref());
    let summary = card.content.as_ref().and_then(|words| words.ai_summary.as_deref());
    let stages = card.processing.iter().flat_map(|processing| processing.processing_status.values());
    let mut troubles: Vec<&str> = stages.filter_map(|stage| stage.error.as_deref()).collect();
    troubles.dedup();
    let colors = card.metadata.iter().flat_map(|metadata| &metadata.colors).map(|color| color.hex.as_str());
    let labelled = |label: &str, text: &str| (!text.is_empty()).then(|| format!("{} {}", dim(label), harmless(text)));
    let parts = [
        card.metadata_title.as_deref().map(|title| bold(harmless(title))),
        Some(harmless(content(card).trim_end())).filter(|content| !content.is_empty()),
        labelled("Link:", card.url.as_deref().filter(|url| *url != content(card)).unwrap_or("")),
        labelled("File:", card.metadata.as_ref().map_or("", |metadata| metadata.file_url())),
        labelled("From:", card.source_url()),
        labelled("Colours:", &colors.collect::<Vec<_>>().join(" ")),
        labelled("Notes:", notes.unwrap_or("")),
        labelled(
            "Summary:",
            summary.filter(|summary| !content(card).split_whitespace().eq(summary.split(' '))).unwrap_or(""),
        ),
        labelled("Reading:", &troubles.join("; ")),
        Some(dim(facts(card))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

pub async fn fetch(client: &Client, card_id: String) -> Result<pb::Card> {
    Ok(client.core.cards().get_card(pb::GetCardRequest { card_id }).await?.into_inner().card.unwrap_or_default())
}

#[derive(Args)]
pub struct Get {
    /// The card's id
    id: String,
    /// Print only its content, exactly as saved
    #[arg(long, conflicts_with = "json")]
    raw: bool,
    /// Print the text that Teak has read from it, or its text of one kind
    #[arg(long, value_name = "KIND", require_equals = true, conflicts_with = "raw")]
    #[arg(value_parser = one_of::<pb::ContentKind>(pb::ContentKind::WORDS))]
    text: Option<Option<pb::ContentKind>>,
}

impl Get {
    pub async fn run(self, client: &Client) -> Result<()> {
        let card = fetch(client, self.id).await?;
        if let Some(kind) = self.text {
            let article = (card.r#type() == pb::CardType::Link).then_some(pb::ContentKind::Article);
            let request =
                pb::GetCardContentRequest { card_id: card.id, kind: kind.or(article).unwrap_or_default().into() };
            let content = client.core.cards().get_card_content(request).await?.into_inner();
            return client.show(&content, |content| harmless(&content.text));
        }
        if self.raw { Ok(io::stdout().write_all(content(&card).as_bytes())?) } else { client.show(&card, whole) }
    }
}

#[derive(Args)]
pub struct Cards {
    /// The cards' ids
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

#[derive(Args)]
pub struct Remove {
    #[command(flatten)]
    cards: Cards,
    /// Delete cards that are in Trash for good, with their files
    #[arg(long)]
    permanent: bool,
}

impl Remove {
    pub async fn run(self, client: &Client) -> Result<()> {
        let (status, sentence) =
            if self.permanent { ("deleted", "Deleted for good") } else { ("trashed", "Moved to Trash") };
        for card_id in self.cards.ids {
            client
                .core
                .cards()
                .delete_card(pb::DeleteCardRequest { card_id: card_id.clone(), permanent: self.permanent })
                .await?;
            report(client, status, sentence, &card_id)?;
        }
        Ok(())
    }
}

impl Cards {
    pub async fn restore(self, client: &Client) -> Result<()> {
        for card_id in self.ids {
            client.core.cards().restore_card(pb::RestoreCardRequest { card_id: card_id.clone() }).await?;
            report(client, "restored", "Restored", &card_id)?;
        }
        Ok(())
    }

    pub async fn refresh(self, client: &Client) -> Result<()> {
        for card_id in self.ids {
            client.core.reading().refresh_card(pb::RefreshCardRequest { card_id: card_id.clone() }).await?;
            report(client, "queued", "Teak will read again", &card_id)?;
        }
        Ok(())
    }
}

/// As each card is done, so that a failure halfway leaves no doubt.
fn report(client: &Client, status: &str, sentence: &str, card_id: &str) -> Result<()> {
    client.show(&json!({ "status": status, "cardId": card_id }), |_| format!("{sentence} {}", dim(card_id)))
}
