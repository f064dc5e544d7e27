//! Images, the first page of a PDF and a frame of a video: their renditions, colours and words.

mod decode;
mod looks;
pub mod ocr;

use std::io::Cursor;

use anyhow::Result;
pub use decode::image_type;
use image::{DynamicImage, ImageFormat, codecs::jpeg::JpegEncoder};
use serde::{Deserialize, Serialize};

/// The longer side of each rendition, which is never more than the picture's own.
const SIDES: [u32; 4] = [1600, 640, 256, 48];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Source {
    Image,
    Pdf,
    Video,
}

#[derive(Serialize, Deserialize)]
pub struct Picture {
    /// As it is shown, after any turn that it asks for.
    pub width: u32,
    pub height: u32,
    /// For a detail view, a grid, a list and a placeholder.
    pub renditions: Vec<Rendition>,
    /// `#RRGGBB`, the most used first.
    pub colors: Vec<String>,
    pub styles: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Rendition {
    pub mime_type: String,
    pub bytes: Vec<u8>,
}

pub fn describe(bytes: Vec<u8>, source: Source) -> Result<Option<Picture>> {
    let Some((mut image, (width, height))) = decode::load(bytes, source)? else { return Ok(None) };
    let (mut renditions, mut looks) = (Vec::new(), None);
    for side in SIDES {
        if image.width().max(image.height()) > side {
            image = image.thumbnail(side, side);
        }
        looks = looks.or_else(|| (side <= 256).then(|| looks::of(&image.to_rgba8())));
        renditions.push(encode(&image)?);
    }
    let (colors, styles) = looks.unwrap_or_default();
    Ok(Some(Picture { width, height, renditions, colors, styles }))
}

/// In the size for a grid. `None` if it cannot be drawn.
pub fn cover(bytes: Vec<u8>, source: Source) -> Option<Rendition> {
    let ((image, _), side) = (decode::load(bytes, source).ok()??, SIDES[1]);
    encode(&if image.width().max(image.height()) > side { image.thumbnail(side, side) } else { image }).ok()
}

/// Made from pixels alone, so a rendition never tells where a photo was taken.
fn encode(image: &DynamicImage) -> Result<Rendition> {
    let (mut bytes, pixels) = (Cursor::new(Vec::new()), image.to_rgba8());
    let format = if pixels.as_raw().chunks_exact(4).any(|pixel| pixel[3] < u8::MAX) {
        DynamicImage::from(pixels).write_to(&mut bytes, ImageFormat::Png)?;
        ImageFormat::Png
    } else {
        DynamicImage::from(image.to_rgb8()).write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 85))?;
        ImageFormat::Jpeg
    };
    Ok(Rendition { mime_type: format.to_mime_type().into(), bytes: bytes.into_inner() })
}

pub fn text_in(bytes: Vec<u8>, source: Source) -> Result<String> {
    decode::load(bytes, source)?.map_or(Ok(String::new()), |(image, _)| ocr::read(&image))
}
