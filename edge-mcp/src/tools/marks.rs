//! Favorites, Archive, pins, and links that are done.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use teak_proto::{Core, pb};

use super::{
    Effect::Sets,
    Outcome, Reply, Tool,
    cards::change,
    inputs::Id,
    lists::{DEFAULT_GROUPS, Listed},
    tool,
};

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "teak_v1_set_card_favorite",
            "Mark a favorite",
            Sets,
            favorite,
            "Marks a card as a favorite, or unmarks it.",
        ),
        tool(
            "teak_v1_set_card_archived",
            "Archive a card",
            Sets,
            archive,
            "Puts a card in Archive, where it is kept but left out of lists and searches, or takes it out again.",
        ),
        tool(
            "teak_v1_set_card_pinned",
            "Pin a card",
            Sets,
            pin,
            "Pins a card first at the top of the library, or unpins it. Up to 12 can be pinned, and none in Archive.",
        ),
        tool("teak_v1_reorder_pinned_cards", "Reorder pins", Sets, reorder, "Puts the pinned cards in a new order."),
        tool(
            "teak_v1_set_card_done",
            "Mark a link done",
            Sets,
            done,
            "Marks a link as read, watched, bought or otherwise done, or as not done. `completedAt` says when.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Favorite {
    /// The card's id.
    card_id: Id,
    /// False unmarks it.
    is_favorited: bool,
}

async fn favorite(core: Core, Favorite { card_id, is_favorited }: Favorite) -> Outcome {
    change(core, card_id, pb::CardChanges { is_favorited: Some(is_favorited), ..Default::default() }).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Archive {
    /// The card's id.
    card_id: Id,
    /// False takes it out of Archive.
    is_archived: bool,
}

async fn archive(core: Core, Archive { card_id, is_archived }: Archive) -> Outcome {
    change(core, card_id, pb::CardChanges { is_archived: Some(is_archived), ..Default::default() }).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Pin {
    /// The card's id.
    card_id: Id,
    /// False unpins it.
    is_pinned: bool,
}

async fn pin(core: Core, Pin { card_id, is_pinned }: Pin) -> Outcome {
    change(core, card_id, pb::CardChanges { is_pinned: Some(is_pinned), ..Default::default() }).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Order {
    /// Every id from teak_v1_list_pinned_cards once, first to last.
    card_ids: Vec<String>,
}

async fn reorder(core: Core, Order { card_ids }: Order) -> Outcome {
    let request = pb::ReorderPinsRequest { card_ids, include: DEFAULT_GROUPS.map(Into::into).into() };
    let items: Vec<Listed> =
        core.cards().reorder_pins(request).await?.into_inner().items.into_iter().map(Into::into).collect();
    Reply::saying("Reordered the pins", &json!({ "items": items, "total": items.len() }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Done {
    /// The id of a link card.
    card_id: Id,
    /// False marks it not done.
    done: bool,
}

async fn done(core: Core, Done { card_id: Id(card_id), done }: Done) -> Outcome {
    let marked = core.cards().set_card_done(pb::SetCardDoneRequest { card_id, done }).await?;
    Reply::saying("Updated the card", &marked.into_inner().card)
}
