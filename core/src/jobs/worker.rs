//! Runs the jobs of one kind, one at a time.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use anyhow::anyhow;
use futures_util::FutureExt;
use tokio_util::sync::CancellationToken;

use super::{Job, Kind};
use crate::{Library, error::Result};

/// How soon a retry, or a job that another core queued, is noticed.
const POLL: Duration = Duration::from_secs(1);

pub async fn work(library: Arc<Library>, kind: Kind, stop: CancellationToken) {
    while !stop.is_cancelled() {
        match run_next(&library, kind).await {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) => tracing::warn!(%error, job = kind.name(), "cannot reach the job queue"),
        }
        stop.run_until_cancelled(tokio::time::timeout(POLL, library.job_queued[kind as usize].notified())).await;
    }
}

/// Whether there was a job to run.
async fn run_next(library: &Library, kind: Kind) -> Result<bool> {
    if !kind.can_run(library) {
        return Ok(false);
    }
    let Some(job) = Job::claim(library, kind).await? else { return Ok(false) };
    let outcome = if job.is_exhausted() {
        Err(anyhow!("every attempt was cut short").into())
    } else {
        let attempt = AssertUnwindSafe(kind.run(library, &job)).catch_unwind().await;
        attempt.unwrap_or_else(|_| Err(anyhow!("the job panicked").into()))
    };
    if let Err(error) = outcome {
        tracing::warn!(%error, job = kind.name(), subject = job.subject, "a job failed");
        job.fail(library, &error).await?;
    }
    Ok(true)
}
