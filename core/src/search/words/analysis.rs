//! Text into words, the same way for cards and queries and on both engines.

use std::{collections::HashSet, ops::Range, sync::LazyLock};

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use whatlang::Lang;

use crate::{ids, text};

const MAX_WORD_BYTES: usize = 64;

/// The words of a text in lower case, with their accents. Scripts without spaces give a word for each character, and
/// are searched as phrases.
pub fn words(text: &str) -> Vec<String> {
    let text = if text.is_ascii() { text.to_ascii_lowercase() } else { text.nfkc().collect::<String>().to_lowercase() };
    spans(&text).map(|span| text[span].to_owned()).collect()
}

/// Where each word is.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (gap, first) = text[end..].char_indices().find(|&(_, c)| c.is_alphanumeric() || stands_alone(c))?;
        let (start, rest) = (end + gap, &text[end + gap..]);
        let continues = |c: char| match c.is_ascii() {
            true => c.is_ascii_alphanumeric(),
            false => (c.is_alphanumeric() || is_combining_mark(c) || is_invisible(c)) && !stands_alone(c),
        };
        let length =
            if stands_alone(first) { first.len_utf8() } else { rest.find(|c| !continues(c)).unwrap_or(rest.len()) };
        end = start + length + if length == 1 && first.is_ascii_alphabetic() { language_suffix(&rest[1..]) } else { 0 };
        Some(start..end)
    })
}

/// As a reader counts them. In a script without spaces, each character is one.
pub fn count_words(text: &str) -> usize {
    let spaced = text.split(|c: char| c.is_whitespace() || stands_alone(c));
    spaced.filter(|word| word.contains(char::is_alphanumeric)).count()
        + text.chars().filter(|&c| stands_alone(c)).count()
}

/// Keeps `C++` and `F#` apart from `C` and `F`.
fn language_suffix(after_letter: &str) -> usize {
    match after_letter.as_bytes() {
        [b'+', b'+', ..] => 2,
        [b'#', next, ..] if next.is_ascii_alphabetic() => 0,
        [b'#', ..] => 1,
        _ => 0,
    }
}

/// Chinese, Japanese, Korean, Thai, Lao, Burmese and Khmer, and emoji.
pub fn stands_alone(c: char) -> bool {
    matches!(c,
        '\u{e01}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17d3}' | '\u{231a}'..='\u{23ff}'
        | '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2b55}' | '\u{1f1e6}'..='\u{1f1ff}'
        | '\u{3005}'..='\u{3007}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{1f300}'..='\u{1f3fa}' | '\u{1f400}'..='\u{1faff}'
        | '\u{20000}'..='\u{3ffff}')
}

/// Soft hyphens, joiners and variation selectors.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}')
}

/// Marks that people leave out when they type: accents, and the vowels of Hebrew and Arabic.
fn is_optional_mark(c: char) -> bool {
    c == '\u{640}'
        || (is_combining_mark(c)
            && matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{6ed}' | '\u{1ab0}'..='\u{20ff}'))
}

/// A word as it is indexed: without accents, and short enough for any index.
pub fn fold(word: &str) -> String {
    let mut folded = String::with_capacity(word.len());
    if word.is_ascii() {
        folded.push_str(word);
    } else {
        for c in word.nfd().filter(|&c| !is_optional_mark(c) && !is_invisible(c)).nfc() {
            match c {
                'ß' => folded.push_str("ss"),
                'æ' => folded.push_str("ae"),
                'œ' => folded.push_str("oe"),
                'ø' => folded.push('o'),
                'ł' => folded.push('l'),
                'đ' => folded.push('d'),
                'ı' => folded.push('i'),
                'ς' => folded.push('σ'),
                _ => folded.push(c),
            }
        }
    }
    if folded.is_empty() || folded.len() > MAX_WORD_BYTES { hex::encode(&ids::sha256(folded)[..12]) } else { folded }
}

/// Every word has one, whatever its language, so a word always finds itself.
pub fn english_stem(folded: &str) -> String {
    if folded.is_ascii() { Stemmer::create(Algorithm::English).stem(folded).into_owned() } else { folded.into() }
}

pub fn stem(word: &str) -> String {
    english_stem(&fold(word))
}

/// A language besides English whose words are also indexed by their stems.
#[derive(Clone, Copy)]
pub struct Language(usize);

/// A language's place here is its bit in `accounts.languages`, so only add to the end.
const LANGUAGES: [(Lang, Algorithm, &str); 13] = [
    (Lang::Deu, Algorithm::German, "de"),
    (Lang::Spa, Algorithm::Spanish, "es"),
    (Lang::Fra, Algorithm::French, "fr"),
    (Lang::Por, Algorithm::Portuguese, "pt"),
    (Lang::Ita, Algorithm::Italian, "it"),
    (Lang::Nld, Algorithm::Dutch, "nl"),
    (Lang::Rus, Algorithm::Russian, "ru"),
    (Lang::Swe, Algorithm::Swedish, "sv"),
    (Lang::Dan, Algorithm::Danish, "da"),
    (Lang::Nob, Algorithm::Norwegian, "no"),
    (Lang::Fin, Algorithm::Finnish, "fi"),
    (Lang::Tur, Algorithm::Turkish, "tr"),
    (Lang::Ron, Algorithm::Romanian, "ro"),
];

impl Language {
    pub fn of(text: &str) -> Option<Self> {
        let opening = text::cut(text, 400);
        // Detection takes longer than the rest of a short note's indexing, and most English shows at a glance.
        let is_english =
            |word: &&str| matches!(*word, "the" | "The" | "and" | "that" | "this" | "which" | "with" | "from");
        if opening.split(' ').filter(is_english).count() * 12 > opening.split(' ').count() {
            return None;
        }
        let guess = whatlang::detect(opening).filter(whatlang::Info::is_reliable)?;
        LANGUAGES.iter().position(|(language, ..)| *language == guess.lang()).map(Self)
    }

    /// By a tag such as `pt-BR`.
    pub fn tagged(tag: &str) -> Option<Self> {
        let code = tag.split('-').next()?;
        LANGUAGES.iter().position(|(.., known)| known.eq_ignore_ascii_case(code)).map(Self)
    }

    /// ISO 639-1.
    pub fn code(self) -> &'static str {
        LANGUAGES[self.0].2
    }

    pub fn bit(self) -> i64 {
        1 << self.0
    }

    pub fn all_in(bits: i64) -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self).filter(move |language| bits & language.bit() != 0)
    }

    /// Marked with the language, so that one language's stem never matches another's word.
    pub fn stem(self, word: &str) -> String {
        let (language, algorithm, _) = LANGUAGES[self.0];
        format!("{}~{}", language.code(), fold(&Stemmer::create(algorithm).stem(word)))
    }
}

/// The tag of a text's language, if that can be told.
pub fn language_code(text: &str) -> Option<&'static str> {
    const UNSTEMMED: [(Lang, &str); 9] = [
        (Lang::Eng, "en"),
        (Lang::Jpn, "ja"),
        (Lang::Cmn, "zh"),
        (Lang::Kor, "ko"),
        (Lang::Ara, "ar"),
        (Lang::Heb, "he"),
        (Lang::Pes, "fa"),
        (Lang::Pol, "pl"),
        (Lang::Ukr, "uk"),
    ];
    let guess = whatlang::detect(text::cut(text, 2000)).filter(whatlang::Info::is_reliable)?.lang();
    let mut known = LANGUAGES.iter().map(|&(language, _, code)| (language, code)).chain(UNSTEMMED);
    Some(known.find(|(language, _)| *language == guess).map_or(guess.code(), |(_, code)| code))
}

/// English words too common to make a card a partial match.
pub fn is_stop_word(word: &str) -> bool {
    const STOP_WORDS: &str = "a about an and are as at be been but by can did do does for from had has have how i if \
        in into is it its me my no not of on or our s so such t than that the their then there these they this to was \
        we were what when where which who why will with you your";
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SET.contains(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(text: &str) -> Vec<String> {
        words(text).iter().map(|word| fold(word)).collect()
    }

    #[test]
    fn words_are_split_and_folded() {
        for (text, expected) in [
            ("C++17, C# and c#minor", "c++ 17 c# and c minor"),
            ("Straße ＡＢＣ İstanbul co\u{ad}operate", "strasse abc istanbul cooperate"),
            ("在Rust里🦀", "在 rust 里 🦀"),
            ("ｶﾞラス 한글", "ガ ラ ス 한 글"),
            ("שָׁלוֹם हिन्दी", "שלום हिन्दी"),
        ] {
            assert_eq!(folded(text).join(" "), expected);
        }
    }

    #[test]
    fn any_text_gives_tokens_that_are_safe_in_both_indexes_however_it_is_normalised() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..40))
                .map(|_| if random.bool() { random.char('\0'..='\u{7f}') } else { random.char('\u{80}'..='\u{33ff}') })
                .collect();
            let tokens = folded(&text);
            assert_eq!(tokens, folded(&text.nfd().collect::<String>()), "{text:?}");
            for token in tokens {
                let is_safe = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || "+#".contains(c);
                assert!((1..=MAX_WORD_BYTES).contains(&token.len()) && token.chars().all(is_safe), "{token:?}");
            }
        }
    }
}
