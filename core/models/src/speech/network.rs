//! Whisper's encoder and decoder, on the matrix kernels that the embedding model already runs on.
//!
//! Activations are rows of `width` values, one for each moment or token.

use std::path::Path;

use anyhow::Result;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::{Layout, NdTensorView};
use rten_vecmath::{Gelu, Softmax};
use serde::Deserialize;

use super::weights::Weights;

#[derive(Deserialize)]
pub struct Shape {
    d_model: usize,
    num_mel_bins: usize,
    encoder_layers: usize,
    decoder_layers: usize,
    encoder_attention_heads: usize,
}

type Matrix<'a> = NdTensorView<'a, f32, 2>;

/// `columns` values from each row of `width`, beginning at `first`.
fn columns(rows: &[f32], width: usize, first: usize, columns: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides([rows.len() / width, columns], &rows[first..], [width, 1])
        .expect("the rows are whole")
}

fn multiply(a: Matrix, b: Matrix, alpha: f32, bias: Option<&[f32]>) -> Vec<f32> {
    let mut product = vec![0.0; a.size(0) * b.size(1)];
    let options = GemmOptions { alpha, bias: bias.map(BiasVector::Row), ..GemmOptions::default() };
    let done = GemmExecutor::<f32, f32, f32>::new().gemm(
        &mut product,
        GemmInputA::Unpacked(a),
        GemmInputB::Unpacked(b),
        options,
    );
    done.expect("the model's shapes agree");
    product
}

fn add(rows: &mut [f32], more: &[f32]) {
    rows.iter_mut().zip(more).for_each(|(value, more)| *value += more);
}

fn gelu(mut values: Vec<f32>) -> Vec<f32> {
    Gelu {}.map_mut(&mut values);
    values
}

struct Linear {
    weights: Vec<f32>,
    inputs: usize,
    bias: Option<Vec<f32>>,
}

impl Linear {
    fn load(file: &Weights, name: &str) -> Result<Self> {
        let ((weights, outputs), bias) = (file.get(&format!("{name}.weight"))?, format!("{name}.bias"));
        let bias = file.has(&bias).then(|| file.get(&bias)).transpose()?.map(|(bias, _)| bias);
        Ok(Self { inputs: weights.len() / outputs, weights, bias })
    }

    fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let whole = |values| columns(values, self.inputs, 0, self.inputs);
        multiply(whole(rows), whole(&self.weights).transposed(), 1.0, self.bias.as_deref())
    }

    /// Over each moment and its two neighbours.
    fn convolve(&self, rows: &[f32], stride: usize) -> Vec<f32> {
        let width = self.inputs / 3;
        let at = |moment: usize, channel| moment.checked_sub(1).and_then(|moment| rows.get(moment * width + channel));
        let patches = (0..rows.len() / width).step_by(stride).flat_map(|moment| {
            (0..self.inputs).map(move |input| at(moment + input % 3, input / 3).copied().unwrap_or(0.0))
        });
        gelu(self.apply(&patches.collect::<Vec<_>>()))
    }

    /// Layer normalisation, for which the weights are one scale for each column.
    fn normalise(&self, rows: &[f32]) -> Vec<f32> {
        let (scale, bias) = (&self.weights, self.bias.as_deref().unwrap_or_default());
        let normalised = rows.chunks(scale.len()).flat_map(|row| {
            let mean = row.iter().sum::<f32>() / row.len() as f32;
            let spread = (row.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / row.len() as f32 + 1e-5).sqrt();
            row.iter().zip(scale).zip(bias).map(move |((value, scale), bias)| (value - mean) / spread * scale + bias)
        });
        normalised.collect()
    }
}

/// The keys and values that attention looks at.
#[derive(Default)]
struct Memory(Vec<f32>, Vec<f32>);

struct Attention {
    norm: Linear,
    query: Linear,
    key: Linear,
    value: Linear,
    out: Linear,
    heads: usize,
}

impl Attention {
    fn load(file: &Weights, name: &str, heads: usize) -> Result<Self> {
        let [norm, query, key, value, out] = ["_layer_norm", ".q_proj", ".k_proj", ".v_proj", ".out_proj"]
            .map(|part| Linear::load(file, &format!("{name}{part}")));
        Ok(Self { norm: norm?, query: query?, key: key?, value: value?, out: out?, heads })
    }

    fn remember(&self, rows: &[f32], memory: &mut Memory) {
        memory.0.extend(self.key.apply(rows));
        memory.1.extend(self.value.apply(rows));
    }

    fn attend(&self, normalised: &[f32], Memory(keys, values): &Memory) -> Vec<f32> {
        let (queries, width) = (self.query.apply(normalised), self.query.inputs);
        let (head_width, remembered) = (width / self.heads, keys.len() / width);
        let mut mixed = vec![0.0; queries.len()];
        for first in (0..width).step_by(head_width) {
            let head = |rows| columns(rows, width, first, head_width);
            let mut weights =
                multiply(head(&queries), head(keys).transposed(), (head_width as f32).sqrt().recip(), None);
            for row in weights.chunks_mut(remembered) {
                Softmax::new_mut(row).dispatch();
            }
            let blend = multiply(columns(&weights, remembered, 0, remembered), head(values), 1.0, None);
            for (row, part) in mixed.chunks_mut(width).zip(blend.chunks(head_width)) {
                row[first..first + head_width].copy_from_slice(part);
            }
        }
        self.out.apply(&mixed)
    }
}

struct Layer {
    own: Attention,
    /// The decoder's attention to the sound.
    cross: Option<Attention>,
    norm: Linear,
    widen: Linear,
    narrow: Linear,
}

impl Layer {
    fn load(file: &Weights, side: &str, number: usize, heads: usize) -> Result<Self> {
        let name = |part| format!("{side}.layers.{number}.{part}");
        let [norm, widen, narrow] = ["final_layer_norm", "fc1", "fc2"].map(|part| Linear::load(file, &name(part)));
        let own = Attention::load(file, &name("self_attn"), heads)?;
        let cross = (side == "decoder").then(|| Attention::load(file, &name("encoder_attn"), heads)).transpose()?;
        Ok(Self { own, cross, norm: norm?, widen: widen?, narrow: narrow? })
    }

    fn apply(&self, rows: &mut [f32], earlier: &mut Memory, sound: &Memory) {
        let normalised = self.own.norm.normalise(rows);
        self.own.remember(&normalised, earlier);
        add(rows, &self.own.attend(&normalised, earlier));
        if let Some(cross) = &self.cross {
            add(rows, &cross.attend(&cross.norm.normalise(rows), sound));
        }
        add(rows, &self.narrow.apply(&gelu(self.widen.apply(&self.norm.normalise(rows)))));
    }
}

/// The encoder or the decoder.
struct Stack {
    positions: Vec<f32>,
    layers: Vec<Layer>,
    norm: Linear,
}

impl Stack {
    fn load(file: &Weights, side: &str, layers: usize, heads: usize) -> Result<Self> {
        Ok(Self {
            positions: file.get(&format!("{side}.embed_positions.weight"))?.0,
            layers: (0..layers).map(|number| Layer::load(file, side, number, heads)).collect::<Result<_>>()?,
            norm: Linear::load(file, &format!("{side}.layer_norm"))?,
        })
    }
}

pub struct Network {
    shape: Shape,
    convolutions: [Linear; 2],
    encoder: Stack,
    decoder: Stack,
    /// A row for each token, which also scores the next one.
    tokens: Linear,
}

impl Network {
    pub fn load(path: &Path, shape: Shape) -> Result<Self> {
        let (file, heads) = (Weights::open(path)?, shape.encoder_attention_heads);
        Ok(Self {
            convolutions: [Linear::load(&file, "encoder.conv1")?, Linear::load(&file, "encoder.conv2")?],
            encoder: Stack::load(&file, "encoder", shape.encoder_layers, heads)?,
            decoder: Stack::load(&file, "decoder", shape.decoder_layers, heads)?,
            tokens: Linear::load(&file, "decoder.embed_tokens")?,
            shape,
        })
    }

    pub fn mel_bands(&self) -> usize {
        self.shape.num_mel_bins
    }

    pub fn listen(&self, log_mel: Vec<f32>) -> Decoder<'_> {
        let mut rows = self.convolutions[1].convolve(&self.convolutions[0].convolve(&log_mel, 1), 2);
        add(&mut rows, &self.encoder.positions);
        for layer in &self.encoder.layers {
            layer.apply(&mut rows, &mut Memory::default(), &Memory::default());
        }
        let rows = self.encoder.norm.normalise(&rows);
        let memories = self.decoder.layers.iter().flat_map(|layer| &layer.cross).map(|cross| {
            let mut sound = Memory::default();
            cross.remember(&rows, &mut sound);
            (Memory::default(), sound)
        });
        Decoder { network: self, memories: memories.collect(), position: 0 }
    }
}

pub struct Decoder<'a> {
    network: &'a Network,
    /// For each layer: the tokens so far, and the sound.
    memories: Vec<(Memory, Memory)>,
    position: usize,
}

impl Decoder<'_> {
    /// Takes one more token, and scores each that could follow.
    pub fn next(&mut self, token: usize) -> Vec<f32> {
        let Network { shape, decoder, tokens, .. } = self.network;
        let mut row = tokens.weights[token * shape.d_model..][..shape.d_model].to_vec();
        add(&mut row, &decoder.positions[self.position * shape.d_model..]);
        self.position += 1;
        for (layer, (earlier, sound)) in decoder.layers.iter().zip(&mut self.memories) {
            layer.apply(&mut row, earlier, sound);
        }
        tokens.apply(&decoder.norm.normalise(&row))
    }
}
