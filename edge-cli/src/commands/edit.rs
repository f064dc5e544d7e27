//! `teak edit`.

use std::{env, fs, process};

use anyhow::{Context, Result, ensure};
use clap::Args;
use teak_proto::pb;

use super::{Usage, card, read_pipe, switch};
use crate::{client::Client, output};

#[derive(Args)]
pub struct Edit {
    /// The card's id
    id: String,
    /// New content, or `-` to read it from the pipe
    #[arg(short, long, allow_hyphen_values = true)]
    content: Option<String>,
    /// A new title. Empty clears it
    #[arg(long)]
    title: Option<String>,
    /// New notes. Empty clears them
    #[arg(short, long, allow_hyphen_values = true)]
    notes: Option<String>,
    /// A new address
    #[arg(long)]
    url: Option<String>,
    /// Replace all tags. Empty clears them
    #[arg(long, value_delimiter = ',')]
    tags: Option<Vec<String>>,
    /// Add tags
    #[arg(short = 't', long, value_name = "TAG", value_delimiter = ',')]
    add_tag: Option<Vec<String>>,
    /// Remove tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    remove_tag: Option<Vec<String>>,
    /// Mark as a favorite
    #[arg(long, conflicts_with = "unfavorite")]
    favorite: bool,
    /// Take that mark away
    #[arg(long)]
    unfavorite: bool,
    /// Put in Archive
    #[arg(long, conflicts_with = "unarchive")]
    archive: bool,
    /// Take out of Archive
    #[arg(long)]
    unarchive: bool,
    /// Pin first at the top
    #[arg(long, conflicts_with = "unpin")]
    pin: bool,
    /// Unpin
    #[arg(long)]
    unpin: bool,
    /// Mark a link as done
    #[arg(long, conflicts_with = "not_done")]
    done: bool,
    /// Mark a link as not done
    #[arg(long)]
    not_done: bool,
    /// Add colours to a palette
    #[arg(long, value_name = "HEX", value_delimiter = ',')]
    add_color: Option<Vec<String>>,
    /// Remove colours from a palette
    #[arg(long, value_name = "HEX", value_delimiter = ',')]
    remove_color: Option<Vec<String>>,
}

impl Edit {
    pub async fn run(self, client: &Client) -> Result<()> {
        let changes = pb::CardChanges {
            content: if self.content.as_deref() == Some("-") { Some(read_pipe()?) } else { self.content },
            metadata_title: self.title,
            notes: self.notes,
            url: self.url,
            tags: self.tags.map(Into::into),
            add_tags: self.add_tag.map(Into::into),
            remove_tags: self.remove_tag.map(Into::into),
            is_favorited: switch(self.favorite, self.unfavorite),
            is_archived: switch(self.archive, self.unarchive),
            is_pinned: switch(self.pin, self.unpin),
            add_colors: self.add_color.map(Into::into),
            remove_colors: self.remove_color.map(Into::into),
            ..Default::default()
        };
        let mut card = None;
        if let Some(done) = switch(self.done, self.not_done) {
            let request = pb::SetCardDoneRequest { card_id: self.id.clone(), done };
            card = client.core.cards().set_card_done(request).await?.into_inner().card;
        }
        match card {
            _ if changes != Default::default() => save(client, self.id, changes).await,
            Some(card) => client.show(&card, card::whole),
            None => in_editor(client, self.id).await,
        }
    }
}

async fn save(client: &Client, card_id: String, changes: pb::CardChanges) -> Result<()> {
    let changed = client.core.cards().update_card(pb::UpdateCardRequest { card_id, changes: Some(changes) }).await?;
    client.show(&changed.into_inner().card.unwrap_or_default(), card::whole)
}

async fn in_editor(client: &Client, card_id: String) -> Result<()> {
    let editor =
        ["VISUAL", "EDITOR"].into_iter().find_map(|name| env::var(name).ok().filter(|editor| !editor.is_empty()));
    let editor = editor.ok_or(Usage("say what to change, or set EDITOR; see `teak edit --help`"))?;
    let before = card::fetch(client, card_id.clone()).await?.content.unwrap_or_default().content;
    let mut draft = tempfile::Builder::new().prefix("teak-").suffix(".md").tempfile()?.into_temp_path();
    fs::write(&draft, before)?;
    // Through the shell, as the variable may hold arguments. The file's name is passed apart from it.
    let edited = process::Command::new("sh").args(["-c", &format!("{editor} \"$1\""), "sh"]).arg(&draft).status();
    ensure!(edited.context("cannot start the editor")?.success(), "the editor failed, so the card is unchanged");
    let saved = async {
        let content = Some(fs::read_to_string(&draft)?);
        save(client, card_id, pb::CardChanges { content, ..Default::default() }).await
    };
    let saved = saved.await;
    if saved.is_err() {
        draft.disable_cleanup(true);
        output::hint(&format!("Your text is kept in {}", draft.display()));
    }
    saved
}
