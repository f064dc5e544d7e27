//! Saving, reading and changing cards.

use aide::axum::routing::{get_with, post_with};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use teak_proto::{
    Core,
    json::{self, BulkOperation, BulkReport, CardEdits, Created, NewCard},
    pb,
};

use super::{
    Routes, about,
    answers::{Answer, Json, NoContent, Refused},
    inputs::{Body, Caller, IdempotencyKey, Ids, Query},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/v1/cards",
            post_with(create, about("createCard", "Save a card, or move a link that is already saved to the top")),
        )
        .api_route("/v1/cards/bulk", post_with(bulk, about("bulkCards", "Run one operation on up to 100 cards")))
        .api_route(
            "/v1/cards/duplicate",
            get_with(duplicate, about("findDuplicate", "Find the card that holds a link")),
        )
        .api_route(
            "/v1/cards/{cardId}",
            get_with(get, about("getCard", "Get a card"))
                .patch_with(update, about("updateCard", "Change a card, all or nothing"))
                .delete_with(delete, about("deleteCard", "Move a card to Trash, or delete one in Trash for good")),
        )
        .api_route("/v1/cards/{cardId}/content", get_with(content, about("getCardContent", "Get a card's whole text")))
        .api_route(
            "/v1/cards/{cardId}/restore",
            post_with(restore, about("restoreCard", "Bring a card back from Trash")),
        )
}

async fn create(Caller(core): Caller, key: IdempotencyKey, Body(card): Body<NewCard>) -> Answer<Created> {
    let request = pb::CreateCardRequest { card: Some(card.into()), idempotency_key: key.0 };
    Ok(Json(core.cards().create_card(request).await?.into_inner().into()))
}

#[derive(Deserialize, JsonSchema)]
struct Bulk {
    operation: BulkOperation,
    /// What each needs depends on the operation. Each succeeds or fails alone.
    #[schemars(length(min = 1, max = 100))]
    items: Vec<Value>,
}

async fn bulk(Caller(core): Caller, key: IdempotencyKey, Body(bulk): Body<Bulk>) -> Answer<BulkReport> {
    let results = core.cards().bulk_cards(json::bulk_request(bulk.operation, bulk.items, key.0)).await?;
    Ok(Json(BulkReport::new(bulk.operation, results.into_inner())))
}

#[derive(Deserialize, JsonSchema)]
struct Link {
    /// An http(s) address.
    url: String,
}

async fn duplicate(Caller(core): Caller, Query(Link { url }): Query<Link>) -> Answer<pb::FindDuplicateResponse> {
    Ok(Json(core.cards().find_duplicate(pb::FindDuplicateRequest { url }).await?.into_inner()))
}

async fn get(Caller(core): Caller, Ids([card_id]): Ids<1>) -> Answer<pb::Card> {
    Ok(Json(core.cards().get_card(pb::GetCardRequest { card_id }).await?.into_inner().card.unwrap_or_default()))
}

#[derive(Deserialize, JsonSchema)]
struct Kind {
    /// Without it: the first there is of document, transcript and content.
    kind: Option<pb::ContentKind>,
}

async fn content(
    Caller(core): Caller,
    Ids([card_id]): Ids<1>,
    Query(Kind { kind }): Query<Kind>,
) -> Answer<pb::GetCardContentResponse> {
    let request = pb::GetCardContentRequest { card_id, kind: kind.unwrap_or_default().into() };
    Ok(Json(core.cards().get_card_content(request).await?.into_inner()))
}

async fn update(Caller(core): Caller, Ids([card_id]): Ids<1>, Body(edits): Body<CardEdits>) -> Answer<pb::Card> {
    change(core, card_id, edits.into()).await
}

pub async fn change(core: Core, card_id: String, changes: pb::CardChanges) -> Answer<pb::Card> {
    let changed = core.cards().update_card(pb::UpdateCardRequest { card_id, changes: Some(changes) }).await?;
    Ok(Json(changed.into_inner().card.unwrap_or_default()))
}

#[derive(Deserialize, JsonSchema)]
struct Deletion {
    /// True deletes a card in Trash for good, with its file.
    permanent: Option<bool>,
}

async fn delete(
    Caller(core): Caller,
    Ids([card_id]): Ids<1>,
    Query(how): Query<Deletion>,
) -> Result<NoContent, Refused> {
    core.cards().delete_card(pb::DeleteCardRequest { card_id, permanent: how.permanent == Some(true) }).await?;
    Ok(NoContent)
}

async fn restore(Caller(core): Caller, Ids([card_id]): Ids<1>) -> Result<NoContent, Refused> {
    core.cards().restore_card(pb::RestoreCardRequest { card_id }).await?;
    Ok(NoContent)
}
