//! Applying new rules to the cards that are already there, and taking that back.

use anyhow::Context;
use diesel::{prelude::*, sql_types::Text};
use diesel_async::RunQueryDsl;
use serde::{Deserialize, Serialize};
use teak_proto::{
    Reason,
    pb::{self, RuleRunStatus as Status},
};

use super::{Folder, find, of_account, rules, tags_from_json};
use crate::{
    Library,
    accounts::Actor,
    cards::{Card, Facet},
    error::{Result, not_found, refuse},
    ids::{self, DAY},
    jobs::{self, Job, Kind, Next},
    search::words::Words,
    store::{
        Db, Sql,
        schema::{folders, rule_runs},
        sql,
    },
    tags,
    write::{Tx, key_range},
};

const UNDO_WITHIN: i64 = DAY;
/// How many keys one step searches, so that its cost does not grow with the library.
const WINDOW: i64 = 5000;

#[derive(Default, Queryable, Insertable, AsChangeset)]
#[diesel(table_name = rule_runs, treat_none_as_null = true)]
pub struct Run {
    key: i64,
    pub id: String,
    folder: i64,
    status: String,
    tags: String,
    filed_count: i64,
    tagged_count: i64,
    created_at: i64,
    completed_at: Option<i64>,
}

/// What a run gave one card, also through the rules of other folders. Stored as JSON.
#[derive(Serialize, Deserialize)]
struct Added {
    folders: Vec<String>,
    tags: Vec<String>,
}

impl Run {
    fn status(&self) -> Status {
        self.status.parse().unwrap_or_default()
    }

    fn can_undo(&self) -> bool {
        !matches!(self.status(), Status::Undoing | Status::Undone) && ids::now() - self.created_at < UNDO_WITHIN
    }

    async fn save(&mut self, tx: &mut Tx<'_>, status: Status) -> Result<()> {
        self.status = status.word().into();
        self.completed_at = (!matches!(status, Status::Running | Status::Undoing)).then_some(tx.now);
        diesel::update(rule_runs::table.find(self.key)).set(&*self).execute(tx.db).await?;
        Ok(())
    }

    fn shown(self, folder_id: String) -> Option<pb::RuleRun> {
        Some(pb::RuleRun {
            folder_id,
            status: self.status().into(),
            filed_count: self.filed_count as u64,
            tagged_count: self.tagged_count as u64,
            can_undo: self.can_undo(),
            created_at: self.created_at,
            completed_at: self.completed_at,
            id: self.id,
        })
    }
}

/// The run that a change calls for. It gives members only the new tags, so it never redoes tags that were undone.
pub fn needed(before: Option<&Folder>, folder: &Folder) -> Option<Run> {
    let mut new_tags = folder.auto_tags();
    tags::remove(&mut new_tags, &before.map(Folder::auto_tags).unwrap_or_default());
    let has_new_query =
        folder.filing_query().is_some() && folder.filing_query() != before.and_then(Folder::filing_query);
    (has_new_query || !new_tags.is_empty()).then(|| Run {
        id: ids::new_id(),
        tags: to_json(new_tags),
        ..Run::default()
    })
}

fn to_json(tags: Vec<String>) -> String {
    serde_json::Value::from(tags).to_string()
}

pub async fn start(tx: &mut Tx<'_>, folder: &Folder, run: Run) -> Result<()> {
    let mut new_tags = tags_from_json(&run.tags);
    let running = rule_runs::folder.eq(folder.key).and(rule_runs::status.eq(Status::Running.word()));
    for mut earlier in rule_runs::table.filter(running).load::<Run>(tx.db).await? {
        tags::add(&mut new_tags, &tags_from_json(&earlier.tags));
        earlier.save(tx, Status::Superseded).await?;
    }
    let status = Status::Running.word().into();
    let run = Run { key: tx.new_key(), folder: folder.key, status, tags: to_json(new_tags), created_at: tx.now, ..run };
    diesel::insert_into(rule_runs::table).values(&run).execute(tx.db).await?;
    tx.queue(Kind::RuleRun, run.key).await
}

async fn find_run(db: &mut Db, owner: i64, folder_id: &str, id: &str) -> Result<Run> {
    let this = rule_runs::folder.eq(find(db, owner, folder_id).await?.key).and(rule_runs::id.eq(id));
    rule_runs::table.filter(this).get_result(db).await.optional()?.ok_or_else(|| not_found("rule run"))
}

pub async fn get(library: &Library, actor: &Actor, request: pb::GetRuleRunRequest) -> Result<pb::GetRuleRunResponse> {
    let run =
        library.store.read(async |db| find_run(db, actor.owner, &request.folder_id, &request.run_id).await).await?;
    Ok(pb::GetRuleRunResponse { run: run.shown(request.folder_id) })
}

pub async fn undo(
    library: &Library,
    actor: &Actor,
    request: pb::UndoRuleRunRequest,
) -> Result<pb::UndoRuleRunResponse> {
    let run = library.write(actor, async |tx| {
        let mut run = find_run(tx.db, actor.owner, &request.folder_id, &request.run_id).await?;
        if run.can_undo() {
            run.save(tx, Status::Undoing).await?;
            tx.queue(Kind::RuleRun, run.key).await?;
        } else if !matches!(run.status(), Status::Undoing | Status::Undone) {
            return Err(refuse(Reason::Conflict, "a run can be undone only for 24 hours"));
        }
        Ok(run)
    });
    Ok(pb::UndoRuleRunResponse { run: run.await?.shown(request.folder_id) })
}

pub async fn step(tx: &mut Tx<'_>, job: &Job) -> Result<Next> {
    let Some(mut run) = rule_runs::table.find(job.subject).get_result::<Run>(tx.db).await.optional()? else {
        return Ok(Next::Done);
    };
    let folder =
        of_account(job.owner).filter(folders::key.eq(run.folder)).get_result::<Folder>(tx.db).await.optional()?;
    let (go_on, end) = match (folder, run.status()) {
        (Some(folder), Status::Running) => (forward(tx, &mut run, &folder, job.progress).await?, Status::Done),
        (Some(folder), Status::Undoing) => (backward(tx, &run, &folder, job.progress).await?, Status::Undone),
        _ => return Ok(Next::Done),
    };
    run.save(tx, if go_on.is_some() { run.status() } else { end }).await?;
    Ok(go_on.map_or(Next::Done, Next::From))
}

async fn forward(tx: &mut Tx<'_>, run: &mut Run, folder: &Folder, progress: i64) -> Result<Option<i64>> {
    let after = progress.max(key_range(folder.owner).0);
    // Cards saved since the run began have met the rules already.
    let last = run.key.min(after + WINDOW);
    let words = Words::new(tx.db, folder.owner, tx.tally).between(after + 1, last);
    let mut new_tags = tags_from_json(&run.tags);
    new_tags.retain(|tag| tags::has(&folder.auto_tags(), tag));
    let is_member =
        || sql!("c.key IN (? AND ?)", Facet::Folder.holders(folder.owner, &folder.id), words.within(sql!("card")));
    let rules = rules::of(tx).await?;
    let query = rules.iter().find(|rule| rule.folder_id == folder.id).and_then(|rule| rule.query.as_ref());
    let to_file =
        query.map(|query| query.condition(&words)).transpose()?.map(|taken| sql!("(? AND NOT ?)", taken, is_member()));
    let wanted = to_file.into_iter().chain((!new_tags.is_empty()).then(is_member)).collect::<Vec<_>>();
    if wanted.is_empty() {
        return Ok(None);
    }
    let chosen = sql!(
        "SELECT c.key AS card FROM cards c WHERE ? AND (?)",
        words.within(sql!("c.key")),
        Sql::join(wanted, " OR ")
    );
    let stopped_at = jobs::walk(tx, chosen, after, async |tx, before| {
        let mut card = before.clone();
        if card.details.folders.contains(&folder.id) {
            tags::add(&mut card.details.tags, &new_tags);
        }
        // This is what files the card.
        tx.put_card(Some(&before), &mut card).await?;
        record(tx, run, folder, &before, card).await
    });
    Ok(stopped_at.await?.or((last < run.key).then_some(last)))
}

async fn record(tx: &mut Tx<'_>, run: &mut Run, folder: &Folder, before: &Card, card: Card) -> Result<()> {
    let mut added = Added { folders: card.details.folders, tags: card.details.tags };
    added.folders.retain(|id| !before.details.folders.contains(id));
    tags::remove(&mut added.tags, &before.details.tags);
    if added.folders.is_empty() && added.tags.is_empty() {
        return Ok(());
    }
    run.filed_count += i64::from(added.folders.contains(&folder.id));
    run.tagged_count += i64::from(!added.tags.is_empty());
    let added = serde_json::to_string(&added).context("cannot encode a change")?;
    sql!("INSERT INTO rule_run_changes (run, card, added) VALUES (?, ?, ?)", run.key, card.key, added)
        .execute(tx.db)
        .await
        .map(drop)
}

async fn backward(tx: &mut Tx<'_>, run: &Run, folder: &Folder, progress: i64) -> Result<Option<i64>> {
    let changed = sql!("SELECT card FROM rule_run_changes WHERE run = ?", run.key);
    let stopped_at = jobs::walk(tx, changed, progress, async |tx, before| {
        let added =
            sql!("DELETE FROM rule_run_changes WHERE run = ? AND card = ? RETURNING added", run.key, before.key);
        let added = added.row::<Text, String>(tx.db).await?.unwrap_or_default();
        let added: Added = serde_json::from_str(&added).context("a rule run's record is damaged")?;
        let mut card = before.clone();
        let details = &mut card.details;
        if added.folders.contains(&folder.id) && details.folders.contains(&folder.id) {
            details.kept_out.insert(folder.id.clone(), run.created_at);
        }
        details.folders.retain(|id| !added.folders.contains(id));
        tags::remove(&mut details.tags, &added.tags);
        tx.put_card(Some(&before), &mut card).await
    });
    stopped_at.await
}

pub async fn forget_old_changes(db: &mut Db, now: i64) -> Result<()> {
    let old = sql!("SELECT key FROM rule_runs WHERE created_at < ? AND completed_at IS NOT NULL", now - UNDO_WITHIN);
    sql!("DELETE FROM rule_run_changes WHERE run IN (?)", old).execute(db).await.map(drop)
}
