//! Transcribes a recording a few minutes at a time, so that a restart loses little and a short memo can go between.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use teak_extract::{MAX_TEXT_CHARS, SAMPLE_RATE};
use teak_models::Transcriber;

use super::Work;
use crate::{
    cards::stages::{METADATA, Step},
    error::Result,
    fetch::Fault,
    text,
};

const PART: Duration = Duration::from_mins(5);

pub async fn run(work: &Work<'_>, from_sample: u64) -> Result<()> {
    let (Some(source), Some(file)) = (&work.library.config.reading.speech_model, &work.card.details.file) else {
        return work.finish(work.no_files(), async |_, _| Ok(Some(Step::Summarise))).await;
    };
    let from = Duration::from_secs_f64(from_sample as f64 / f64::from(SAMPLE_RATE));
    let samples = match work.extractor().samples(&work.library.files.local_copy(&file.key).await?, from, PART).await? {
        Ok(samples) => samples,
        Err(reason) => return fail(work, &reason).await,
    };
    // Loaded for each part, since it takes far more memory than the rest of Teak and is seldom needed.
    let model = match Transcriber::load(source).await {
        Ok(model) => Arc::new(model),
        Err(cause) => {
            tracing::warn!(error = format!("{cause:#}"), "the speech model is unavailable");
            let fault = Fault::Passing("the speech model cannot be loaded, and the server's log says why".into(), None);
            return if work.put_off(&fault).await? { Ok(()) } else { fail(work, &fault.to_string()).await };
        }
    };
    let is_last = (samples.len() as u64) < (PART.as_secs() - 1) * u64::from(SAMPLE_RATE);
    // What is left of an earlier part opens the next, so that it too is cut at a pause.
    let left_over = if is_last { 0 } else { Transcriber::WINDOW };
    let (samples, mut heard, mut passages): (Arc<[i16]>, _, _) = (samples.into(), 0, Vec::new());
    while samples.len() - heard > left_over {
        let (model, samples) = (model.clone(), samples.clone());
        let window = tokio::task::spawn_blocking(move || model.transcribe(&samples[heard..]));
        let (words, used) = window.await.context("the speech model crashed")??;
        passages.push(words);
        heard += used;
    }
    let stored = work.finish(work.no_files(), async |_, card| {
        let transcript = &mut card.details.found.transcript;
        let earlier = transcript.take().filter(|_| from_sample > 0);
        let whole = earlier.into_iter().chain(passages).filter(|words| !words.is_empty()).collect::<Vec<_>>().join(" ");
        let kept = text::cut(&whole, MAX_TEXT_CHARS);
        // Not trimmed, since its length tells that it was cut.
        *transcript = text::non_blank(kept).map(|_| kept.into());
        let goes_on = !is_last && kept.len() == whole.len();
        Ok(Some(if goes_on { Step::Transcribe { from_sample: from_sample + heard as u64 } } else { Step::Summarise }))
    });
    stored.await
}

async fn fail(work: &Work<'_>, reason: &str) -> Result<()> {
    let failed = work.finish(work.no_files(), async |tx, card| {
        card.details.stages.end(METADATA, Some(reason), tx.now);
        Ok(Some(Step::Summarise))
    });
    failed.await
}
