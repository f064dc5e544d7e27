//! What folders do to a card by themselves: file it, and tag it when it joins.

use std::sync::Arc;

use diesel::prelude::*;
use diesel_async::RunQueryDsl;

use super::{Folder, all, members::MAX_PER_CARD, of_account};
use crate::{
    cards::{Card, texts::Apart},
    error::Result,
    search::{
        query,
        saved::{Candidate, RuleQuery},
    },
    store::schema::folders,
    tags,
    write::Tx,
};

pub struct Rule {
    pub folder_id: String,
    auto_tags: Vec<String>,
    pub query: Option<RuleQuery>,
    query_since: i64,
}

impl Rule {
    fn files(&self, card: &Card, candidate: &Candidate) -> bool {
        !card.details.folders.contains(&self.folder_id)
            && card.details.kept_out.get(&self.folder_id).is_none_or(|&until| until < self.query_since)
            && self.query.as_ref().is_some_and(|query| query.takes(candidate))
    }
}

pub async fn of(tx: &mut Tx<'_>) -> Result<Arc<[Rule]>> {
    if let Some(rules) = &tx.rules {
        return Ok(rules.clone());
    }
    let has_rules = folders::auto_tags.is_not_null().or(folders::auto_file_query.is_not_null());
    let with_rules: Vec<Folder> = of_account(tx.owner()).filter(has_rules).order(folders::key).load(tx.db).await?;
    let (mut rules, mut nameable) = (Vec::new(), Vec::new());
    for folder in with_rules {
        let parsed = folder.filing_query().map(|q| query::parse(q, false)).transpose()?;
        if nameable.is_empty() && parsed.as_ref().is_some_and(|parsed| !parsed.folders.is_empty()) {
            nameable = all(tx.db, folder.owner).await?;
        }
        let query = parsed.map(|parsed| RuleQuery::new(parsed, &nameable)).transpose()?;
        rules.push(Rule {
            auto_tags: folder.auto_tags(),
            query,
            query_since: folder.auto_file_since,
            folder_id: folder.id,
        });
    }
    Ok(tx.rules.insert(rules.into()).clone())
}

/// Tags can make another rule match, so this goes round until nothing joins. Rules only ever add, so it ends.
pub async fn apply(tx: &mut Tx<'_>, before: Option<&Card>, card: &mut Card) -> Result<()> {
    let rules = of(tx).await?;
    let is_in = |card: &Card, rule: &Rule| card.details.folders.contains(&rule.folder_id);
    let mut joined: Vec<&Rule> =
        rules.iter().filter(|rule| is_in(card, rule) && !before.is_some_and(|before| is_in(before, rule))).collect();
    let may_file = rules.iter().any(|rule| rule.query.is_some() && !is_in(card, rule));
    let apart = if may_file { Apart::of(tx.db, card).await? } else { Apart::default() };
    loop {
        joined.iter().for_each(|rule| tags::add(&mut card.details.tags, &rule.auto_tags));
        let candidate = Candidate::new(card, &apart);
        let room = MAX_PER_CARD.saturating_sub(card.details.folders.len());
        joined = rules.iter().filter(|rule| rule.files(card, &candidate)).take(room).collect();
        if joined.is_empty() {
            return Ok(());
        }
        card.details.folders.extend(joined.iter().map(|rule| rule.folder_id.clone()));
    }
}
