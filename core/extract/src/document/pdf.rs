//! A PDF's pages, as text and as pictures.

use std::{
    cell::LazyCell,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};
use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::InterpreterSettings,
    hayro_syntax::{LoadPdfError, Pdf},
    vello_cpu::color::palette::css::WHITE,
};
use image::{DynamicImage, RgbaImage};

use super::Document;
use crate::{markdown, picture::ocr};

const MAX_PAGES: u32 = 500;
/// A part ends after this, so that other files get their turn and a restart loses little.
const OCR_PER_PART: Duration = Duration::from_secs(20);
/// A4 at 300 dpi.
const OCR_SIDE: f32 = 3500.0;

pub fn open(bytes: impl Into<Arc<Vec<u8>>>) -> Result<Pdf> {
    Pdf::new(bytes.into()).map_err(|fault| match fault {
        LoadPdfError::Decryption(_) => anyhow!("the PDF is encrypted with a password"),
        LoadPdfError::Invalid => anyhow!("the file is damaged, or is not a PDF"),
    })
}

/// On white, with its longer side `side` pixels.
pub fn render(pdf: &Pdf, number: u32, side: f32) -> Result<DynamicImage> {
    let page = pdf.pages().get(number as usize).context("the PDF has no pages")?;
    let (width, height) = page.render_dimensions();
    let scale = side / width.max(height);
    let pixmap = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let drawn =
        hayro::render(page, &RenderCache::new(), &InterpreterSettings::default(), &RenderSettings::default(), &pixmap);
    let pixels = RgbaImage::from_raw(drawn.width().into(), drawn.height().into(), drawn.data_as_u8_slice().into());
    Ok(pixels.context("the page cannot be drawn")?.into())
}

pub fn read(bytes: Vec<u8>, from_page: u32) -> Result<Document> {
    let bytes = Arc::new(bytes);
    let pdf = open(bytes.clone())?;
    let count = pdf.pages().len() as u32;
    let wanted: Vec<u32> = (from_page..count.min(MAX_PAGES)).collect();
    let extracted = pdf_inspector::extract_pages_markdown_mem(&bytes, Some(&wanted)).context("the PDF is damaged")?;
    let mut document = Document { is_truncated: count > MAX_PAGES, ..Document::default() };
    document.counts.pages = Some(count);
    let (mut texts, mut scans, mut spent) = (Vec::new(), Vec::new(), Duration::ZERO);
    let layers = LazyCell::new(|| lopdf::Document::load_mem(&bytes));
    for page in extracted.pages {
        if spent > OCR_PER_PART {
            document.next_page = Some(page.page);
            break;
        }
        let mut text = markdown::plain(&page.markdown);
        // A scanner's own OCR, which knew the page's language.
        let has_layer = page.ocr_reason.as_deref() == Some(pdf_inspector::OCR_REASON_INVISIBLE_TEXT_LAYER);
        let layer = has_layer.then(|| layers.as_ref().ok()?.extract_text(&[page.page + 1]).ok()).flatten();
        if let Some(layer) = layer.filter(|layer| layer.contains(char::is_alphanumeric)) {
            text = layer.split_whitespace().collect::<Vec<_>>().join(" ");
            scans.push(text.clone());
        } else if page.needs_ocr && document.fault.is_none() {
            let started = Instant::now();
            match ocr::read(&render(&pdf, page.page, OCR_SIDE)?) {
                Ok(seen) if seen.is_empty() => {}
                Ok(seen) => {
                    scans.push(seen.clone());
                    text = seen;
                }
                Err(fault) => document.fault = Some(format!("page {} is a scan, and {fault}", page.page + 1)),
            }
            spent += started.elapsed();
        }
        texts.extend(Some(text).filter(|text| !text.is_empty()));
    }
    Ok(Document { text: texts.join("\n\n"), scanned: scans.join("\n\n"), ..document })
}
