//! A whole account as one ZIP: an archive that an import restores, or a vault of Markdown notes.

mod archive;
mod job;
mod packer;
mod snapshot;
mod spool;
mod vault;

pub use job::{admit_defeat, run};
use serde::{Deserialize, Serialize};
use teak_proto::{
    Reason, Refusal,
    pb::{self, ExportFormat},
};

use crate::{
    Library,
    accounts::Actor,
    error::Result,
    files::{cleanup, download},
    ids::{self, DAY, MINUTE},
    jobs::Kind,
    records::{self, Record},
    store::{Db, Sql, sql},
};

const KEPT_FOR: i64 = 7 * DAY;
const URL_LASTS: i64 = 15 * MINUTE;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Export {
    key: i64,
    id: String,
    is_markdown: bool,
    state: State,
    /// Known once the snapshot is taken.
    counts: Option<Counts>,
    created_at: i64,
    updated_at: i64,
    completed_at: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum State {
    #[default]
    Pending,
    Snapshotting,
    Archiving,
    Ready {
        file_key: String,
        size: u64,
        expires_at: i64,
    },
    Failed {
        class: String,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Counts {
    cards: u64,
    processed: u64,
    /// Cards' own files.
    files_included: u64,
    /// Cards' own files and books that could not be read.
    files_omitted: u64,
}

impl Record for Export {
    const TABLE: &'static str = "exports";

    fn key(&self) -> i64 {
        self.key
    }

    fn lookups(&self) -> Vec<(&'static str, Sql)> {
        vec![("expires_at", self.expires_at().into())]
    }
}

impl Export {
    async fn newest(db: &mut Db, owner: i64) -> Result<Option<Self>> {
        records::first(db, owner, sql!("TRUE ORDER BY key DESC")).await
    }

    fn is_under_way(&self) -> bool {
        self.completed_at.is_none()
    }

    fn expires_at(&self) -> Option<i64> {
        if let State::Ready { expires_at, .. } = self.state { Some(expires_at) } else { None }
    }

    /// The name of its file, without the ending.
    fn stem(&self) -> String {
        format!("teak-{}-{}", if self.is_markdown { "notes" } else { "export" }, date(self.created_at))
    }

    fn shown(&self, library: &Library) -> pb::ExportJob {
        let mut job = pb::ExportJob {
            id: self.id.clone(),
            processed_count: self.counts.map(|counts| counts.processed),
            card_count: self.counts.map(|counts| counts.cards),
            created_at: self.created_at,
            updated_at: self.updated_at,
            completed_at: self.completed_at,
            expires_at: self.expires_at(),
            ..Default::default()
        };
        let (status, stage) = match &self.state {
            State::Pending => ("pending", None),
            State::Snapshotting => ("running", Some("snapshotting")),
            State::Archiving => ("running", Some("archiving")),
            State::Failed { class } => {
                job.failure_class = Some(class.clone());
                ("failed", None)
            }
            State::Ready { file_key, size, expires_at } => {
                let (now, name) = (ids::now(), format!("{}.zip", self.stem()));
                let is_kept = now < *expires_at;
                job.size_bytes = Some(*size);
                job.files_included = self.counts.map(|counts| counts.files_included);
                job.files_omitted = self.counts.map(|counts| counts.files_omitted);
                job.download_url = is_kept.then(|| download::url_until(library, file_key, &name, now + URL_LASTS));
                (if is_kept { "ready" } else { "expired" }, None)
            }
        };
        pb::ExportJob { status: status.into(), stage: stage.map(Into::into), ..job }
    }
}

/// Where exports are limited, the next waits for as long as the last is kept.
async fn next_available_at(library: &Library, db: &mut Db, owner: i64) -> Result<Option<i64>> {
    if !library.limits.is_hosted() {
        return Ok(None);
    }
    sql!("SELECT expires_at FROM exports WHERE owner = ? AND expires_at > ?", owner, ids::now()).integer(db).await
}

pub async fn start(
    library: &Library,
    actor: &Actor,
    request: pb::StartExportRequest,
) -> Result<pb::StartExportResponse> {
    let (teak, is_markdown) = (Actor::teak(actor.owner), request.format() == ExportFormat::Markdown);
    let started = library.write(&teak, async |tx| {
        if let Some(running) = Export::newest(tx.db, actor.owner).await?.filter(Export::is_under_way) {
            return Ok((running, true));
        }
        if let Some(at) = next_available_at(library, tx.db, actor.owner).await? {
            let message = format!("this server allows one export a week; the next can start at {}", iso(at));
            return Err(Refusal { retry_at: Some(at), limit: Some(1), ..Reason::RateLimited.because(message) }.into());
        }
        sql!("DELETE FROM exports WHERE owner = ? AND expires_at IS NULL", actor.owner).execute(tx.db).await?;
        let (key, id) = (tx.new_key(), ids::new_id());
        let export = Export { key, id, is_markdown, created_at: tx.now, updated_at: tx.now, ..Export::default() };
        tx.put(None, &export).await?;
        tx.queue(Kind::Export, key).await.map(|()| (export, false))
    });
    let (export, was_running) = started.await?;
    Ok(pb::StartExportResponse { job: Some(export.shown(library)), was_running })
}

pub async fn latest(
    library: &Library,
    actor: &Actor,
    _: pb::GetLatestExportRequest,
) -> Result<pb::GetLatestExportResponse> {
    let found = library.store.snapshot(async |db| {
        let newest = Export::newest(db, actor.owner).await?;
        Ok((newest, next_available_at(library, db, actor.owner).await?))
    });
    let (newest, next_available_at) = found.await?;
    Ok(pb::GetLatestExportResponse {
        can_start_new: next_available_at.is_none() && !newest.as_ref().is_some_and(Export::is_under_way),
        job: newest.map(|export| export.shown(library)),
        next_available_at,
    })
}

/// The rows stay, so that the newest can still be shown.
pub async fn expire(db: &mut Db, now: i64) -> Result<()> {
    cleanup::discard(db, sql!("holder IN (SELECT key FROM exports WHERE expires_at <= ?)", now)).await?;
    sql!("UPDATE exports SET expires_at = NULL WHERE expires_at <= ?", now).execute(db).await.map(drop)
}

fn timestamp(at: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(at).unwrap_or_default()
}

fn iso(at: i64) -> String {
    format!("{:.3}", timestamp(at))
}

fn date(at: i64) -> String {
    timestamp(at).strftime("%Y-%m-%d").to_string()
}
