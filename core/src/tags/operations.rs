//! Renaming, merging or deleting a tag on every card, in the background.

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use teak_proto::{
    Reason,
    pb::{self, TagOperationKind, TagOperationStatus},
};

use super::{MAX_UTF16_UNITS, fold, has, reject, remove, replace};
use crate::{
    Library,
    accounts::Actor,
    cards::{Details, Facet},
    error::{Result, invalid, not_found, refuse},
    folders, ids,
    jobs::{self, Job, Kind, Next},
    store::{Db, schema::tag_operations, sql},
    write::Tx,
};

const MAX_FROM_UNITS: usize = 256;
const MAX_TOTAL: i64 = 10_000;

#[derive(Queryable, Insertable, AsChangeset)]
#[diesel(table_name = tag_operations)]
struct Operation {
    key: i64,
    owner: i64,
    id: String,
    kind: String,
    from_tag: String,
    to_tag: Option<String>,
    total: i64,
    processed: i64,
    changed: i64,
    created_at: i64,
    updated_at: i64,
    completed_at: Option<i64>,
}

impl Operation {
    /// It has failed when its job has, and goes on if an admin retries that before the next one starts.
    async fn shown(self, db: &mut Db) -> Result<pb::TagOperation> {
        let live = sql!(
            "SELECT subject FROM jobs WHERE kind = ? AND subject = ? AND failed_at IS NULL",
            Kind::Tags.name(),
            self.key
        );
        let has_failed = self.completed_at.is_none() && live.integer(db).await?.is_none();
        let status = match self.completed_at {
            Some(_) => TagOperationStatus::Completed,
            None if has_failed => TagOperationStatus::Failed,
            None => TagOperationStatus::Running,
        };
        Ok(pb::TagOperation {
            id: self.id,
            kind: self.kind.parse::<TagOperationKind>().unwrap_or_default().into(),
            from: self.from_tag,
            to: self.to_tag,
            status: status.into(),
            total: self.total as u64,
            processed: self.processed as u64,
            changed: self.changed as u64,
            error: has_failed.then(|| "it could not be finished; `teak admin jobs` has the cause".into()),
            created_at: self.created_at,
            updated_at: self.updated_at,
            completed_at: self.completed_at,
        })
    }
}

fn checked<'a>(field: &str, tag: &'a str, max_units: usize) -> Result<&'a str> {
    let fits = (1..=max_units).contains(&tag.trim().encode_utf16().count());
    fits.then(|| tag.trim()).ok_or_else(|| invalid(format!("{field}: must be 1 to {max_units} characters")))
}

async fn count_holders(tx: &mut Tx<'_>, tag: &str) -> Result<i64> {
    let holders = sql!("SELECT count(*) FROM (? LIMIT ?) holders", Facet::Tag.holders(tx.owner(), tag), MAX_TOTAL);
    Ok(holders.integer(tx.db).await?.unwrap_or(0))
}

pub async fn start(
    library: &Library,
    actor: &Actor,
    request: pb::StartTagOperationRequest,
) -> Result<pb::StartTagOperationResponse> {
    let kind = request.kind();
    let (from_field, to_field) = match kind {
        TagOperationKind::Rename => ("from", Some("to")),
        TagOperationKind::Merge => ("from", Some("into")),
        TagOperationKind::Delete => ("tag", None),
        TagOperationKind::Unspecified => return Err(invalid("kind: is required")),
    };
    let from = fold(checked(from_field, &request.from, MAX_FROM_UNITS)?);
    let to = to_field.map(|field| checked(field, &request.to, MAX_UTF16_UNITS)).transpose()?;
    let other = to.map(fold).filter(|to| *to != from);
    if kind == TagOperationKind::Merge && other.is_none() {
        return Err(invalid("into: a tag cannot be merged into itself"));
    }
    let started = library.write(actor, async |tx| {
        let running = sql!(
            "SELECT subject FROM jobs WHERE kind = ? AND +owner = ? AND failed_at IS NULL",
            Kind::Tags.name(),
            actor.owner
        );
        if running.integer(tx.db).await?.is_some() {
            return Err(refuse(
                Reason::TagOperationRunning,
                "another tag is being changed; try again when that is done",
            ));
        }
        let total = count_holders(tx, &from).await?;
        if total == 0 {
            return Err(not_found("tag"));
        }
        if let (TagOperationKind::Rename, Some(other)) = (kind, &other)
            && count_holders(tx, other).await? > 0
        {
            return Err(refuse(Reason::TagExists, format!("the tag `{other}` exists already; merge instead")));
        }
        // Or an admin's retry would run a failed operation beside this one.
        sql!("DELETE FROM jobs WHERE kind = ? AND +owner = ?", Kind::Tags.name(), actor.owner).execute(tx.db).await?;
        folders::edit::follow_tag(tx, &from, to).await?;
        let operation = Operation {
            key: tx.new_key(),
            owner: actor.owner,
            id: ids::new_id(),
            kind: kind.word().into(),
            from_tag: from,
            to_tag: to.map(Into::into),
            total,
            processed: 0,
            changed: 0,
            created_at: tx.now,
            updated_at: tx.now,
            completed_at: None,
        };
        diesel::insert_into(tag_operations::table).values(&operation).execute(tx.db).await?;
        tx.queue(Kind::Tags, operation.key).await?;
        operation.shown(tx.db).await
    });
    let operation = started.await?;
    Ok(pb::StartTagOperationResponse { operation_id: operation.id.clone(), operation: Some(operation) })
}

pub async fn get(
    library: &Library,
    actor: &Actor,
    request: pb::GetTagOperationRequest,
) -> Result<pb::GetTagOperationResponse> {
    let own = tag_operations::id.eq(request.operation_id).and(tag_operations::owner.eq(actor.owner));
    let operation = library.store.snapshot(async |db| {
        let found: Option<Operation> = tag_operations::table.filter(own).get_result(db).await.optional()?;
        found.ok_or_else(|| not_found("tag operation"))?.shown(db).await
    });
    Ok(pb::GetTagOperationResponse { operation: Some(operation.await?) })
}

pub async fn step(tx: &mut Tx<'_>, job: &Job) -> Result<Next> {
    let mut operation: Operation = tag_operations::table.find(job.subject).get_result(tx.db).await?;
    let holders = Facet::Tag.holders(job.owner, &operation.from_tag);
    let go_on = jobs::walk(tx, holders, job.progress, async |tx, before| {
        let mut card = before.clone();
        retag(&mut card.details, &operation.from_tag, operation.to_tag.as_deref());
        operation.processed += 1;
        operation.changed += i64::from(card != before);
        tx.put_card(Some(&before), &mut card).await
    });
    let go_on = go_on.await?;
    (operation.updated_at, operation.completed_at) = (tx.now, go_on.is_none().then_some(tx.now));
    diesel::update(tag_operations::table.find(job.subject)).set(&operation).execute(tx.db).await?;
    Ok(go_on.map_or(Next::Done, Next::From))
}

fn retag(details: &mut Details, from: &str, to: Option<&str>) {
    replace(&mut details.tags, from, to);
    match to.filter(|_| has(&details.ai_tags, from)) {
        Some(to) => {
            details.renamed_tags.values_mut().filter(|name| fold(name) == from).for_each(|name| *name = to.into());
            details.renamed_tags.insert(from.into(), to.into());
        }
        None => reject(details, &[from.into()]),
    }
    replace(&mut details.ai_tags, from, to);
    if let Some(own) = to.filter(|to| has(&details.tags, to)) {
        remove(&mut details.ai_tags, &[own.into()]);
    }
}
