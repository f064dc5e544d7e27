//! Removes what has outlived its time. Every core does this, and doing it twice is harmless.

use std::{sync::Arc, time::Duration};

use tokio_util::sync::CancellationToken;

use crate::{
    Library, books,
    cards::{changes, idempotency, trash},
    error::Result,
    exports, files, folders, ids, imports, journal, sign_in,
};

const INTERVAL: Duration = Duration::from_secs(600);

pub async fn keep_house(library: Arc<Library>, stop: CancellationToken) {
    while !stop.is_cancelled() {
        if let Some(Err(error)) = stop.run_until_cancelled(sweep(&library, ids::now())).await {
            tracing::warn!(%error, "housekeeping failed");
        }
        stop.run_until_cancelled(tokio::time::sleep(INTERVAL)).await;
    }
}

async fn sweep(library: &Library, now: i64) -> Result<()> {
    library.limits.forget_idle();
    let forgotten = library.store.transact(async |db| {
        idempotency::forget_expired(db, now).await?;
        sign_in::forget_expired(db, now).await?;
        changes::forget_old_deletions(db, now).await?;
        folders::runs::forget_old_changes(db, now).await?;
        journal::forget_old(db, now).await?;
        imports::forget_old(db, now).await?;
        exports::expire(db, now).await?;
        files::cleanup::discard_unclaimed(db, now).await
    });
    forgotten.await?;
    trash::empty_expired(library, now).await?;
    books::storage::empty_expired_trash(library, now).await?;
    files::cleanup::remove_discarded(library).await
}
