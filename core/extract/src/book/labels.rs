//! What a title says about its place in a book.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    /// "Part Two", "Book IV".
    Part,
    /// "Chapter 3", "第三章".
    Chapter,
    /// "Preface", "Appendix A".
    Matter,
    /// "3. Storage", but not "3.1 Logs".
    Numbered,
    /// "IV.", "12".
    Numeral,
}

const PARTS: &str = "part|book|volume|section|act|teil|buch|partie|livre|tome|parte|libro|livro|deel|часть|книга";
const CHAPTERS: &str =
    "chapter|letter|canto|stave|kapitel|chapitre|cap[ií]tulo|capitolo|hoofdstuk|rozdział|глава|الفصل";
const MATTER: &str = r"preface|foreword|introduction|prologue|epilogue|afterword|appendix(?: \w)?";
const NUMBER_WORDS: &str = "(?:the )?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|\
    (?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ][a-z]+)?|first|second|third|[a-z]+th|last)";

/// `None` for any other title, and for a sentence that only begins like one.
pub fn of(title: &str) -> Option<Label> {
    static PATTERNS: LazyLock<Vec<(Label, Regex)>> = LazyLock::new(|| {
        let number = format!("(?:[0-9]+|[ivxlc]+|{NUMBER_WORDS})");
        let end = r"(?:$|\s*[.:—–-]|\s+[^a-zà-ÿа-я\s])";
        let counted = "[0-9０-９〇一二三四五六七八九十百千]+";
        [
            (Label::Part, format!(r"^(?:(?i:(?:{PARTS})\s+{number}){end}|第{counted}[部巻卷編])")),
            (Label::Chapter, format!(r"^(?:(?i:(?:{CHAPTERS})\s+{number}){end}|第{counted}[章回話]|제\s?[0-9]+\s?장)")),
            (Label::Matter, format!(r"^(?i:{MATTER})(?:\.?$|\s*[:—–])")),
            (Label::Numeral, r"^(?:[0-9]{1,3}|[IVXLC]+)\.?$".into()),
            (Label::Numbered, r"^(?:[0-9]{1,3}[.:]?|[IVXLC]+[.:])\s".into()),
        ]
        .map(|(label, pattern)| (label, Regex::new(&pattern).expect("the pattern is valid")))
        .into()
    });
    let is_short = title.chars().nth(120).is_none();
    PATTERNS.iter().find(|(_, pattern)| is_short && pattern.is_match(title)).map(|(label, _)| *label)
}

/// What "Chapter 2" and "CHAPTER 2. The Sea (continued)" have in common.
pub fn two_words(title: &str) -> String {
    title.split(|c: char| !c.is_alphanumeric()).take(2).collect::<String>().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::{Label::*, *};

    #[test]
    fn titles_are_told_from_sentences() {
        for (title, expected) in [
            ("CHAPTER XII.", Some(Chapter)),
            ("Chapter Twenty-One: The Sea", Some(Chapter)),
            ("Capítulo 3 El río", Some(Chapter)),
            ("第三章 春", Some(Chapter)),
            ("Book the First", Some(Part)),
            ("Appendix B: Tables", Some(Matter)),
            ("3. Storage", Some(Numbered)),
            ("IV.", Some(Numeral)),
            ("3.1 Logs", None),
            ("Chapter 3 was the hardest to write", None),
            ("Part of the crew stayed", None),
            ("Introduction to tea", None),
        ] {
            assert_eq!(of(title), expected, "{title}");
        }
    }
}
