//! A picture's main colours, and the styles that can be measured. `docs/reading.md` lists the measures.

use std::collections::BTreeMap;

use image::RgbaImage;

const MAX_COLORS: usize = 6;
/// Colours nearer than this in RGB count as one.
const SAME_COLOR: u32 = 56;

type Rgb = [u8; 3];

pub fn of(image: &RgbaImage) -> (Vec<String>, Vec<String>) {
    let pixels: Vec<Rgb> = image.pixels().filter(|pixel| pixel[3] >= 128).map(|p| [p[0], p[1], p[2]]).collect();
    if pixels.is_empty() {
        return Default::default();
    }
    let colors = main_colors(&pixels);
    let styles = styles(&pixels, colors[0].1, image.width() as f32 / image.height() as f32);
    let visible = colors.iter().filter(|(_, share)| *share >= 0.02).take(MAX_COLORS);
    (visible.map(|([red, green, blue], _)| format!("#{red:02X}{green:02X}{blue:02X}")).collect(), styles)
}

/// Each with its share, the largest first. They are colours that the picture has and not averages, so that a search
/// for a flat colour's exact code finds it.
fn main_colors(pixels: &[Rgb]) -> Vec<(Rgb, f32)> {
    let mut cells: BTreeMap<Rgb, Vec<Rgb>> = BTreeMap::new();
    for pixel in pixels {
        cells.entry(pixel.map(|channel| channel >> 4)).or_default().push(*pixel);
    }
    let mut cells: Vec<Vec<Rgb>> = cells.into_values().collect();
    cells.sort_by_key(|cell| std::cmp::Reverse(cell.len()));
    let mut colors: Vec<(Rgb, f32)> = Vec::new();
    for mut cell in cells {
        cell.sort_unstable();
        let (median, share) = (cell[cell.len() / 2], cell.len() as f32 / pixels.len() as f32);
        let distance = |other: &Rgb| (0..3).map(|at| u32::from(other[at].abs_diff(median[at])).pow(2)).sum::<u32>();
        match colors
            .iter_mut()
            .filter(|(other, _)| distance(other) < SAME_COLOR.pow(2))
            .min_by_key(|(other, _)| distance(other))
        {
            Some((_, total)) => *total += share,
            None => colors.push((median, share)),
        }
    }
    colors.sort_by(|a, b| b.1.total_cmp(&a.1));
    colors
}

fn styles(pixels: &[Rgb], largest_share: f32, aspect: f32) -> Vec<String> {
    let mean =
        |measure: &dyn Fn(Rgb) -> f32| pixels.iter().map(|&pixel| measure(pixel)).sum::<f32>() / pixels.len() as f32;
    let extremes = |[r, g, b]: Rgb| (f32::from(r.min(g).min(b)) / 255.0, f32::from(r.max(g).max(b)) / 255.0);
    let chroma_of = |pixel| extremes(pixel).1 - extremes(pixel).0;
    let lightness = mean(&|pixel| (extremes(pixel).0 + extremes(pixel).1) / 2.0);
    let chroma = mean(&chroma_of);
    let colored = mean(&|pixel| f32::from(chroma_of(pixel) > 0.08));
    let sepia = mean(&|pixel @ [r, g, b]| f32::from(r > g && g > b && (0.04..0.3).contains(&chroma_of(pixel))));
    // A camera's neighbouring pixels are hardly ever equal.
    let flat = pixels.windows(2).filter(|pair| pair[0] == pair[1]).count() as f32 / pixels.len() as f32;
    let is_photo = flat < 0.3;
    let styles = [
        ("dark", lightness < 0.25),
        ("monochrome", colored < 0.02),
        ("vibrant", chroma > 0.45),
        ("pastel", lightness > 0.72 && colored > 0.5 && chroma < 0.35),
        ("minimal", largest_share > 0.75),
        ("moody", is_photo && lightness < 0.38 && chroma < 0.2),
        ("photographic", is_photo),
        ("illustrative", flat > 0.5 && colored > 0.1),
        ("cinematic", is_photo && aspect >= 2.0 && lightness < 0.55),
        ("vintage", sepia > 0.85),
    ];
    styles.into_iter().filter(|(_, holds)| *holds).map(|(style, _)| style.into()).collect()
}
