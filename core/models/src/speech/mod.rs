//! Speech to text with a Whisper model, in the form that its makers publish.

mod network;
mod spectrum;
mod weights;

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result, anyhow};
use network::Network;
use rten::ThreadPool;
use serde::{Deserialize, de::DeserializeOwned};
use tokenizers::Tokenizer;

use crate::Source;

const SAMPLE_RATE: usize = 16_000;
/// The model hears this much at a time.
const WINDOW: usize = 30 * SAMPLE_RATE;
const MAX_TOKENS: usize = 400;
/// Below this peak a window is silence, in which the model would make words up.
const SILENCE: u16 = 100;

/// The special tokens.
#[derive(Deserialize)]
struct Generation {
    decoder_start_token_id: usize,
    eos_token_id: usize,
    no_timestamps_token_id: usize,
    suppress_tokens: Vec<usize>,
    /// Both are empty for a model that knows only English.
    #[serde(default)]
    lang_to_id: BTreeMap<String, usize>,
    #[serde(default)]
    task_to_id: BTreeMap<String, usize>,
}

pub struct Transcriber {
    network: Network,
    tokenizer: Tokenizer,
    generation: Generation,
    threads: ThreadPool,
}

fn json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path)?).with_context(|| format!("{} is not a Whisper model's", path.display()))
}

impl Transcriber {
    /// The most samples that [`Self::transcribe`] looks at.
    pub const WINDOW: usize = WINDOW;

    /// Downloads what is missing.
    pub async fn load(source: &Source) -> Result<Self> {
        let shape = json(&source.first_of(&["config.json"]).await?)?;
        let generation = json(&source.first_of(&["generation_config.json"]).await?)?;
        let tokenizer = source.first_of(&["tokenizer.json"]).await?;
        let weights = source.first_of(&["model.safetensors"]).await?;
        let loading = tokio::task::spawn_blocking(move || {
            let network =
                Network::load(&weights, shape).with_context(|| format!("cannot read {}", weights.display()))?;
            let tokenizer = Tokenizer::from_file(tokenizer).map_err(|fault| anyhow!(fault))?;
            Ok(Self { network, tokenizer, generation, threads: crate::spare_threads() })
        });
        loading.await?
    }

    /// The words at the start of `samples`, which are one channel at 16 kHz, and how many samples that used up.
    /// Blocks the calling thread for seconds.
    pub fn transcribe(&self, samples: &[i16]) -> Result<(String, usize)> {
        let heard = &samples[..pause_near_end(samples)];
        if heard.iter().all(|sample| sample.unsigned_abs() < SILENCE) {
            return Ok((String::new(), heard.len()));
        }
        let tokens: Vec<u32> = self.threads.run(|| self.tokens(heard)).into_iter().map(|token| token as u32).collect();
        let text = self.tokenizer.decode(&tokens, true).map_err(|fault| anyhow!(fault))?;
        let has_words = text.contains(char::is_alphanumeric);
        Ok((if has_words { text.trim().into() } else { String::new() }, heard.len()))
    }

    fn tokens(&self, samples: &[i16]) -> Vec<usize> {
        let special = &self.generation;
        let mut decoder = self.network.listen(spectrum::log_mel(samples, self.network.mel_bands()));
        let opening = decoder.next(special.decoder_start_token_id);
        // The token for "no speech" stands just before the one for "no timestamps".
        let no_speech = log_probability(&opening, special.no_timestamps_token_id - 1).exp();
        let language = special.lang_to_id.values().max_by(|&&a, &&b| opening[a].total_cmp(&opening[b]));
        for &token in language.into_iter().chain(special.task_to_id.get("transcribe")) {
            decoder.next(token);
        }
        let (mut tokens, mut last, mut certainty) = (Vec::new(), special.no_timestamps_token_id, 0.0);
        while tokens.len() < MAX_TOKENS {
            let mut scores = decoder.next(last);
            special.suppress_tokens.iter().for_each(|&token| scores[token] = f32::NEG_INFINITY);
            scores.truncate(special.eos_token_id + 1);
            last = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(special.eos_token_id);
            if last == special.eos_token_id {
                break;
            }
            certainty += log_probability(&scores, last);
            tokens.push(last);
            if let Some(repeated) = repeats_at_end(&tokens) {
                tokens.truncate(tokens.len() - repeated);
                break;
            }
        }
        // The makers' own test for noise and music.
        if no_speech > 0.6 && certainty < -(tokens.len() as f32) { Vec::new() } else { tokens }
    }
}

fn log_probability(scores: &[f32], token: usize) -> f32 {
    let best = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores[token] - best - scores.iter().map(|score| (score - best).exp()).sum::<f32>().ln()
}

/// Where to end a window so that no word is cut: at the quietest fifth of a second in its last eight.
fn pause_near_end(samples: &[i16]) -> usize {
    const PAUSE: usize = SAMPLE_RATE / 5;
    if samples.len() <= WINDOW {
        return samples.len();
    }
    let loudness =
        |&start: &usize| samples[start..start + PAUSE].iter().map(|s| u32::from(s.unsigned_abs())).sum::<u32>();
    let starts = (WINDOW - 8 * SAMPLE_RATE..=WINDOW - PAUSE).rev().step_by(PAUSE / 4);
    starts.min_by_key(loudness).map_or(WINDOW, |start| start + PAUSE / 2)
}

/// The model can fall into saying one phrase for ever. Gives the number of tokens after its first time.
fn repeats_at_end(tokens: &[usize]) -> Option<usize> {
    (1..=40).find_map(|length| {
        let times = (24 / length).max(5);
        let run = &tokens[tokens.len().checked_sub(length * times)?..];
        run.chunks(length).all(|phrase| phrase == &run[..length]).then_some(run.len() - length)
    })
}
