//! Many changes in one call and one commit.

use teak_proto::pb::{self, bulk_item::Action};

use super::{create, idempotency, storage, trash, update};
use crate::{
    Library,
    accounts::Actor,
    error::{Error, Result, invalid},
    grpc::screen,
    ids,
    jobs::Priority,
    write::Tx,
};

const MAX_ITEMS: usize = 100;

pub async fn run(library: &Library, actor: &Actor, mut request: pb::BulkCardsRequest) -> Result<pb::BulkCardsResponse> {
    if !(1..=MAX_ITEMS).contains(&request.items.len()) {
        return Err(invalid(format!("items: send 1 to {MAX_ITEMS}")));
    }
    let retry = idempotency::Key::new(&std::mem::take(&mut request.idempotency_key), &request);
    let done = library.write(actor, async |tx| {
        tx.priority = Priority::Batch;
        idempotency::once(tx, retry, async |tx| {
            let mut results = Vec::new();
            for item in request.items {
                let card_id = item.card_id.clone();
                results.push(match apply(tx, item).await {
                    Ok(result) => result,
                    // Rules refuse before they write, so there is nothing to roll back.
                    Err(Error::Refused(refusal)) => {
                        let failure = pb::Failure { code: refusal.reason.code().into(), error: refusal.message };
                        pb::BulkResult { card_id, failure: Some(failure), ..Default::default() }
                    }
                    Err(broken) => return Err(broken),
                });
            }
            Ok(pb::BulkCardsResponse { results })
        })
        .await
    });
    done.await
}

async fn apply(tx: &mut Tx<'_>, item: pb::BulkItem) -> Result<pb::BulkResult> {
    screen::check(&item)?;
    let pb::BulkItem { card_id, action } = item;
    match action.ok_or_else(|| invalid("the item has no action"))? {
        Action::Unreadable(why) => return Err(invalid(why)),
        Action::Create(sent) => {
            let create::Saved { card, resaved, was_archived } = create::save(tx, create::draft(sent)?).await?;
            return Ok(pb::BulkResult { card_id: card.id, resaved, was_archived, failure: None });
        }
        _ if !ids::is_id(&card_id) => return Err(invalid("cardId: must be the id of a card")),
        Action::Update(changes) => drop(update::change(tx, &card_id, changes).await?),
        Action::Trashed(trashed) => {
            let card = storage::any(tx.db, tx.actor.owner, &card_id).await?;
            trash::set_trashed(tx, &card, trashed).await?;
        }
    }
    Ok(pb::BulkResult { card_id, ..Default::default() })
}
