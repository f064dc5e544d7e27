//! Removes what has outlived its time. Every core does this, and doing it twice is harmless.

use std::{sync::Arc, time::Duration};

use tokio_util::sync::CancellationToken;

use crate::{Library, cards::idempotency, error::Result, ids};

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
    library.store.transact(async |db| idempotency::forget_expired(db, now).await).await
}
