//! `teak add`.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use teak_proto::{
    json::Created,
    pb::{self, CardType},
};

use super::{Usage, one_of, read_pipe};
use crate::{client::Client, output::dim};

#[derive(Args)]
pub struct Add {
    /// What to save. With none, or `-`, it is read from the pipe. Put `--` before text that starts with a minus
    text: Vec<String>,
    /// Tags, repeated or with commas
    #[arg(short, long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// Your own remarks on the card
    #[arg(short, long, allow_hyphen_values = true)]
    notes: Option<String>,
    /// Instead of recognising the type. `text` keeps the content exactly
    #[arg(long = "type", value_name = "TYPE", value_parser = one_of::<CardType>(CardType::WORDS))]
    kind: Option<CardType>,
    /// The page that a text or quote came from
    #[arg(long, value_name = "URL")]
    source_url: Option<String>,
}

impl Add {
    pub async fn run(self, client: &Client) -> Result<()> {
        let content = match self.text.join(" ") {
            text if text.is_empty() && io::stdin().is_terminal() => Err(Usage("say what to save, or pipe it in"))?,
            text if text.is_empty() || text == "-" => read_pipe()?,
            text => text,
        };
        let card = pb::NewCard {
            content: Some(content),
            r#type: self.kind.unwrap_or_default().into(),
            notes: self.notes,
            tags: self.tags,
            source: Some("cli".into()),
            source_url: self.source_url,
            ..Default::default()
        };
        let request = pb::CreateCardRequest { card: Some(card), ..Default::default() };
        let saved = client.core.cards().create_card(request).await?.into_inner();
        let what = match &saved.card {
            Some(card) if !saved.resaved => format!("Saved {}", card.r#type()),
            _ => "Already in Teak, moved to the top".into(),
        };
        client.show(&Created::from(saved), |created| format!("{what} {}", dim(&created.card_id)))
    }
}
