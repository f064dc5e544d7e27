//! The sound of a recording or a video.

use std::{
    io::{Cursor, Read},
    ops::ControlFlow,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use rubato::{Fft, FixedSync, Resampler, audioadapter_buffers::direct::InterleavedSlice};
use serde::{Deserialize, Serialize};
use symphonia::core::{
    codecs::audio::AudioDecoder,
    errors::Error,
    formats::{FormatReader, SeekMode, SeekTo, TrackType},
    io::MediaSourceStream,
    units::Time,
};

use crate::programs;

/// What speech models take.
pub const SAMPLE_RATE: u32 = 16_000;

/// Loudness over time, from 0 to 100. Core stores this as JSON, so a field's name is part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waveform {
    pub grid: Vec<u8>,
    pub detail: Vec<u8>,
}

/// Takes the next samples of one channel, with their rate.
type Listener<'a> = &'a mut dyn FnMut(&[f32], u32) -> ControlFlow<()>;

pub fn waveform(bytes: &Arc<[u8]>) -> Result<Option<Waveform>> {
    const BLOCK: usize = 256;
    let mut powers: Vec<f32> = Vec::new();
    listen(bytes, Duration::ZERO, None, &mut |samples, _| {
        powers.extend(samples.chunks(BLOCK).map(|block| block.iter().map(|s| s * s).sum::<f32>() / block.len() as f32));
        ControlFlow::Continue(())
    })?;
    let bars = |count: usize| {
        let loudness = |bar: usize| {
            let start = bar * powers.len() / count;
            let blocks = &powers[start..((bar + 1) * powers.len() / count).max(start + 1)];
            (blocks.iter().sum::<f32>() / blocks.len() as f32).sqrt()
        };
        // The floor keeps the hiss of silence from filling the height.
        let loudest = (0..count).map(loudness).fold(0.003, f32::max);
        (0..count).map(|bar| (loudness(bar) / loudest * 100.0).round() as u8).collect()
    };
    Ok((!powers.is_empty()).then(|| Waveform { grid: bars(45), detail: bars(200) }))
}

pub fn samples(bytes: &Arc<[u8]>, from: Duration, length: Duration) -> Result<Vec<i16>> {
    let (mut heard, mut heard_rate) = (Vec::new(), SAMPLE_RATE);
    listen(bytes, from, Some(length), &mut |samples, rate| {
        heard.extend_from_slice(samples);
        heard_rate = rate;
        if heard.len() as f64 >= length.as_secs_f64() * f64::from(rate) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    if heard_rate != SAMPLE_RATE && !heard.is_empty() {
        let mut resampler = Fft::<f32>::new(heard_rate as usize, SAMPLE_RATE as usize, 1024, 1, FixedSync::Input)?;
        heard = resampler.process_all(&InterleavedSlice::new(&heard, 1, heard.len())?, heard.len(), None)?.take_data();
    }
    Ok(heard.into_iter().map(|sample| (sample * 32767.0) as i16).collect())
}

/// The common formats need no program.
fn listen(bytes: &Arc<[u8]>, from: Duration, length: Option<Duration>, listener: Listener) -> Result<()> {
    if let Some(track) = Track::open(bytes) {
        return track.play(from, listener);
    }
    let length = length.map(|length| format!("-t {}", length.as_secs_f64() + 1.0)).unwrap_or_default();
    let output = format!("{length} -map 0:a:0 -ac 1 -ar {SAMPLE_RATE} -f f32le");
    let played = programs::ffmpeg(bytes, from.as_secs_f64(), &output, |stream| {
        let mut chunk = Vec::new();
        while stream.take(1 << 16).read_to_end(&mut chunk)? > 0 {
            let samples: Vec<f32> = chunk.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
            // ffmpeg stops by itself.
            let _ = listener(&samples, SAMPLE_RATE);
            chunk.clear();
        }
        Ok(())
    });
    played.map(drop)
}

struct Track {
    id: u32,
    container: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
}

impl Track {
    fn open(bytes: &Arc<[u8]>) -> Option<Self> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes.clone())), Default::default());
        let probe = symphonia::default::get_probe();
        let container = probe.probe(&Default::default(), stream, Default::default(), Default::default()).ok()?;
        let track = container.default_track(TrackType::Audio)?;
        let codec = track.codec_params.as_ref()?.audio()?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).ok()?;
        Some(Self { id: track.id, container, decoder })
    }

    /// A recorder that was cut off leaves a broken end, so whatever can be decoded counts.
    fn play(mut self, from: Duration, listener: Listener) -> Result<()> {
        if !from.is_zero() {
            let to = SeekTo::Time { time: Time::from_millis_u64(from.as_millis() as u64), track_id: Some(self.id) };
            self.container.seek(SeekMode::Accurate, to).context("the recording is damaged")?;
        }
        let (mut interleaved, mut has_sound) = (Vec::<f32>::new(), false);
        while let Ok(Some(packet)) = self.container.next_packet() {
            let decoded = match (packet.track_id == self.id).then(|| self.decoder.decode(&packet)) {
                Some(Ok(decoded)) => decoded,
                None | Some(Err(Error::DecodeError(_))) => continue,
                Some(Err(_)) => break,
            };
            let (channels, rate) = (decoded.spec().channels().count(), decoded.spec().rate());
            decoded.copy_to_vec_interleaved(&mut interleaved);
            let mono: Vec<f32> =
                interleaved.chunks(channels).map(|frame| frame.iter().sum::<f32>() / channels as f32).collect();
            has_sound = true;
            if listener(&mono, rate).is_break() {
                break;
            }
        }
        ensure!(has_sound || !from.is_zero(), "the recording is damaged: none of it can be played");
        Ok(())
    }
}
