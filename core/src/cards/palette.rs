//! Finding colours in text, and telling a palette from prose that mentions one.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::colors::Color;

pub const MAX_COLORS: usize = 12;
const MAX_LABEL_WORDS: usize = 3;
const MAX_LABEL_BYTES: usize = 60;

/// The colours of a card's texts.
pub struct Reading {
    pub colors: Vec<Color>,
    /// They are what the card is about.
    pub is_palette: bool,
}

pub fn read(content: &str, notes: Option<&str>, tags: &[String]) -> Reading {
    static HINT: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i-u)palette|swatch|colorway|brand colors").unwrap());
    let others = || notes.into_iter().chain(tags.iter().map(String::as_str));
    let texts = || std::iter::once(content).chain(others());
    if let Some(listed) = as_list(content) {
        let codes = others().flat_map(|text| mentions(text, false)).map(|mention| mention.color);
        return Reading { colors: distinct(listed.into_iter().chain(codes)), is_palette: true };
    }
    let all = |names| distinct(texts().flat_map(|text| mentions(text, names)).map(|mention| mention.color));
    let codes = all(false);
    if codes.len() >= 2 {
        return Reading { colors: codes, is_palette: true };
    }
    let colors = all(true);
    let hinted = texts().any(|text| HINT.is_match(text)) || tags.iter().any(|tag| tag.to_lowercase().contains("color"));
    Reading { is_palette: hinted && !colors.is_empty(), colors }
}

fn distinct(colors: impl Iterator<Item = Color>) -> Vec<Color> {
    let mut kept: Vec<Color> = Vec::new();
    for color in colors {
        if !kept.iter().any(|earlier| earlier.hex == color.hex) {
            kept.push(color);
        }
        if kept.len() == MAX_COLORS {
            break;
        }
    }
    kept
}

/// The colours of a text that holds nothing else.
fn as_list(text: &str) -> Option<Vec<Color>> {
    let separates = |gap: &str| gap.chars().all(|c| c.is_whitespace() || ",;\u{feff}".contains(c));
    let mut end = 0;
    let colors = mentions(text, true).map(|Mention { span, color }| {
        separates(&text[std::mem::replace(&mut end, span.end)..span.start]).then_some(color)
    });
    let colors: Vec<Color> = colors.collect::<Option<_>>()?;
    (!colors.is_empty() && separates(&text[end..])).then_some(colors)
}

/// A colour in a text. The span includes its label.
struct Mention {
    span: Range<usize>,
    color: Color,
}

fn mentions(text: &str, with_names: bool) -> impl Iterator<Item = Mention> {
    static CANDIDATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u:(?:rgb|hsl)a?)\([^()]{1,80}\)|&?#\w+|\w[\w']*(?:#\w+)?").unwrap());
    let mut previous_end = 0;
    CANDIDATE.find_iter(text).filter_map(move |found| {
        let word = found.as_str();
        let mut color = match word.strip_prefix('#') {
            Some(digits) => Color::from_hex(digits).filter(|_| !is_ticket_number(digits))?,
            None if word.ends_with(')') => Color::from_css(word)?,
            None if with_names => {
                let ends_label = || text[..found.start()].trim_end_matches(' ').ends_with(':');
                named(word).filter(|_| ends_label() || !begins_label(&text[found.end()..]))?
            }
            None => return None,
        };
        let gap_start = std::mem::replace(&mut previous_end, found.end());
        let mut span = found.range();
        if let Some((offset, label)) = label_ending(&text[gap_start..span.start]) {
            span.start = gap_start + offset;
            color.name = Some(label);
        }
        Some(Mention { span, color })
    })
}

fn is_ticket_number(digits: &str) -> bool {
    let digits = digits.as_bytes();
    digits.len() <= 4 && digits.iter().all(u8::is_ascii_digit) && digits.iter().any(|digit| *digit != digits[0])
}

fn named(word: &str) -> Option<Color> {
    let name = word.to_ascii_lowercase();
    csscolorparser::NAMED_COLORS.get(name.as_str().into())?;
    Some(Color { name: Some(name.clone()), ..Color::from_css(&name)? })
}

/// Whether a colour word is part of a label, like the first word of `Navy blue: #000080`.
fn begins_label(after: &str) -> bool {
    static REST_OF_LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:[ -][\w]+){0,2}(?: ?:| [-–—] )").unwrap());
    REST_OF_LABEL.is_match(after)
}

/// The label that ends the text before a colour, and where it starts.
fn label_ending(gap: &str) -> Option<(usize, String)> {
    let marked = gap.trim_end_matches([' ', '\t']);
    let before_dash = || marked.strip_suffix(['-', '–', '—']).filter(|label| label.ends_with(' '));
    let unmarked = marked.strip_suffix(':').or_else(before_dash)?;
    let start = unmarked.rfind([',', ';', '\n', '{', ':']).map_or(0, |at| at + 1);
    let label = unmarked[start..].trim();
    if label.len() > MAX_LABEL_BYTES || !(1..=MAX_LABEL_WORDS).contains(&label.split_whitespace().count()) {
        return None;
    }
    let name = match label.strip_prefix("--") {
        Some(variable) => variable.split(['-', '_']).filter_map(capitalised).collect::<Vec<_>>().join(" "),
        None => label.trim_start_matches(['-', '*', ' ']).to_owned(),
    };
    (!name.is_empty()).then_some((start, name))
}

fn capitalised(word: &str) -> Option<String> {
    let mut letters = word.chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_list_of_colours_is_read_back_whole() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let mut expected = Vec::new();
            let entries = (0..random.u8(1..6)).map(|red| {
                let (green, blue) = (random.u8(..), random.u8(..));
                let hex = format!("#{red:02X}{green:02X}{blue:02X}");
                let code = if random.bool() { hex.to_lowercase() } else { format!("rgb({red}, {green}, {blue})") };
                let (label, name) = random
                    .choice([("Sky blue: ", "Sky blue"), ("--brand-red: ", "Brand Red"), ("Énergie - ", "Énergie")])
                    .unwrap();
                expected.push(Color { hex, name: Some(name.into()) });
                format!("{label}{code}{}", random.choice([", ", ";", "\r\n", " "]).unwrap())
            });
            let text: String = entries.collect();
            let reading = read(&text, None, &[]);
            assert_eq!((reading.is_palette, reading.colors), (true, expected), "{text}");
        }
    }

    #[test]
    fn a_colour_name_after_a_label_is_its_value() {
        let names: Vec<_> = read("Primary: red Accent: blue", None, &[]).colors.into_iter().map(|c| c.name).collect();
        assert_eq!(names, [Some("Primary".into()), Some("Accent".into())]);
    }

    #[test]
    fn no_mixture_of_marks_panics_or_gives_a_malformed_colour() {
        let pieces =
            ["#", "fff", "1a2B3c", "rgb(", "hsla(", ")", "1,", "%", " ", ":", " - ", "--", "red", "é", "—", "\n"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let text: String = (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect();
            for color in read(&text, None, &[]).colors {
                assert_eq!(Color::from_hex(&color.hex).unwrap().hex, color.hex, "{text}");
            }
        }
    }
}
