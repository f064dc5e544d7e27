//! Chooses the entries to undo, and works through them in steps that a save can go between.

mod change;

use std::{
    collections::{BTreeSet, HashSet, VecDeque},
    time::{Duration, Instant},
};

use change::{Known, Rehearsal};
use teak_proto::{
    Reason,
    pb::{self, Scope},
};

use super::{Change, Entry, Kind, UNDO, entry_id, list};
use crate::{
    Library,
    accounts::Actor,
    error::{Result, invalid, refuse},
    jobs, records,
    store::{Db, Sql, sql},
    study::{insights::Insight, questions},
    write::Tx,
};

const MAX_IDS: usize = 1000;
const MAX_CONFLICTS: usize = 1000;
const MAX_ITEMS: usize = 200;
const STEP: Duration = Duration::from_millis(50);
const CHANGES_AT_ONCE: i64 = 25;
/// How long to wait for the work that an entry set going.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Undo {
    waiting: VecDeque<Entry>,
    /// Of the first that waits: whether its folders are done, and the place of the last change tried.
    progress: Option<(bool, i64)>,
    /// Those whose questions may no longer fit their review.
    insights: BTreeSet<i64>,
    /// Set for a dry run.
    rehearsal: Option<Rehearsal>,
    known: Known,
    undone: Vec<Entry>,
    changes: u64,
    conflicts: Vec<pb::UndoConflict>,
}

impl Undo {
    fn conflict(&mut self, id: String, reason: String) {
        if self.conflicts.len() < MAX_CONFLICTS {
            self.conflicts.push(pb::UndoConflict { id, reason });
        }
    }
}

pub async fn undo(
    library: &Library,
    actor: &Actor,
    request: pb::UndoActivityRequest,
) -> Result<pb::UndoActivityResponse> {
    let mut undo = Undo { rehearsal: request.dry_run.then(Rehearsal::default), ..Undo::default() };
    let running = wait_for_jobs(library, actor).await?;
    for entry in library.store.read(async |db| choose(db, actor, &request, &mut undo).await).await? {
        if entry.has_lost {
            undo.conflict(
                entry.id(),
                "what it changed has been deleted for good, in whole or in part, and cannot be put back".into(),
            );
        }
        match running.contains(&entry.at) {
            true => undo.conflict(entry.id(), "its work is still going on; undo it once that has ended".into()),
            false => undo.waiting.push_back(entry),
        }
    }
    while !undo.waiting.is_empty() {
        library.write(actor, async |tx| step(tx, &mut undo).await).await?;
        tokio::task::yield_now().await;
    }
    let undone = undo.undone.len() as u64;
    let shown = undo.undone.into_iter().take(MAX_ITEMS).map(|entry| Entry { is_undone: !request.dry_run, ..entry });
    let items = library.store.read(async |db| list::shown(db, shown.collect()).await).await?;
    let activity_id = actor.call.as_ref().and_then(|call| call.entry()).map(|at| entry_id(actor.owner, at));
    Ok(pb::UndoActivityResponse { undone, conflicts: undo.conflicts, items, changes: undo.changes, activity_id })
}

/// Gives the entries whose jobs did not end in time.
async fn wait_for_jobs(library: &Library, actor: &Actor) -> Result<HashSet<i64>> {
    let started = Instant::now();
    loop {
        let kinds = Sql::join([jobs::Kind::Tags, jobs::Kind::RuleRun, jobs::Kind::Import].map(jobs::Kind::name), ", ");
        let running = sql!(
            "SELECT entry FROM jobs WHERE kind IN (?) AND +owner = ? AND entry IS NOT NULL AND failed_at IS NULL",
            kinds,
            actor.owner
        );
        let running = library.store.read(async |db| running.integers(db).await).await?;
        if running.is_empty() || started.elapsed() > PATIENCE {
            return Ok(running.into_iter().collect());
        }
        tokio::time::sleep(STEP).await;
    }
}

/// Newest first.
async fn choose(db: &mut Db, actor: &Actor, request: &pb::UndoActivityRequest, undo: &mut Undo) -> Result<Vec<Entry>> {
    let is_limited = actor.scope < Scope::Account;
    let forbidden = || refuse(Reason::Forbidden, "with the write scope, a client can undo only its own entries");
    let pb::UndoActivityRequest { ids, since, until, client_id, client_name, .. } = request;
    if let (Some(since), []) = (since, &ids[..]) {
        let mut clients = list::clients(db, actor.owner, client_id, client_name).await?;
        if is_limited {
            let own = actor.client_id().to_owned();
            if clients.is_some_and(|named| !named.contains(&own)) {
                return Err(forbidden());
            }
            clients = Some(vec![own]);
        }
        let chosen = sql!(
            "at BETWEEN ? AND ? AND action <> ? AND ?",
            *since,
            until.unwrap_or(i64::MAX),
            UNDO,
            list::by(&clients)
        );
        return Entry::load(db, actor.owner, chosen, i64::MAX).await;
    }
    if since.is_some() || until.is_some() || client_id.is_some() || client_name.is_some() || ids.is_empty() {
        return Err(invalid("send either ids, or since with an optional until and clientId"));
    }
    if ids.len() > MAX_IDS {
        return Err(invalid(format!("ids: send at most {MAX_IDS}")));
    }
    let times = ids.iter().filter_map(|id| Entry::time_of(actor.owner, id));
    let entries = Entry::load(db, actor.owner, sql!("at IN (?)", Sql::keys(times)), i64::MAX).await?;
    if is_limited && entries.iter().any(|entry| entry.client_id != actor.client_id()) {
        return Err(forbidden());
    }
    let found: HashSet<String> = entries.iter().map(Entry::id).collect();
    for id in ids.iter().filter(|id| !found.contains(*id)) {
        undo.conflict(
            crate::text::cut(id, 64).into(),
            "there is no such entry; the journal keeps entries for 30 days".into(),
        );
    }
    Ok(entries)
}

async fn step(tx: &mut Tx<'_>, undo: &mut Undo) -> Result<()> {
    let started = Instant::now();
    undo.known.begin_step(tx);
    while let Some(entry) = undo.waiting.front().cloned().filter(|_| started.elapsed() < STEP) {
        // Folders go first, so that a deleted one is there again when its cards return to it.
        let (has_folders, place) = *undo.progress.get_or_insert((false, i64::MAX));
        let kinds = sql!("kind ? ?", sql!(if has_folders { "<>" } else { "=" }), Kind::Folder.table());
        // The plus keeps SQLite from preparing the statement again whenever the limit is bound.
        let next = sql!(
            "? AND ? AND place < ? AND NOT is_undone ORDER BY place DESC LIMIT +?",
            entry.changes(),
            kinds,
            place,
            CHANGES_AT_ONCE
        );
        let changes = Change::load(tx.db, next).await?;
        undo.known.load_cards(tx, &changes).await?;
        for change in &changes {
            undo.progress = Some((has_folders, change.place));
            try_one(tx, undo, &entry, change).await?;
        }
        match (changes.len() < CHANGES_AT_ONCE as usize, has_folders) {
            (false, _) => {}
            (true, false) => undo.progress = Some((true, i64::MAX)),
            (true, true) => {
                for key in std::mem::take(&mut undo.insights) {
                    for insight in records::all::<Insight>(tx.db, entry.owner, sql!("key = ?", key)).await? {
                        questions::follow(tx, &insight).await?;
                    }
                }
                undo.progress = None;
                undo.waiting.pop_front();
            }
        }
    }
    Ok(())
}

async fn try_one(tx: &mut Tx<'_>, undo: &mut Undo, entry: &Entry, change: &Change) -> Result<()> {
    let (is_undone, conflict) = change::put_back(tx, undo.rehearsal.as_mut(), &mut undo.known, entry, change).await?;
    if let Some(reason) = conflict {
        undo.conflict(entry.id(), reason);
    }
    if !is_undone {
        return Ok(());
    }
    undo.changes += 1;
    let is_first = undo.undone.last().is_none_or(|last| last.at != entry.at);
    undo.undone.extend(is_first.then(|| entry.clone()));
    if undo.rehearsal.is_none() {
        undo.insights.extend(match change.subject.kind {
            Kind::Insight => Some(change.subject.key),
            Kind::Question => change.subject.parent,
            _ => None,
        });
        mark(tx, change).await?;
    }
    Ok(())
}

/// Marks a change as undone. If it undid another, that one stands again, and so on down the chain.
async fn mark(tx: &mut Tx<'_>, change: &Change) -> Result<()> {
    let (owner, mut link, mut is_undone) = (tx.owner(), Some((change.entry, change.place, change.reverts)), true);
    while let Some((entry, place, reverts)) = link {
        let flag = || sql!(if is_undone { "TRUE" } else { "FALSE" });
        sql!(
            "UPDATE journal_changes SET is_undone = ? WHERE owner = ? AND entry = ? AND place = ?",
            flag(),
            owner,
            entry,
            place
        )
        .execute(tx.db)
        .await?;
        sql!(
            "UPDATE journal SET is_undone = ? WHERE owner = ? AND at = ? AND is_undone <> ?",
            flag(),
            owner,
            entry,
            flag()
        )
        .execute(tx.db)
        .await?;
        let earlier = match reverts {
            Some(place) => {
                Change::load(tx.db, sql!("subject = ? AND place = ?", change.subject.key, place)).await?.pop()
            }
            None => None,
        };
        (link, is_undone) = (earlier.map(|earlier| (earlier.entry, earlier.place, earlier.reverts)), !is_undone);
    }
    Ok(())
}
