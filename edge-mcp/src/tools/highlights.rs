//! Highlights in a link's article.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use teak_proto::{
    Core,
    json::{HighlightNote, NewHighlight},
    pb,
};

use super::{
    Effect::{Adds, Reads, Removes, Sets},
    Outcome, Reply, Tool,
    inputs::{CardRef, Confirmed, Id},
    reply::counted,
    tool,
};

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "teak_v1_list_highlights",
            "List highlights",
            Reads,
            list,
            "The passages highlighted in a link's article, in its order, with their notes.",
        ),
        tool(
            "teak_v1_create_highlight",
            "Highlight a passage",
            Adds,
            create,
            "Highlights a passage of a link's saved article, found by its words. Read the article first with \
             teak_v1_get_card_content and `kind: \"article\"`. Overlapping highlights merge, and a card holds up to 200.",
        ),
        tool(
            "teak_v1_update_highlight",
            "Change a highlight's note",
            Sets,
            update,
            "Writes, changes or clears the note on a highlight.",
        ),
        tool(
            "teak_v1_delete_highlight",
            "Delete a highlight",
            Removes,
            delete,
            "Removes a highlight and its note. The article is not changed.",
        ),
    ]
}

async fn list(core: Core, CardRef { card_id: Id(card_id) }: CardRef) -> Outcome {
    let listed = core.highlights().list_highlights(pb::ListHighlightsRequest { card_id }).await?.into_inner();
    Reply::saying(format!("Fetched {}", counted(listed.items.len(), "highlight")), &listed)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Create {
    /// The id of a link card.
    card_id: Id,
    #[serde(flatten)]
    highlight: NewHighlight,
}

async fn create(core: Core, Create { card_id, highlight }: Create) -> Outcome {
    let made = core.highlights().create_highlight(highlight.in_card(card_id.0)).await?.into_inner();
    Reply::saying(if made.created { "Highlighted the passage" } else { "Merged with a highlight" }, &made.highlight)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Update {
    /// The highlight's id.
    highlight_id: Id,
    #[serde(flatten)]
    note: HighlightNote,
}

async fn update(core: Core, Update { highlight_id, note }: Update) -> Outcome {
    let updated = core.highlights().update_highlight(note.of(highlight_id.0)).await?.into_inner();
    Reply::saying("Updated the highlight", &updated.highlight)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Delete {
    /// The highlight's id.
    highlight_id: Id,
    confirm: Confirmed,
}

async fn delete(core: Core, Delete { highlight_id: Id(id), confirm: Confirmed }: Delete) -> Outcome {
    core.highlights().delete_highlight(pb::DeleteHighlightRequest { highlight_id: id.clone() }).await?;
    Reply::saying("Deleted the highlight", &json!({ "status": "deleted", "highlightId": id }))
}
