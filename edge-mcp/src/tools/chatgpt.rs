//! The two tools that ChatGPT's connectors and deep research look for by name.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use teak_proto::{Core, pb};

use super::{Effect::Reads, Outcome, Reply, Tool, cards, inputs::Id, tool};

pub fn tools() -> Vec<Tool> {
    vec![
        tool("search", "Search Teak", Reads, search, "The ten cards that best match a query. Read one with `fetch`."),
        tool(
            "fetch",
            "Fetch from Teak",
            Reads,
            fetch,
            "A card that `search` found, with its content, notes and summary.",
        ),
    ]
}

fn non_blank<'a>(texts: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    texts.into_iter().filter(|text| !text.trim().is_empty())
}

fn title(card: &pb::Card) -> &str {
    let content = card.content.as_ref().map_or("", |words| &words.content);
    non_blank([card.metadata_title(), content, card.url()]).next().unwrap_or(&card.id)
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// What to look for, in plain language.
    query: String,
}

async fn search(core: Core, Search { query }: Search) -> Outcome {
    let include = vec![pb::FieldGroup::Content.into()];
    let request = pb::ListCardsRequest { q: query, limit: 10, include, rank_by_default: true, ..Default::default() };
    let cards = core.search().list_cards(request).await?.into_inner().items;
    // A note with no title goes by its content, which can be very long.
    let result =
        |card: &pb::Card| json!({ "id": card.id, "title": format!("{:.2000}", title(card)), "url": card.app_url });
    Reply::data_only(&json!({ "results": cards.iter().map(result).collect::<Vec<_>>() }))
}

#[derive(Deserialize, JsonSchema)]
struct Fetch {
    /// An id from `search`.
    id: Id,
}

async fn fetch(core: Core, Fetch { id }: Fetch) -> Outcome {
    let card = cards::card(core, id).await?;
    let words = card.content.iter().flat_map(|words| [&words.content, words.notes(), words.ai_summary()]);
    let text: Vec<_> = non_blank([card.metadata_title()].into_iter().chain(words).chain([card.url()])).collect();
    let text = text.join("\n\n");
    Reply::data_only(
        &json!({ "id": card.id, "title": title(&card), "text": text, "url": card.app_url, "metadata": card }),
    )
}
