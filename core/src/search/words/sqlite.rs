//! Searching FTS5. Tokens hold no quotes, so they can stand in its query language as they are.

use super::{Need, patterns::Pattern};
use crate::{
    store::{Sql, sql},
    write::key_range,
};

fn matching(owner: i64, patterns: &[Pattern], need: Need) -> Sql {
    let parts = patterns.iter().map(|pattern| match pattern {
        Pattern::OneOf(tokens) => format!("(\"{}\")", tokens.join("\" OR \"")),
        Pattern::InOrder(tokens) => format!("\"{}\"", tokens.join(" ")),
    });
    let expression = parts.collect::<Vec<_>>().join(if need == Need::Every { " AND " } else { " OR " });
    let (first, last) = key_range(owner);
    sql!("words MATCH ? AND words.rowid BETWEEN ? AND ?", expression, first, last)
}

pub fn holders(owner: i64, patterns: &[Pattern]) -> Sql {
    sql!("SELECT rowid FROM words WHERE ?", matching(owner, patterns, Need::Every))
}

/// The cross join and the plus make the index drive the query. Otherwise it can be searched again for every card.
pub fn scored(owner: i64, patterns: &[Pattern], need: Need) -> Sql {
    let matching = matching(owner, patterns, need);
    sql!("SELECT c.key, -bm25(words) FROM words CROSS JOIN cards c ON c.key = +words.rowid WHERE ?", matching)
}
