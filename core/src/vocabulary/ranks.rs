//! How common a word is, by the lists that the operator names.

use std::{collections::HashMap, fs, path::PathBuf};

use anyhow::Context;

use super::add::folded;

/// Past these ranks a word is uncommon, and then rare.
const COMMON: usize = 5000;
const KNOWN: usize = 15_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Rarity {
    Common,
    Uncommon,
    Rare,
}

/// By language and word, from 1.
pub struct Ranks(HashMap<String, HashMap<String, usize>>);

impl Ranks {
    pub fn read(lists: &[(String, PathBuf)]) -> anyhow::Result<Self> {
        let read = |(language, path): &(String, PathBuf)| {
            let list =
                fs::read_to_string(path).with_context(|| format!("cannot read the word list {}", path.display()))?;
            // Published lists often have a count after each word.
            let words = list.trim_start_matches('\u{feff}').lines().filter_map(|line| line.split_whitespace().next());
            let mut ranks = HashMap::new();
            for (word, rank) in words.zip(1..=KNOWN) {
                ranks.entry(folded(word)).or_insert(rank);
            }
            Ok((language.to_lowercase(), ranks))
        };
        lists.iter().map(read).collect::<anyhow::Result<_>>().map(Self)
    }

    /// A phrase counts as common, and so does any word of a language with no list.
    pub fn rarity(&self, language: &str, word: &str) -> Rarity {
        let list = self.0.get(language).or_else(|| self.0.get(language.split(['-', '_']).next()?));
        match list.filter(|_| !word.contains(char::is_whitespace)).map(|ranks| ranks.get(word)) {
            None | Some(Some(..=COMMON)) => Rarity::Common,
            Some(Some(_)) => Rarity::Uncommon,
            Some(None) => Rarity::Rare,
        }
    }
}
