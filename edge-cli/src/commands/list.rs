//! `teak list` and `teak search`.

use anyhow::Result;
use clap::Args;
use teak_proto::{
    json::CardFilters,
    pb::{self, Archived, CardType, FieldGroup, SearchMode, Sort},
};

use super::{card, folders, one_of, passages::Passages};
use crate::{
    client::Client,
    output::{self, bold, dim},
};

const GROUPS: [FieldGroup; 2] = [FieldGroup::Content, FieldGroup::Metadata];

/// The fields of `Filters` that mean nothing for passages.
pub const CARD_FILTERS: [&str; 11] =
    ["types", "tag", "favorites", "pinned", "folder", "archived", "trashed", "similar_to", "sort", "seed", "cursor"];

#[derive(Args)]
pub struct Search {
    /// Words and qualifiers. Put `--` before a query with a minus: -- design -figma
    #[arg(required = true)]
    query: Vec<String>,
    /// How words find cards
    #[arg(short, long, value_parser = one_of::<SearchMode>(SearchMode::WORDS), default_value = "hybrid")]
    mode: SearchMode,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    in_passages: Passages,
}

impl Search {
    pub async fn run(self, client: &Client) -> Result<()> {
        let q = self.query.join(" ");
        if self.in_passages.passages {
            return self.in_passages.run(client, q, self.mode, self.filters.limit).await;
        }
        self.filters.run(client, q, self.mode).await
    }
}

#[derive(Args)]
pub struct Filters {
    /// Only these types
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',', value_parser = one_of::<CardType>(CardType::WORDS))]
    types: Vec<CardType>,
    /// Only cards with this tag
    #[arg(short, long)]
    tag: Option<String>,
    /// Only favorites
    #[arg(long)]
    favorites: bool,
    /// Only pinned cards
    #[arg(long)]
    pinned: bool,
    /// Only the cards of this folder, by name or id
    #[arg(short, long)]
    folder: Option<String>,
    /// Only Archive
    #[arg(long)]
    archived: bool,
    /// Only Trash
    #[arg(long)]
    trashed: bool,
    /// Only the cards closest in meaning to this one
    #[arg(long, value_name = "ID")]
    similar_to: Option<String>,
    /// The order
    #[arg(long, value_parser = one_of::<Sort>(Sort::WORDS))]
    sort: Option<Sort>,
    /// Picks the shuffle
    #[arg(long, required_if_eq("sort", "shuffle"))]
    seed: Option<i64>,
    /// How many to show. Without it, 20 cards or 10 passages
    #[arg(short = 'n', long, value_parser = clap::value_parser!(u32).range(1..=100))]
    limit: Option<u32>,
    /// Go on where the last page ended
    #[arg(long, allow_hyphen_values = true)]
    cursor: Option<String>,
}

impl Filters {
    pub async fn run(self, client: &Client, q: String, mode: SearchMode) -> Result<()> {
        let folder = match &self.folder {
            Some(name) => Some(folders::find(client, name).await?.id),
            None => None,
        };
        let filters = CardFilters {
            folder,
            pinned: Some(self.pinned),
            q: Some(q),
            mode: Some(mode),
            r#type: Some(self.types),
            tag: self.tag,
            favorited: Some(self.favorites),
            archived: self.archived.then_some(Archived::Only),
            trashed: Some(self.trashed),
            similar_to: self.similar_to,
            sort: self.sort,
            shuffle_seed: self.seed,
            limit: Some(self.limit.unwrap_or(20)),
            cursor: self.cursor,
            include: Some(GROUPS.into()),
            ..Default::default()
        };
        let request = pb::ListCardsRequest { rank_by_default: true, ..filters.into() };
        let page = client.core.search().list_cards(request).await?.into_inner();
        client.show(&page, |page| page.items.iter().map(entry).collect())?;
        if !client.json {
            hints(&page, mode).for_each(|hint| output::hint(&hint));
        }
        Ok(())
    }
}

pub async fn pins(client: &Client, card_ids: Vec<String>) -> Result<()> {
    if !card_ids.is_empty() {
        client.core.cards().reorder_pins(pb::ReorderPinsRequest { card_ids, include: Vec::new() }).await?;
    }
    let request = pb::ListCardsRequest { pinned: true, include: GROUPS.map(Into::into).into(), ..Default::default() };
    client
        .show(client.core.search().list_cards(request).await?.get_ref(), |page| page.items.iter().map(entry).collect())
}

fn entry(card: &pb::Card) -> String {
    format!("{}\n  {}\n", bold(output::one_line(card::title(card), 100)), dim(card::facts(card)))
}

/// Says so when a search went without meaning, though that was asked for.
pub fn fallback_hint(asked: SearchMode, ran: SearchMode) -> Option<&'static str> {
    let fell_back = ran == SearchMode::Keyword && asked != SearchMode::Keyword;
    fell_back.then_some("Searched by words only; `teak doctor` says why.")
}

fn hints(page: &pb::ListCardsResponse, asked: SearchMode) -> impl Iterator<Item = String> {
    let nothing = match page.similarity() {
        pb::Similarity::Pending => "Teak is still reading that card.",
        pb::Similarity::Unavailable => "That card is unknown or in Trash, or search by meaning is off.",
        _ => "No cards found.",
    };
    let more = page.page_info.as_ref().and_then(|info| info.next_cursor.as_ref());
    [
        page.items.is_empty().then(|| nothing.into()),
        fallback_hint(asked, page.search_mode()).map(String::from),
        more.map(|cursor| format!("There are more. Add: --cursor {cursor}")),
    ]
    .into_iter()
    .flatten()
}
