//! The words and short phrases of a text, with how much each tells of it.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use super::Material;
use crate::search::words::analysis::{self, Language, stands_alone};

const MAX_WORDS: usize = 3;
/// In a script without spaces.
const MAX_CHARACTERS: usize = 4;
const TITLE_WEIGHT: u32 = 2;

pub struct Term {
    /// In the form of `tags::stems`.
    pub stems: String,
    /// As it first stands in the text, in lower case.
    pub spelling: String,
    pub mentions: u32,
    /// It says enough to be a tag of its own.
    pub is_telling: bool,
}

pub struct Terms {
    /// In the order of their first mention.
    pub all: Vec<Term>,
    places: HashMap<String, usize>,
    pub word_count: usize,
}

/// Words that any text of a language may be full of.
fn is_common(word: &str, language: Option<Language>) -> bool {
    static COMMON: LazyLock<HashMap<&str, HashSet<&str>>> = LazyLock::new(|| {
        let codes = Language::all_in(-1).map(Language::code).chain(["en"]);
        codes.map(|code| (code, stop_words::get(code).iter().copied().collect())).collect()
    });
    ["en"].into_iter().chain(language.map(Language::code)).any(|code| COMMON[code].contains(word))
}

impl Terms {
    pub fn of(material: &Material) -> Self {
        let mut terms = Self { all: Vec::new(), places: HashMap::new(), word_count: 0 };
        let language = Language::of(&material.body);
        for (text, weight) in [(&material.title, TITLE_WEIGHT), (&material.body, 1), (&material.remarks, 1)] {
            // The parts of an address are not what a text is about.
            let prose: Vec<&str> = text.split(' ').map(|word| if word.contains("://") { "." } else { word }).collect();
            for clause in prose.join(" ").split(|c| ".,;:!?()[]|\n\t\"“”—–。、，！？".contains(c)) {
                terms.count(&analysis::words(clause), weight, language);
            }
        }
        terms
    }

    fn count(&mut self, words: &[String], weight: u32, language: Option<Language>) {
        self.word_count += words.len();
        let stems: Vec<String> = words.iter().map(|word| analysis::stem(word)).collect();
        let is_telling = |word: &String| {
            (4..=30).contains(&word.chars().count()) && !word.contains(char::is_numeric) && !is_common(word, language)
        };
        let is_filler: Vec<bool> = words.iter().map(|word| analysis::is_stop_word(word)).collect();
        for start in (0..words.len()).filter(|&start| !is_filler[start]) {
            let longest = if words[start].starts_with(stands_alone) { MAX_CHARACTERS } else { MAX_WORDS };
            for end in (start + 1..=words.len().min(start + longest)).filter(|&end| !is_filler[end - 1]) {
                let phrase = &words[start..end];
                let place = *self.places.entry(stems[start..end].join(" ")).or_insert_with_key(|stems| {
                    let is_telling = phrase.len() <= 2 && phrase.iter().all(is_telling);
                    self.all.push(Term { stems: stems.clone(), spelling: phrase.join(" "), mentions: 0, is_telling });
                    self.all.len() - 1
                });
                self.all[place].mentions += weight;
            }
        }
    }

    /// How often a word is mentioned, if it tells anything.
    pub fn weight(&self, word: &str) -> u32 {
        let term = self.places.get(&analysis::stem(word)).map(|&place| &self.all[place]);
        term.filter(|term| term.is_telling || word.starts_with(stands_alone)).map_or(0, |term| term.mentions)
    }
}
