//! Runs the jobs of one kind.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use anyhow::anyhow;
use futures_util::FutureExt;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{Job, Kind};
use crate::{Library, error::Result};

/// How soon a retry, or a job that another core queued, is noticed.
const POLL: Duration = Duration::from_secs(1);

pub async fn work(library: Arc<Library>, kind: Kind, stop: CancellationToken) {
    let warn = move |error| tracing::warn!(%error, job = kind.name(), "cannot reach the job queue");
    let mut running = JoinSet::new();
    while kind.is_on(&library) && !stop.is_cancelled() {
        // Ended jobs count until they are joined, which then takes no time.
        if running.len() >= kind.workers() {
            running.join_next().await;
            continue;
        }
        let claimed = if kind.can_run(&library) { Job::claim(&library, kind).await } else { Ok(None) };
        if let Ok(Some(job)) = claimed.map_err(warn) {
            let (library, stop) = (library.clone(), stop.clone());
            running.spawn(async move { run(&library, &job, &stop).await.map_err(warn) });
        } else {
            stop.run_until_cancelled(tokio::time::timeout(POLL, library.job_queued[kind as usize].notified())).await;
        }
    }
    running.join_all().await;
}

async fn run(library: &Library, job: &Job, stop: &CancellationToken) -> Result<()> {
    let attempt = async {
        if job.is_exhausted() {
            return Err(anyhow!("every attempt was cut short").into());
        }
        let attempt = AssertUnwindSafe(job.kind.run(library, job)).catch_unwind().await;
        attempt.unwrap_or_else(|_| Err(anyhow!("the job panicked").into()))
    };
    let outcome = tokio::select! {
        outcome = attempt => outcome,
        () = job.hold(library) => return Ok(()),
        () = stop.cancelled() => return job.release(library).await,
    };
    let Err(error) = outcome else { return Ok(()) };
    tracing::warn!(%error, job = job.kind.name(), subject = job.subject, "a job failed");
    if job.is_last_attempt() {
        // If this fails too, the job's own failure is still recorded.
        let _ = job.kind.admit_defeat(library, job).await;
    }
    job.fail(library, &error).await
}
