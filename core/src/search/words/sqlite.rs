//! Writing and searching FTS5. Tokens hold no quotes, so they can stand in its query language as they are.

use std::{collections::BTreeMap, mem::take};

use diesel::sql_types::Binary;

use super::{
    Index, Words,
    bm25::{self, Hit},
    patterns::{AND_MORE, Pattern},
};
use crate::{
    error::Result,
    store::{Db, Sql, sql},
};

const MAX_HELD_BYTES: usize = 1 << 20;
const MAX_HELD_CARDS: usize = 500;

/// A write's changes to the index, held back until it ends. FTS5 makes a new segment for almost every statement.
#[derive(Default)]
pub struct Unindexed {
    removed: Vec<i64>,
    added: BTreeMap<i64, String>,
    bytes: usize,
}

impl Unindexed {
    pub fn remove(&mut self, key: i64) {
        self.added.remove(&key);
        self.removed.push(key);
    }

    pub async fn add(&mut self, db: &mut Db, index: Index, key: i64, tokens: String) -> Result<()> {
        self.bytes += tokens.len();
        self.added.insert(key, tokens);
        if self.bytes > MAX_HELD_BYTES || self.added.len() >= MAX_HELD_CARDS {
            self.write(db, index).await
        } else {
            Ok(())
        }
    }

    pub async fn write(&mut self, db: &mut Db, index: Index) -> Result<()> {
        let Self { removed, added, .. } = take(self);
        if !removed.is_empty() {
            let rowids = sql!(
                "SELECT entry.rowid FROM ? gone
                 CROSS JOIN ? entry ON entry.rowid BETWEEN gone.value << 8 AND (gone.value << 8) + 255",
                Sql::table_of(removed),
                index.table()
            );
            sql!("DELETE FROM ? WHERE rowid IN (?)", index.table(), rowids).execute(db).await?;
        }
        if !added.is_empty() {
            let length = |tokens: &str| tokens.split_ascii_whitespace().count();
            let rows = added.into_iter().map(|(key, tokens)| sql!("(?, ?)", bm25::rowid(key, length(&tokens)), tokens));
            sql!("INSERT INTO ? (rowid, tokens) VALUES ?", index.table(), Sql::join(rows, ", ")).execute(db).await?;
        }
        Ok(())
    }
}

fn expression(pattern: &Pattern) -> String {
    let quoted = |token: &String| match token.strip_suffix(AND_MORE) {
        Some(start) => format!("\"{start}\"*"),
        None => format!("\"{token}\""),
    };
    match pattern {
        Pattern::OneOf(tokens) => format!("({})", tokens.iter().map(quoted).collect::<Vec<_>>().join(" OR ")),
        Pattern::InOrder(tokens) => format!("\"{}\"", tokens.join(" ")),
    }
}

fn rows(index: Index, keys: (i64, i64)) -> Sql {
    let (first, last) = bm25::rowids(keys);
    sql!("? WHERE rowid BETWEEN ? AND ?", index.table(), first, last)
}

pub fn entries(index: Index, keys: (i64, i64)) -> Sql {
    sql!("SELECT rowid >> 8 FROM ?", rows(index, keys))
}

pub fn holders(words: &Words, patterns: &[Pattern]) -> Sql {
    let every = patterns.iter().map(expression).collect::<Vec<_>>().join(" AND ");
    sql!("? AND ? MATCH ?", entries(words.index, words.keys), words.index.table(), every)
}

/// The holders of a pattern, with their scores, in the order of their keys.
pub async fn hits(db: &mut Db, words: &Words, pattern: &Pattern) -> Result<Vec<Hit>> {
    let (table, (first, last)) = (words.index.table(), words.keys);
    let answer = sql!(
        "SELECT teak_bm25(?, ?, ?) FROM ? AND ? MATCH ? LIMIT 1",
        table.clone(),
        first,
        last,
        rows(words.index, words.keys),
        table,
        expression(pattern)
    );
    Ok(Hit::all_in(&answer.row::<Binary, Vec<u8>>(db).await?.unwrap_or_default()).collect())
}
