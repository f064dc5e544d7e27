//! Which cards are in a manual folder.

use std::collections::HashSet;

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use teak_proto::{Reason, pb};

use super::{Folder, find};
use crate::{
    Library,
    accounts::Actor,
    cards::{Card, Details, Facet, storage},
    error::{Error, Result, invalid, refuse},
    jobs::{self, Job, Kind, Next},
    store::{schema::folders, sql},
    write::Tx,
};

pub const MAX_PER_CARD: usize = 50;
const MAX_AT_ONCE: usize = 100;

async fn manual(tx: &mut Tx<'_>, id: &str) -> Result<Folder> {
    let folder = Some(find(tx.db, tx.actor.owner, id).await?).filter(|folder| folder.query.is_none());
    folder.ok_or_else(|| refuse(Reason::SmartFolder, "a smart folder holds what its query matches, and nothing else"))
}

/// A card that a person took out stays out, whatever the folder's rule comes to be, until a person puts it back.
fn set_by_hand(details: &mut Details, folder: &str, is_in: bool) {
    match (details.folders.iter().position(|id| id == folder), is_in) {
        (None, true) => {
            details.folders.push(folder.into());
            details.kept_out.remove(folder);
        }
        (Some(at), false) => drop(details.kept_out.insert(details.folders.remove(at), i64::MAX)),
        _ => {}
    }
}

pub async fn replace(tx: &mut Tx<'_>, card: &mut Card, wanted: &[String]) -> Result<()> {
    if wanted.iter().collect::<HashSet<_>>().len() > MAX_PER_CARD {
        return Err(refuse(Reason::FolderLimit, format!("a card may be in at most {MAX_PER_CARD} folders")));
    }
    for id in card.details.folders.clone() {
        set_by_hand(&mut card.details, &id, wanted.contains(&id));
    }
    for id in wanted {
        if !card.details.folders.contains(id) {
            set_by_hand(&mut card.details, &manual(tx, id).await?.id, true);
        }
    }
    Ok(())
}

pub async fn change(
    library: &Library,
    actor: &Actor,
    request: pb::ChangeFolderCardsRequest,
) -> Result<pb::ChangeFolderCardsResponse> {
    let pb::ChangeFolderCardsRequest { folder_id, card_ids, remove } = request;
    if !(1..=MAX_AT_ONCE).contains(&card_ids.len()) {
        return Err(invalid(format!("cardIds: send 1 to {MAX_AT_ONCE}")));
    }
    let changed = library.write(actor, async |tx| {
        manual(tx, &folder_id).await?;
        let (mut report, mut seen) = (pb::ChangeFolderCardsResponse::default(), HashSet::new());
        for id in card_ids.into_iter().filter(|id| seen.insert(id.clone())) {
            let before = match storage::live(tx.db, actor.owner, &id).await {
                Err(Error::Refused(_)) => {
                    report.failed_ids.push(id);
                    continue;
                }
                found => found?,
            };
            let mut card = before.clone();
            set_by_hand(&mut card.details, &folder_id, !remove);
            if card.details.folders.len() > MAX_PER_CARD {
                report.folder_limit_ids.push(id.clone());
                report.failed_ids.push(id);
            } else {
                tx.put_card(Some(&before), &mut card).await?;
                report.updated_ids.push(id);
            }
        }
        Ok(report)
    });
    changed.await
}

async fn let_go(tx: &mut Tx<'_>, before: Card, folder: &str) -> Result<()> {
    let mut card = before.clone();
    card.details.folders.retain(|id| id != folder);
    tx.put_card(Some(&before), &mut card).await
}

/// A small folder is emptied at once, and a large one by a job, which keeps no save waiting.
pub async fn delete(tx: &mut Tx<'_>, deleted: &Folder) -> Result<()> {
    tx.put_folder(Some(deleted), &mut Folder { folded_name: None, ..deleted.clone() }).await?;
    let keys = sql!("? LIMIT ?", Facet::Folder.holders(deleted.owner, &deleted.id), MAX_AT_ONCE as i64)
        .integers(tx.db)
        .await?;
    for batch in keys.chunks(storage::BATCH) {
        for card in storage::by_keys(tx.db, batch).await? {
            let_go(tx, card, &deleted.id).await?;
        }
    }
    tx.queue(Kind::EmptyFolder, deleted.key).await
}

pub async fn empty(tx: &mut Tx<'_>, job: &Job) -> Result<Next> {
    let folder: Folder = folders::table.find(job.subject).get_result(tx.db).await?;
    let members = Facet::Folder.holders(job.owner, &folder.id);
    if let Some(key) =
        jobs::walk(tx, members, job.progress, async |tx, card| let_go(tx, card, &folder.id).await).await?
    {
        return Ok(Next::From(key));
    }
    diesel::delete(folders::table.find(job.subject)).execute(tx.db).await?;
    Ok(Next::Done)
}
