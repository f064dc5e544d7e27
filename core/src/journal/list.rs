//! Who did what.

use diesel::sql_types::Text;
use teak_proto::{Reason, pb};

use super::{Entry, summary};
use crate::{
    Library,
    accounts::Actor,
    cursor::Cursors,
    error::{Result, invalid, refuse},
    store::{Db, Sql, sql},
};

/// The ids of the clients that a request names. `None` if it names none.
pub(super) async fn clients(
    db: &mut Db,
    owner: i64,
    id: &Option<String>,
    name: &Option<String>,
) -> Result<Option<Vec<String>>> {
    let name = match (id, name) {
        (Some(_), Some(_)) => return Err(invalid("clientName: send it or clientId, and not both")),
        (id, None) => return Ok(id.clone().map(|id| vec![id])),
        (None, Some(name)) => name.trim().to_lowercase(),
    };
    let known = sql!("SELECT DISTINCT client_name, client_id FROM journal WHERE owner = ? ORDER BY 1", owner);
    let (named, mut others): (Vec<_>, Vec<_>) = known
        .rows::<(Text, Text), (String, String)>(db)
        .await?
        .into_iter()
        .partition(|(known, _)| known.to_lowercase() == name);
    if named.is_empty() {
        others.dedup_by(|a, b| a.0 == b.0);
        let others = summary::listed(others.into_iter().map(|(name, _)| format!("“{name}”")).collect());
        let hint = if others.is_empty() { others } else { format!("; the journal knows {others}") };
        return Err(refuse(
            Reason::NotFound,
            format!("no client of that name has changed anything in the last 30 days{hint}"),
        ));
    }
    Ok(Some(named.into_iter().map(|(_, id)| id).collect()))
}

pub(super) fn by(clients: &Option<Vec<String>>) -> Sql {
    clients.as_ref().map_or(sql!("TRUE"), |ids| sql!("client_id IN (?)", Sql::join(ids, ", ")))
}

pub(super) async fn shown(db: &mut Db, entries: Vec<Entry>) -> Result<Vec<pb::Activity>> {
    let mut items = Vec::new();
    for entry in entries {
        let (id, summary) = (entry.id(), summary::of(db, &entry).await?);
        let Entry { at, client_id, client_name, action, is_undone, .. } = entry;
        items.push(pb::Activity { id, at, client_id, client_name, action, summary, undone: is_undone });
    }
    Ok(items)
}

pub async fn list(
    library: &Library,
    actor: &Actor,
    request: pb::ListActivityRequest,
) -> Result<pb::ListActivityResponse> {
    let limit = Some(request.limit.unwrap_or(50)).filter(|limit| (1..=100).contains(limit));
    let limit = limit.ok_or_else(|| invalid("limit: must be from 1 to 100"))?;
    let cursors = Cursors::new(library, actor.owner, "activity");
    let before = cursors.read(&request.cursor)?.unwrap_or(i64::MAX);
    let listed = library.store.snapshot(async |db| {
        let clients = clients(db, actor.owner, &request.client_id, &request.client_name).await?;
        let chosen = sql!("at >= ? AND at < ? AND ?", request.since.unwrap_or(0), before, by(&clients));
        let mut entries = Entry::load(db, actor.owner, chosen, limit + 1).await?;
        let has_more = entries.len() > limit as usize;
        entries.truncate(limit as usize);
        let page_info = Some(cursors.page_info(entries.last().filter(|_| has_more).map(|last| last.at)));
        Ok(pb::ListActivityResponse { items: shown(db, entries).await?, page_info })
    });
    listed.await
}
