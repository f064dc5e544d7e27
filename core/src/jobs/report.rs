//! The queue, as its users and admins see it.

use diesel::sql_types::{BigInt, Nullable, Text};
use teak_proto::pb;

use super::Kind;
use crate::{
    Library,
    accounts::Actor,
    error::Result,
    store::{Db, Sql, sql},
};

/// What is turned off is not waited for.
fn expected_to_run(library: &Library) -> Sql {
    let on = Kind::ALL.into_iter().filter(|kind| kind.is_on(library)).map(Kind::name);
    sql!("kind IN (?)", Sql::join(on, ", "))
}

/// The numbers of pending and of failed jobs.
async fn count(db: &mut Db, condition: Sql) -> Result<(u64, u64)> {
    let counts = sql!("SELECT count(*), count(failed_at) FROM jobs WHERE ?", condition);
    let (all, failed) = counts.row::<(BigInt, BigInt), (i64, i64)>(db).await?.unwrap_or_default();
    Ok(((all - failed) as u64, failed as u64))
}

pub async fn status(library: &Library, actor: &Actor, _: pb::GetStatusRequest) -> Result<pb::GetStatusResponse> {
    // Read first: the model is only ready once the cards that it has to catch up on are queued.
    let semantic = library.meaning.state().into();
    let own = sql!("owner = ? AND ?", actor.owner, expected_to_run(library));
    let (pending_jobs, failed_jobs) = library.store.read(async |db| count(db, own).await).await?;
    Ok(pb::GetStatusResponse { pending_jobs, failed_jobs, semantic })
}

pub async fn list(library: &Library, _: &Actor, _: pb::ListJobsRequest) -> Result<pb::ListJobsResponse> {
    let shown = sql!("(? OR failed_at IS NOT NULL)", expected_to_run(library));
    let listed = library.store.read(async |db| {
        let (pending, failed) = count(db, shown.clone()).await?;
        let rows = sql!(
            "SELECT kind, email, attempts, error,
                 CASE WHEN failed_at IS NOT NULL THEN 'failed' WHEN lease IS NULL THEN 'queued' ELSE 'running' END
             FROM jobs JOIN accounts ON accounts.key = owner WHERE ?
             ORDER BY failed_at IS NULL, lease IS NULL, priority, run_at LIMIT 100",
            shown,
        );
        let rows = rows.rows::<(Text, Text, BigInt, Nullable<Text>, Text), (_, _, i64, _, _)>(db).await?;
        let job =
            |(kind, email, attempts, error, state)| pb::Job { kind, email, state, attempts: attempts as u32, error };
        Ok(pb::ListJobsResponse { pending, failed, items: rows.into_iter().map(job).collect() })
    });
    listed.await
}

pub async fn retry(library: &Library, _: &Actor, _: pb::RetryJobsRequest) -> Result<pb::RetryJobsResponse> {
    let revive = sql!("UPDATE jobs SET failed_at = NULL, attempts = 0, run_at = 0 WHERE failed_at IS NOT NULL");
    let retried = library.store.transact(async |db| revive.execute(db).await).await?;
    Kind::ALL.into_iter().for_each(|kind| library.wake(kind));
    Ok(pb::RetryJobsResponse { retried: retried as u64 })
}
