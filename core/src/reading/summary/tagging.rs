//! Which tags Teak adds to a card. Those that the person already uses come first.

use std::{cmp::Reverse, collections::HashMap};

use diesel::sql_types::{BigInt, Nullable, Text};

use super::{Terms, terms::Term};
use crate::{
    cards::{Card, Facet, storage},
    error::Result,
    store::{Sql, sql},
    tags, text,
    write::Tx,
};

const MAX_TAGS: usize = 5;
/// Fewer, since each lengthens the person's list of tags.
const MAX_NEW_TAGS: usize = 3;
const MAX_LOOKED_UP: usize = 200;
/// In a longer text, one mention is not a subject.
const SHORT_TEXT_WORDS: usize = 150;

/// The spelling of each tag that the person uses, by its stems. It remembers its answers, so it serves one write.
#[derive(Default)]
pub struct OwnTags(HashMap<String, Option<String>>);

impl OwnTags {
    async fn look_up(&mut self, tx: &mut Tx<'_>, wanted: impl Iterator<Item = &str>) -> Result<()> {
        let mut unknown =
            wanted.filter(|stems| !self.0.contains_key(*stems)).map(|stems| sql!("(?)", stems)).peekable();
        if unknown.peek().is_none() {
            return Ok(());
        }
        let newest = sql!(
            "WITH wanted (stems) AS (VALUES ?)
             SELECT stems, (SELECT max(card) FROM card_facets WHERE owner = ? AND facet = ? AND value = stems) FROM wanted",
            Sql::join(unknown, ", "),
            tx.owner(),
            Facet::OwnTag,
        );
        let newest = newest.rows::<(Text, Nullable<BigInt>), (String, Option<i64>)>(tx.db).await?;
        for (stems, holder) in newest {
            let holder = storage::by_keys(tx.db, holder.as_slice()).await?.pop();
            let spelling = holder.and_then(|card| card.details.tags.into_iter().find(|tag| tags::stems(tag) == stems));
            self.0.insert(stems, spelling);
        }
        Ok(())
    }

    fn spelling(&self, stems: &str) -> Option<&String> {
        self.0.get(stems)?.as_ref()
    }
}

/// The stems of the tags that a card has or has refused.
fn ruled_out(card: &Card) -> Vec<String> {
    card.details.tags.iter().chain(&card.details.unwanted_tags).map(|tag| tags::stems(tag)).collect()
}

fn renamed(card: &Card, mut chosen: Vec<String>) -> Vec<String> {
    for (from, to) in &card.details.renamed_tags {
        tags::replace(&mut chosen, from, Some(to));
    }
    tags::remove(&mut chosen, &[&card.details.tags[..], &card.details.unwanted_tags].concat());
    chosen
}

pub async fn from_terms(tx: &mut Tx<'_>, card: &Card, terms: &Terms, own: &mut OwnTags) -> Result<Vec<String>> {
    let (mut taken, least) = (ruled_out(card), if terms.word_count <= SHORT_TEXT_WORDS { 1 } else { 2 });
    let is_possible =
        |term: &&Term| term.mentions >= least && !taken.contains(&term.stems) && !tags::hides(&term.spelling);
    let mut ranked: Vec<&Term> = terms.all.iter().filter(is_possible).collect();
    // A phrase that recurs says more than its words, and of two single mentions the longer word is the rarer.
    let is_phrase = |term: &Term| term.stems.contains(' ');
    ranked.sort_by_key(|term| match is_phrase(term) {
        true => Reverse((if term.mentions > 1 { term.mentions * 3 } else { 0 }, 0)),
        false => Reverse((term.mentions * 2, term.spelling.len())),
    });
    ranked.truncate(MAX_LOOKED_UP);
    own.look_up(tx, ranked.iter().map(|term| term.stems.as_str())).await?;
    let mut chosen: Vec<String> =
        ranked.iter().filter_map(|term| own.spelling(&term.stems)).take(MAX_TAGS).cloned().collect();
    taken.extend(chosen.iter().map(|tag| tags::stems(tag)));
    let most = MAX_TAGS.min(chosen.len() + MAX_NEW_TAGS);
    for term in ranked.into_iter().filter(|term| term.is_telling) {
        let repeats =
            taken.iter().flat_map(|stems| stems.split(' ')).any(|stem| term.stems.split(' ').any(|own| own == stem));
        if chosen.len() < most && !repeats && (term.mentions > 1 || (chosen.is_empty() && !is_phrase(term))) {
            chosen.push(term.spelling.clone());
            taken.push(term.stems.clone());
        }
    }
    Ok(renamed(card, chosen))
}

/// The usable ones among the tags that an outside model proposed.
pub async fn from_proposals(tx: &mut Tx<'_>, card: &Card, proposed: &[String]) -> Result<Vec<String>> {
    let tidy = |tag: &String| tags::tidy([tags::fold(&text::collapsed(tag.trim_start_matches('#')))]).ok()?.pop();
    let usable = proposed
        .iter()
        .take(MAX_LOOKED_UP)
        .filter_map(tidy)
        .filter(|tag| !tags::hides(tag) && !tag.contains(char::is_control));
    let proposed: Vec<(String, String)> = usable.map(|tag| (tags::stems(&tag), tag)).collect();
    let (mut own, mut taken, mut chosen) = (OwnTags::default(), ruled_out(card), Vec::new());
    own.look_up(tx, proposed.iter().map(|(stems, _)| stems.as_str())).await?;
    for (stems, tag) in proposed {
        if chosen.len() < MAX_TAGS && !stems.is_empty() && !taken.contains(&stems) {
            chosen.push(own.spelling(&stems).cloned().unwrap_or(tag));
            taken.push(stems);
        }
    }
    Ok(renamed(card, chosen))
}
