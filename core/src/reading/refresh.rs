//! Reading a card again.

use teak_proto::pb;

use crate::{Library, accounts::Actor, cards::trash, error::Result, ids::SECOND, limits};

const AT_MOST_EVERY: i64 = 60 * SECOND;

pub async fn refresh(
    library: &Library,
    actor: &Actor,
    request: pb::RefreshCardRequest,
) -> Result<pb::RefreshCardResponse> {
    // What a refresh changes is Teak's own work.
    let unjournaled = Actor { call: None, ..actor.clone() };
    let queued = library.write(&unjournaled, async |tx| {
        let before = trash::outside(tx.db, actor.owner, &request.card_id).await?;
        if let Some(wait) = before.details.refreshed_at.map(|at| at + AT_MOST_EVERY - tx.now).filter(|&wait| wait > 0) {
            return Err(limits::too_many("refreshes of this card", 1, wait));
        }
        library.limits.spend_refresh(actor)?;
        let mut card = before.clone();
        let details = &mut card.details;
        (details.found.summary, details.found.transcript) = (None, None);
        (details.ai_tags, details.unwanted_tags, details.refreshed_at) = (Vec::new(), Vec::new(), Some(tx.now));
        card.start_reading(true, tx.now);
        tx.put_card(Some(&before), &mut card).await?;
        Ok(pb::RefreshCardResponse { status: "queued".into(), card_id: card.id, requested_at: tx.now })
    });
    queued.await
}
