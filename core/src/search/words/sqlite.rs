//! Searching FTS5. Tokens hold no quotes, so they can stand in its query language as they are.

use super::{Need, Words, patterns::Pattern};
use crate::store::{Sql, sql};

fn matching(words: &Words, patterns: &[Pattern], need: Need) -> Sql {
    let parts = patterns.iter().map(|pattern| match pattern {
        Pattern::OneOf(tokens) => format!("(\"{}\")", tokens.join("\" OR \"")),
        Pattern::InOrder(tokens) => format!("\"{}\"", tokens.join(" ")),
    });
    let expression = parts.collect::<Vec<_>>().join(if need == Need::Every { " AND " } else { " OR " });
    sql!("words MATCH ? AND ?", expression, words.within(sql!("words.rowid")))
}

pub fn holders(words: &Words, patterns: &[Pattern]) -> Sql {
    sql!("SELECT rowid FROM words WHERE ?", matching(words, patterns, Need::Every))
}

/// The cross join and the plus make the index drive the query. Otherwise it can be searched again for every card.
pub fn scored(words: &Words, patterns: &[Pattern], need: Need) -> Sql {
    let matching = matching(words, patterns, need);
    sql!("SELECT c.key, -bm25(words) FROM words CROSS JOIN cards c ON c.key = +words.rowid WHERE ?", matching)
}
