//! A colour, its spellings and its hue.

use serde::{Deserialize, Serialize};
use teak_proto::words::HUES;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Color {
    /// `#RRGGBB` or `#RRGGBBAA`, in upper case.
    pub hex: String,
    pub name: Option<String>,
}

impl Color {
    /// 3, 4, 6 or 8 hex digits, with or without `#`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text.trim().strip_prefix('#').unwrap_or(text.trim()).to_ascii_uppercase();
        let long = match digits.len() {
            _ if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => return None,
            3 | 4 => digits.chars().flat_map(|digit| [digit; 2]).collect(),
            6 | 8 => digits,
            _ => return None,
        };
        let mut color = Self { hex: format!("#{long}"), name: None };
        color.name = color.css().filter(|css| css.a == 1.0).and_then(|css| css.name()).map(Into::into);
        Some(color)
    }

    /// `rgb(…)`, `hsl(…)` or a CSS name.
    pub fn from_css(text: &str) -> Option<Self> {
        let [red, green, blue, alpha] = csscolorparser::parse(text).ok()?.to_rgba8();
        let channels = [red, green, blue, alpha];
        Self::from_hex(&hex::encode(&channels[..if alpha == u8::MAX { 3 } else { 4 }]))
    }

    fn css(&self) -> Option<csscolorparser::Color> {
        csscolorparser::parse(&self.hex).ok()
    }

    /// `#RRGGBB`, which filters compare.
    pub fn opaque_hex(&self) -> &str {
        &self.hex[..7]
    }

    pub fn hue(&self) -> &'static str {
        let [h, s, l, _] = self.css().unwrap_or_default().to_hsla();
        match (h.round() as u32, (s * 100.0).round() as u32, (l * 100.0).round() as u32) {
            (_, ..=12, _) | (_, ..=30, ..=12) => "neutral",
            (10..45, 20.., ..45) => "brown",
            (15..45, ..) => "orange",
            (45..70, ..) => "yellow",
            (70..150, ..) => "green",
            (150..180, ..) => "teal",
            (180..205, ..) => "cyan",
            (205..250, ..) => "blue",
            (250..290, ..) => "purple",
            (290..345, ..) => "pink",
            _ => "red",
        }
    }
}

/// The hue that a word names.
pub fn hue_named(word: &str) -> Option<&'static str> {
    match word.trim().to_lowercase().as_str() {
        "violet" | "indigo" => Some("purple"),
        "magenta" | "fuchsia" => Some("pink"),
        "gray" | "grey" | "monochrome" => Some("neutral"),
        word => HUES.into_iter().find(|hue| *hue == word),
    }
}
