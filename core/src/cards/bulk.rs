//! Many changes in one call and one commit.

use teak_proto::pb::{self, bulk_item::Action};

use super::{Card, create, idempotency, storage, trash, update};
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
    // Before the write, which other saves wait for.
    let check = |item: pb::BulkItem| (item.card_id.clone(), checked(item));
    let items: Vec<_> = tokio::task::block_in_place(|| request.items.into_iter().map(check).collect());
    let done = library.write(actor, async |tx| {
        tx.priority = Priority::Batch;
        idempotency::once(tx, retry, async |tx| {
            let mut results = Vec::new();
            for (card_id, change) in items {
                results.push(match async { apply(tx, &card_id, change?).await }.await {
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

enum Change {
    Create(Box<Card>),
    Update(Box<pb::CardChanges>),
    Trashed(bool),
}

fn checked(item: pb::BulkItem) -> Result<Change> {
    screen::check(&item)?;
    match item.action.ok_or_else(|| invalid("the item has no action"))? {
        Action::Unreadable(why) => Err(invalid(why)),
        Action::Create(sent) => Ok(Change::Create(Box::new(create::draft(sent)?))),
        _ if !ids::is_id(&item.card_id) => Err(invalid("cardId: must be the id of a card")),
        Action::Update(changes) => Ok(Change::Update(changes.into())),
        Action::Trashed(trashed) => Ok(Change::Trashed(trashed)),
    }
}

async fn apply(tx: &mut Tx<'_>, card_id: &str, change: Change) -> Result<pb::BulkResult> {
    match change {
        Change::Create(draft) => {
            let create::Saved { card, resaved, was_archived } = create::save(tx, *draft).await?;
            return Ok(pb::BulkResult { card_id: card.id, resaved, was_archived, failure: None });
        }
        Change::Update(changes) => drop(update::change(tx, card_id, *changes).await?),
        Change::Trashed(trashed) => {
            let card = storage::any(tx.db, tx.actor.owner, card_id).await?;
            trash::set_trashed(tx, &card, trashed).await?;
        }
    }
    Ok(pb::BulkResult { card_id: card_id.into(), ..Default::default() })
}
