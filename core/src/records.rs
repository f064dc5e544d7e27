//! Small things that an account owns. Each is a row of JSON, with a few columns to look it up by.

use anyhow::Context;
use diesel::sql_types::Text;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    error::Result,
    journal::{Kind, Subject, fields},
    store::{Db, Sql, sql},
    write::Tx,
};

/// Its JSON is what is stored, so a field's name and shape are part of the format. A new field needs a default.
pub trait Record: Clone + PartialEq + Serialize + DeserializeOwned {
    const TABLE: &'static str;

    /// From [`Tx::new_key`].
    fn key(&self) -> i64;

    /// The table's other columns, and their values.
    fn lookups(&self) -> Vec<(&'static str, Sql)>;
}

/// An account's records that pass `rest`, which is a condition and may go on with an order and a limit.
pub async fn all<R: Record>(db: &mut Db, owner: i64, rest: Sql) -> Result<Vec<R>> {
    load(db, sql!("owner = ? AND ?", owner, rest)).await
}

pub async fn first<R: Record>(db: &mut Db, owner: i64, condition: Sql) -> Result<Option<R>> {
    Ok(all(db, owner, sql!("? LIMIT 1", condition)).await?.pop())
}

/// Whoever owns them.
pub async fn load<R: Record>(db: &mut Db, rest: Sql) -> Result<Vec<R>> {
    let bodies = sql!("SELECT body FROM ? WHERE ?", sql!(R::TABLE), rest).rows::<Text, String>(db).await?;
    let decode =
        |body: String| Ok(serde_json::from_str(&body).with_context(|| format!("a row of {} is damaged", R::TABLE))?);
    bodies.into_iter().map(decode).collect()
}

pub async fn count<R: Record>(db: &mut Db, owner: i64, condition: Sql) -> Result<u64> {
    let count = sql!("SELECT count(*) FROM ? WHERE owner = ? AND ?", sql!(R::TABLE), owner, condition);
    Ok(count.integer(db).await?.unwrap_or(0) as u64)
}

impl Tx<'_> {
    /// Stores a new record, or one that was `before`.
    pub async fn put<R: Record>(&mut self, before: Option<&R>, record: &R) -> Result<()> {
        if before == Some(record) {
            return Ok(());
        }
        let body = serde_json::to_string(record).context("cannot encode a record")?;
        let (names, values): (Vec<_>, Vec<_>) = record.lookups().into_iter().chain([("body", body.into())]).unzip();
        let names = names.into_iter().map(|name| sql!(name));
        let statement = match before {
            None => sql!(
                "INSERT INTO ? (key, owner, ?) VALUES (?, ?, ?)",
                sql!(R::TABLE),
                Sql::join(names, ", "),
                record.key(),
                self.owner(),
                Sql::join(values, ", "),
            ),
            Some(_) => {
                let changes = Sql::join(names.zip(values).map(|(name, value)| sql!("? = ?", name, value)), ", ");
                sql!("UPDATE ? SET ? WHERE key = ?", sql!(R::TABLE), changes, record.key())
            }
        };
        statement.execute(self.db).await?;
        self.journal_record(record.key(), before, Some(record)).await
    }

    pub async fn remove<R: Record>(&mut self, record: &R) -> Result<()> {
        sql!("DELETE FROM ? WHERE key = ?", sql!(R::TABLE), record.key()).execute(self.db).await?;
        self.journal_record(record.key(), Some(record), None).await
    }

    async fn journal_record<R: Record>(&mut self, key: i64, before: Option<&R>, after: Option<&R>) -> Result<()> {
        let Some(kind) = Kind::of_table(R::TABLE).filter(|_| self.is_journaled()) else { return Ok(()) };
        let (before, after) = (before.map(fields::of).transpose()?, after.map(fields::of).transpose()?);
        let Some(subject) = before.as_ref().or(after.as_ref()).map(|fields| Subject::of_record(kind, key, fields))
        else {
            return Ok(());
        };
        self.record(subject, before, after).await
    }
}
