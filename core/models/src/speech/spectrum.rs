//! Sound as Whisper takes it: the loudness of mel bands, a hundred times a second.

use std::f32::consts::TAU;

use realfft::RealFftPlanner;

use super::{SAMPLE_RATE, WINDOW};

const FRAME: usize = 400;
const HOP: usize = 160;

/// A row of `bands` values for each hop of a whole window.
pub fn log_mel(samples: &[i16], bands: usize) -> Vec<f32> {
    let (fft, filters) = (RealFftPlanner::new().plan_fft_forward(FRAME), filters(bands));
    let (mut frame, mut spectrum) = (fft.make_input_vec(), fft.make_output_vec());
    let hann: Vec<f32> = (0..FRAME).map(|at| 0.5 - 0.5 * (TAU * at as f32 / FRAME as f32).cos()).collect();
    let mut rows = Vec::new();
    for centre in (0..WINDOW).step_by(HOP) {
        for (at, value) in frame.iter_mut().enumerate() {
            // Mirrored before the start, and silent after the end.
            let sample = samples.get((centre + at).abs_diff(FRAME / 2)).copied().unwrap_or(0);
            *value = f32::from(sample) / 32768.0 * hann[at];
        }
        fft.process(&mut frame, &mut spectrum).expect("the plan made both buffers");
        rows.extend(filters.iter().map(|weights| {
            let power: f32 = weights.iter().zip(&spectrum).map(|(weight, bin)| weight * bin.norm_sqr()).sum();
            power.max(1e-10).log10()
        }));
    }
    let floor = rows.iter().copied().fold(f32::MIN, f32::max) - 8.0;
    rows.into_iter().map(|value| (value.max(floor) + 4.0) / 4.0).collect()
}

/// Triangles of equal area on Slaney's scale, which is linear up to 1 kHz.
fn filters(bands: usize) -> Vec<Vec<f32>> {
    let step = 6.4_f32.ln() / 27.0;
    let top = 15.0 + (SAMPLE_RATE as f32 / 2000.0).ln() / step;
    let edge = |number: usize| match top * number as f32 / (bands + 1) as f32 {
        mel if mel < 15.0 => mel * 200.0 / 3.0,
        mel => 1000.0 * (step * (mel - 15.0)).exp(),
    };
    let triangle = |band: usize| {
        let [low, peak, high] = [band, band + 1, band + 2].map(edge);
        let weight = |hertz: f32| ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak)).max(0.0);
        (0..=FRAME / 2).map(|bin| weight((bin * SAMPLE_RATE / FRAME) as f32) * 2.0 / (high - low)).collect()
    };
    (0..bands).map(triangle).collect()
}
