//! What an import has done, entry by entry.

use diesel::sql_types::{BigInt, Nullable, Text};
use teak_proto::pb::{self, ImportOutcome, ImportStatus};

use super::{Counts, Import, Outcome, Phase};
use crate::{
    Library,
    accounts::Actor,
    error::{Error, Result, not_found},
    records,
    store::{Db, Sql, sql},
};

const PAGE: usize = 1000;

/// Which entry something is said of.
pub struct Place {
    pub row: Option<u64>,
    pub label: String,
    pub is_card: bool,
}

impl Counts {
    fn all(self) -> u64 {
        self.created + self.skipped + self.failed
    }
}

impl Import {
    /// Counts the next entry. A refusal fails that entry alone, and any other error the step.
    pub(super) async fn account_for(&mut self, db: &mut Db, place: Place, outcome: Result<Outcome>) -> Result<()> {
        // A card's index is its place among the cards, and whatever else an archive holds is numbered after them.
        let (first, counts) =
            if place.is_card { (0, &mut self.cards) } else { (self.total.unwrap_or(0), &mut self.others) };
        let index = first + counts.all();
        let (count, outcome, reason) = match outcome {
            Ok(Outcome::Created(remarks)) => (&mut counts.created, ImportOutcome::Created, remarks.join("; ")),
            Ok(Outcome::Skipped(reason)) => (&mut counts.skipped, ImportOutcome::Skipped, reason),
            Err(Error::Refused(refusal)) => (&mut counts.failed, ImportOutcome::Failed, refusal.message),
            Err(fault) => return Err(fault),
        };
        *count += 1;
        if !reason.is_empty() {
            let line = place.row.map(|row| row as i64);
            let row = sql!("(?, ?, ?, ?, ?, ?)", self.key, index as i64, line, place.label, outcome.word(), reason);
            sql!("INSERT INTO import_remarks (import, place, line, label, outcome, reason) VALUES ?", row)
                .execute(db)
                .await?;
        }
        Ok(())
    }
}

async fn find(db: &mut Db, owner: i64, id: &str) -> Result<Import> {
    records::first(db, owner, sql!("id = ?", id)).await?.ok_or_else(|| not_found("import"))
}

async fn load(db: &mut Db, import: &Import, condition: Sql, limit: usize) -> Result<Vec<pb::ImportRemark>> {
    let rows = sql!(
        "SELECT place, line, label, outcome, reason FROM import_remarks WHERE import = ? AND ? ORDER BY place LIMIT ?",
        import.key,
        condition,
        limit as i64
    );
    let rows = rows.rows::<(BigInt, Nullable<BigInt>, Text, Text, Text), (i64, Option<i64>, _, String, _)>(db).await?;
    let shown = |(index, row, label, outcome, reason): (i64, Option<i64>, _, String, _)| pb::ImportRemark {
        index: index as u64,
        row: row.map(|row| row as u64),
        label,
        outcome: outcome.parse::<ImportOutcome>().unwrap_or_default().into(),
        reason,
    };
    Ok(rows.into_iter().map(shown).collect())
}

pub(super) async fn shown(db: &mut Db, import: Import) -> Result<pb::Import> {
    let failed = (import.cards.failed + import.others.failed) as usize;
    let errors = load(db, &import, sql!("outcome = ?", ImportOutcome::Failed.word()), failed.min(PAGE)).await?;
    let as_error =
        |pb::ImportRemark { index, row, label, reason, .. }| pb::ImportError { index, label, error: reason, row };
    let status = match (&import.phase, &import.error) {
        (Phase::Reading, _) => ImportStatus::Reading,
        (Phase::Ended, Some(_)) => ImportStatus::Failed,
        (Phase::Ended, None) => ImportStatus::Completed,
        _ => ImportStatus::Running,
    };
    let Import { id, source, is_dry_run, total, cards, others, warnings, error, created_at, completed_at, .. } = import;
    Ok(pb::Import {
        id,
        status: status.into(),
        source: source.filter(|_| total.is_some()),
        dry_run: is_dry_run,
        total,
        created: cards.created,
        skipped: cards.skipped,
        failed: cards.failed,
        others: Some(pb::ImportCounts { created: others.created, skipped: others.skipped, failed: others.failed }),
        errors: errors.into_iter().map(as_error).collect(),
        warnings,
        error,
        created_at,
        completed_at,
    })
}

pub async fn get(library: &Library, actor: &Actor, request: pb::GetImportRequest) -> Result<pb::GetImportResponse> {
    let found = library.store.snapshot(async |db| {
        let import = find(db, actor.owner, &request.import_id).await?;
        shown(db, import).await
    });
    Ok(pb::GetImportResponse { import: Some(found.await?) })
}

pub async fn remarks(
    library: &Library,
    actor: &Actor,
    request: pb::ListImportRemarksRequest,
) -> Result<pb::ListImportRemarksResponse> {
    let listed = library.store.read(async |db| {
        let import = find(db, actor.owner, &request.import_id).await?;
        load(db, &import, sql!("place >= ?", i64::try_from(request.from_index).unwrap_or(i64::MAX)), PAGE + 1).await
    });
    let mut items = listed.await?;
    let next_index = items.get(PAGE).map(|next| next.index);
    items.truncate(PAGE);
    Ok(pb::ListImportRemarksResponse { items, next_index })
}
