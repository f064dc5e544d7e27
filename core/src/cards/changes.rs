//! The change feed. An account's writes commit in the order of their times, so reading by time misses none.

use diesel::sql_types::{BigInt, Text};
use teak_proto::pb;

use super::{page, view};
use crate::{
    Library,
    accounts::Actor,
    cursor::Cursors,
    error::{Result, invalid},
    ids::DAY,
    store::{Db, sql},
};

const DELETIONS_KEPT_FOR: i64 = 90 * DAY;

/// In place of the key of a card that is in Trash or gone.
const DELETED: i64 = -1;

#[derive(Clone, PartialEq, prost::Message)]
struct Place {
    #[prost(int64, tag = "1")]
    at: i64,
    #[prost(string, tag = "2")]
    id: String,
}

pub async fn list(
    library: &Library,
    actor: &Actor,
    request: pb::ListChangesRequest,
) -> Result<pb::ListChangesResponse> {
    let since = request.since.ok_or_else(|| invalid("since: is required; 0 gives everything"))?;
    let size = page::Size::new(request.limit, request.max_page_bytes)?;
    let cursors = Cursors::new(library, actor.owner, "Changes");
    let after = cursors.read(&request.cursor)?.unwrap_or(Place { at: since, id: String::new() });
    let limit = size.cards as i64 + 1;
    let beyond = |time| {
        sql!("owner = ? AND (?, id) > (?, ?) ORDER BY 1, 2 LIMIT ?", actor.owner, time, after.at, &after.id, limit)
    };
    let changes = sql!(
        "SELECT * FROM (SELECT updated_at, id, CASE WHEN trashed_at IS NULL THEN key ELSE ? END FROM cards WHERE ?) changed
         UNION ALL SELECT * FROM (SELECT deleted_at, id, ? FROM deleted_cards WHERE ?) deleted ORDER BY 1, 2 LIMIT ?",
        DELETED,
        beyond(sql!("updated_at")),
        DELETED,
        beyond(sql!("deleted_at")),
        limit,
    );
    // A card shown later than its place would let a reader move `since` past a change that it has not seen.
    let read = library.store.snapshot(async |db| {
        let mut changes = changes.rows::<(BigInt, Text, BigInt), (i64, String, i64)>(db).await?;
        let (items, used) =
            page::fill(db, changes.iter().map(|change| change.2), size, |card| view::full(library, card)).await?;
        let next = page::last_before_more(&changes, used).map(|(at, id, _)| Place { at: *at, id: id.clone() });
        let deleted_ids = changes.drain(..used).filter(|change| change.2 == DELETED).map(|(_, id, _)| id).collect();
        Ok(pb::ListChangesResponse { items, deleted_ids, page_info: Some(cursors.page_info(next)) })
    });
    read.await
}

pub async fn forget_old_deletions(db: &mut Db, now: i64) -> Result<()> {
    sql!("DELETE FROM deleted_cards WHERE deleted_at < ?", now - DELETIONS_KEPT_FOR).execute(db).await.map(drop)
}
