//! Reading one card.

use teak_proto::{
    Reason,
    pb::{self, CardType, ContentKind},
};

use super::{Card, Facet, storage, view, web_url};
use crate::{
    Library,
    accounts::Actor,
    error::{Result, refuse},
    store::{Db, sql},
};

pub async fn get(library: &Library, actor: &Actor, request: pb::GetCardRequest) -> Result<pb::GetCardResponse> {
    let card = library.store.read(async |db| {
        let card = storage::live(db, actor.owner, &request.card_id).await?;
        view::single(library, db, actor.owner, card).await
    });
    Ok(pb::GetCardResponse { card: Some(card.await?) })
}

pub async fn content(
    library: &Library,
    actor: &Actor,
    request: pb::GetCardContentRequest,
) -> Result<pb::GetCardContentResponse> {
    let card = library.store.read(async |db| storage::live(db, actor.owner, &request.card_id).await).await?;
    match (request.kind(), card.kind) {
        (ContentKind::Unspecified | ContentKind::Content, CardType::Text | CardType::Quote) => {
            Ok(pb::GetCardContentResponse {
                card_id: card.id,
                kind: ContentKind::Content.into(),
                char_count: card.content.chars().count() as u32,
                text: card.content,
                truncated: false,
            })
        }
        (ContentKind::Unspecified, kind) => {
            Err(refuse(Reason::NoContent, format!("this {kind} card has no stored text")))
        }
        (wanted, kind) => {
            Err(refuse(Reason::NoContent, format!("this {kind} card has no stored text of the kind {wanted}")))
        }
    }
}

pub async fn duplicate(
    library: &Library,
    actor: &Actor,
    request: pb::FindDuplicateRequest,
) -> Result<pb::FindDuplicateResponse> {
    let url = web_url::field("url", &request.url, 8192)?;
    let hash = web_url::parse(&url).map(|url| web_url::same_link_hash(&url)).unwrap_or_default();
    let card = library.store.read(async |db| newest_with_link(db, actor.owner, &hash).await).await?;
    Ok(pb::FindDuplicateResponse { card_id: card.map(|card| card.id) })
}

/// Archive counts, and Trash does not.
pub async fn newest_with_link(db: &mut Db, owner: i64, hash: &str) -> Result<Option<Card>> {
    let newest = sql!(
        "SELECT key FROM cards WHERE key IN (?) AND trashed_at IS NULL ORDER BY saved_at DESC, key DESC LIMIT 1",
        Facet::SameLink.holders(owner, hash),
    );
    let keys = newest.integers(db).await?;
    Ok(storage::by_keys(db, &keys).await?.pop())
}
