//! Links between cards, written `[[Title|teak:<id>]]`.

use std::{collections::HashSet, sync::LazyLock};

use anyhow::Context;
use diesel::sql_types::Text;
use regex::{Captures, Regex};
use teak_proto::pb::{self, CardType};

use super::{Card, Details, Facet, card::plain_line};
use crate::{
    error::Result,
    store::{Db, Sql, sql},
    text,
};

const MAX_SHOWN: usize = 100;
const MAX_TITLE_CHARS: usize = 120;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[\[[^\n]*?\|teak:([A-Za-z0-9_-]{1,64})\]\]").unwrap());

/// Puts what `replacement` makes of each link's label and id in its place.
pub fn rewritten(content: &str, replacement: impl Fn(&str, &str) -> String) -> String {
    let rewritten = TOKEN.replace_all(content, |token: &Captures| {
        // The match may begin at an ordinary wiki link earlier in the line.
        let (before, label) = token[0].rsplit_once('|').unwrap_or_default().0.rsplit_once("[[").unwrap_or_default();
        format!("{before}{}", replacement(label, &token[1]))
    });
    rewritten.into_owned()
}

/// The ids that a text names, each once, in order.
pub fn named_in(content: &str) -> impl Iterator<Item = &str> {
    let mut seen = HashSet::new();
    TOKEN.captures_iter(content).filter_map(|token| Some(token.get(1)?.as_str())).filter(move |id| seen.insert(*id))
}

pub async fn of(db: &mut Db, owner: i64, card: &Card) -> Result<pb::CardLinks> {
    let named: Vec<&str> = named_in(&card.content).take(MAX_SHOWN + 1).collect();
    let found = match named.is_empty() {
        true => Vec::new(),
        // The plus keeps SQLite from walking the whole account instead of looking up the ids.
        false => describe(db, sql!("+c.owner = ? AND c.id IN (?)", owner, Sql::join(named.clone(), ", "))).await?,
    };
    let links = named.iter().take(MAX_SHOWN).map(|&id| {
        let missing = || pb::CardLinkRef { id: id.into(), missing: true, ..Default::default() };
        found.iter().find(|link| link.id == id).cloned().unwrap_or_else(missing)
    });
    let naming =
        sql!("c.key IN (?) AND c.key <> ? AND NOT c.is_hidden", Facet::LinksTo.holders(owner, &card.id), card.key);
    let mut backlinks = describe(db, naming).await?;
    let backlinks_truncated = backlinks.len() > MAX_SHOWN;
    backlinks.truncate(MAX_SHOWN);
    Ok(pb::CardLinks {
        links: links.collect(),
        backlinks,
        links_truncated: named.len() > MAX_SHOWN,
        backlinks_truncated,
    })
}

/// Cards outside Trash with their present titles, most recently updated first.
async fn describe(db: &mut Db, condition: Sql) -> Result<Vec<pb::CardLinkRef>> {
    let rows = sql!(
        "SELECT c.id, c.kind, b.details, substr(b.content, 1, 1000) FROM (
             SELECT c.key, c.id, c.kind, c.updated_at FROM cards c WHERE ? AND c.trashed_at IS NULL
             ORDER BY c.updated_at DESC, c.key DESC LIMIT ?
         ) c JOIN card_bodies b ON b.card = c.key ORDER BY c.updated_at DESC, c.key DESC",
        condition,
        MAX_SHOWN as i64 + 1,
    );
    let rows = rows.rows::<(Text, Text, Text, Text), (String, String, String, String)>(db).await?;
    let refs = rows.into_iter().map(|(id, kind, details, opening)| {
        let details: Details = serde_json::from_str(&details).with_context(|| format!("card {id} is damaged"))?;
        let first_line = || text::label(opening.lines().find_map(plain_line)?, MAX_TITLE_CHARS);
        let r#type = kind.parse::<CardType>().ok().map(Into::into);
        Ok(pb::CardLinkRef { id, title: details.title.or_else(first_line), r#type, missing: false })
    });
    refs.collect()
}
