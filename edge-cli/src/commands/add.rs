//! `teak add`.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use anyhow::Result;
use clap::Args;
use teak_proto::{
    json::Created,
    pb::{self, CardType},
};

use super::{Usage, one_of, read_pipe, upload};
use crate::{client::Client, output::dim};

#[derive(Args)]
pub struct Add {
    /// Text, a link, or files. With none, or `-`, text is read from the pipe. Put `--` before text that starts with a minus
    what: Vec<String>,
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
        let paths: Vec<&Path> = self.what.iter().map(Path::new).collect();
        if !paths.is_empty() && paths.iter().all(|path| path.is_file()) {
            for path in paths {
                self.save(client, upload::send(client, path).await?).await?;
            }
            return Ok(());
        }
        // A mistyped path would otherwise be saved as a note, and its file taken for safe.
        let is_path =
            |word: &String| ["/", "./", "../"].iter().any(|start| word.starts_with(start)) && !word.contains(' ');
        if self.kind.is_none()
            && !paths.is_empty()
            && self.what.iter().all(|word| is_path(word) || Path::new(word).exists())
        {
            Err(Usage("not all of these are files; add `--type text` to save the words as a note"))?;
        }
        let content = match self.what.join(" ") {
            text if text.is_empty() && io::stdin().is_terminal() => Err(Usage("say what to save, or pipe it in"))?,
            text if text.is_empty() || text == "-" => read_pipe()?,
            text => text,
        };
        self.save(client, pb::NewCard { content: Some(content), ..Default::default() }).await
    }

    async fn save(&self, client: &Client, card: pb::NewCard) -> Result<()> {
        let card = pb::NewCard {
            r#type: self.kind.unwrap_or_default().into(),
            notes: self.notes.clone(),
            tags: self.tags.clone(),
            source: Some("cli".into()),
            source_url: self.source_url.clone(),
            ..card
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
