//! Favorites, pins, and links that are done.

use aide::axum::routing::{patch_with, post_with, put_with};
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{Core, pb};

use super::{
    Routes, about,
    answers::{Answer, Json},
    cards::change,
    inputs::{Body, Caller, Ids},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/v1/cards/{cardId}/favorite",
            patch_with(favorite, about("setCardFavorite", "Mark or unmark a favorite")),
        )
        .api_route("/v1/cards/{cardId}/pin", patch_with(pin, about("setCardPinned", "Pin a card first, or unpin it")))
        .api_route(
            "/v1/cards/pinned/order",
            put_with(reorder, about("reorderPinnedCards", "Put the pins in a new order")),
        )
        .api_route(
            "/v1/cards/{cardId}/done",
            post_with(done, about("markCardDone", "Mark a link as done"))
                .delete_with(not_done, about("unmarkCardDone", "Mark a link as not done")),
        )
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Favorite {
    is_favorited: bool,
}

async fn favorite(Caller(core): Caller, Ids([card_id]): Ids<1>, Body(mark): Body<Favorite>) -> Answer<pb::Card> {
    change(core, card_id, pb::CardChanges { is_favorited: Some(mark.is_favorited), ..Default::default() }).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Pin {
    is_pinned: bool,
}

async fn pin(Caller(core): Caller, Ids([card_id]): Ids<1>, Body(mark): Body<Pin>) -> Answer<pb::Card> {
    change(core, card_id, pb::CardChanges { is_pinned: Some(mark.is_pinned), ..Default::default() }).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PinOrder {
    /// Each pinned card once, first to last.
    card_ids: Vec<String>,
}

async fn reorder(Caller(core): Caller, Body(PinOrder { card_ids }): Body<PinOrder>) -> Answer<pb::ReorderPinsResponse> {
    Ok(Json(core.cards().reorder_pins(pb::ReorderPinsRequest { card_ids, include: Vec::new() }).await?.into_inner()))
}

async fn set_done(core: Core, card_id: String, done: bool) -> Answer<pb::Card> {
    let marked = core.cards().set_card_done(pb::SetCardDoneRequest { card_id, done }).await?;
    Ok(Json(marked.into_inner().card.unwrap_or_default()))
}

async fn done(Caller(core): Caller, Ids([card_id]): Ids<1>) -> Answer<pb::Card> {
    set_done(core, card_id, true).await
}

async fn not_done(Caller(core): Caller, Ids([card_id]): Ids<1>) -> Answer<pb::Card> {
    set_done(core, card_id, false).await
}
