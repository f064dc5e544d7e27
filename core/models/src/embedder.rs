//! Turns text into a vector with a sentence-embedding model in ONNX form.

use std::{fs, path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow, bail};
use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::{NdTensor, Tensor, prelude::*};
use serde::Deserialize;
use tokenizers::{Tokenizer, TruncationParams};

use crate::Source;

const WEIGHTS: [&str; 4] = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"];
const TOKENIZER: &str = "tokenizer.json";
const POOLING: &str = "1_Pooling/config.json";
const MAX_TOKENS: usize = 384;

/// The two have separate threads, so a query never waits behind a passage.
#[derive(Clone, Copy)]
pub enum Urgency {
    Query,
    Background,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pooling {
    pooling_mode_cls_token: bool,
}

pub struct Embedder {
    name: String,
    model: Model,
    tokenizer: Tokenizer,
    pooling: Pooling,
    query_threads: Arc<ThreadPool>,
    background_threads: Arc<ThreadPool>,
}

impl Embedder {
    /// Downloads what is missing, and checks that the model runs.
    pub async fn load(source: &Source) -> Result<Self> {
        // The tokenizer comes last, so with it in the cache there is nothing left to ask the hub for.
        let pooling = match source.on_disk(TOKENIZER) {
            Some(_) => source.on_disk(POOLING),
            None => source.fetch(POOLING).await?,
        };
        let weights = source.first_of(&WEIGHTS).await?;
        let tokenizer = source.first_of(&[TOKENIZER]).await?;
        let name = source.name();
        tokio::task::spawn_blocking(move || Self::read(name, &weights, &tokenizer, pooling.as_deref())).await?
    }

    fn read(name: String, weights: &Path, tokenizer: &Path, pooling: Option<&Path>) -> Result<Self> {
        let unreadable = |path: &Path| format!("cannot read {}", path.display());
        let model = ModelOptions::with_all_ops().prepack_weights(true).load_file(weights);
        let model = model.with_context(|| unreadable(weights))?;
        let mut tokenizer = Tokenizer::from_file(tokenizer).map_err(|e| anyhow!("{}: {e}", unreadable(tokenizer)))?;
        // The file's own settings pad every text, and cut it short.
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(|e| anyhow!(e))?;
        let pooling = match pooling {
            Some(path) => serde_json::from_slice(&fs::read(path)?).with_context(|| unreadable(path))?,
            None => Pooling::default(),
        };
        let threads = || Arc::new(crate::spare_threads());
        let embedder =
            Self { name, model, tokenizer, pooling, query_threads: threads(), background_threads: threads() };
        embedder.embed("teak", Urgency::Query).context("this is not a sentence-embedding model")?;
        Ok(embedder)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A vector whose direction is the text's meaning. Its length means nothing. Blocks the calling thread.
    pub fn embed(&self, text: &str, urgency: Urgency) -> Result<Vec<f32>> {
        let encoding = self.tokenizer.encode_fast(text, true).map_err(|e| anyhow!(e))?;
        let inputs = self.model.input_ids().iter().map(|&input| {
            let values = match self.model.node_info(input).and_then(|info| info.name()) {
                Some("input_ids") => encoding.get_ids(),
                Some("attention_mask") => encoding.get_attention_mask(),
                Some("token_type_ids") => encoding.get_type_ids(),
                other => bail!("the model asks for the unknown input {}", other.unwrap_or_default()),
            };
            let values: Vec<i32> = values.iter().map(|&value| value as i32).collect();
            Ok((input, NdTensor::from_data([1, values.len()], values).into()))
        });
        let threads = match urgency {
            Urgency::Query => &self.query_threads,
            Urgency::Background => &self.background_threads,
        };
        let output = *self.model.output_ids().first().context("the model has no output")?;
        let options = RunOptions::default().with_thread_pool(Some(threads.clone()));
        let [output] = self.model.run_n(inputs.collect::<Result<_>>()?, [output], Some(options))?;
        let output: Tensor<f32> = output.try_into()?;
        let width = output.shape().last().copied().filter(|&width| width > 0).context("the model gave no vector")?;
        let tokens = if self.pooling.pooling_mode_cls_token { 1 } else { usize::MAX };
        let mut pooled = vec![0.0; width];
        for token in output.to_vec().chunks_exact(width).take(tokens) {
            pooled.iter_mut().zip(token).for_each(|(sum, value)| *sum += value);
        }
        Ok(pooled)
    }
}
