//! A table as lines of JSON, an object for each row. Bytes are in hex. Doubles are strings, which no reader rounds.

use std::io::{BufRead, Write};

use anyhow::{Context, Result, ensure};
use diesel::sql_types::Text;
use serde_json::{Map, Value};

use crate::{
    store::{
        Db, Sql, sql,
        tables::{Column, Holds, Table},
    },
    text,
};

/// Few, since one row may hold a whole article.
const PAGE_ROWS: usize = 64;
/// Well within what either engine binds.
const BATCH_VALUES: usize = 4000;
const BATCH_BYTES: usize = 1 << 20;

/// Gives the number of rows.
pub async fn dump(db: &mut Db, table: &Table, out: &mut impl Write) -> Result<u64> {
    let key = table.primary_key();
    ensure!(!key.is_empty(), "the table {} has no primary key", table.name);
    let (object, order) = (as_object(db, table), names(key.iter().copied()));
    let (mut rest, mut count) = (sql!("TRUE"), 0);
    loop {
        let page = sql!(
            "SELECT ? FROM ? WHERE ? ORDER BY ? LIMIT ?",
            object.clone(),
            Sql::name(&table.name),
            rest,
            order.clone(),
            PAGE_ROWS as i64,
        );
        let lines = page.rows::<Text, String>(db).await?;
        for line in &lines {
            writeln!(out, "{line}")?;
        }
        count += lines.len() as u64;
        let Some(last) = lines.get(PAGE_ROWS - 1) else { return Ok(count) };
        rest = sql!("(?) > (?)", order.clone(), values(key.iter().copied(), last)?);
    }
}

/// Gives the number of rows.
pub async fn load(db: &mut Db, table: &Table, lines: impl BufRead) -> Result<u64> {
    let (mut batch, mut bytes, mut count) = (Vec::new(), 0, 0);
    let mut lines = lines.lines().peekable();
    while let Some(line) = lines.next().transpose()? {
        count += 1;
        bytes += line.len();
        batch.push(sql!("(?)", values(&table.columns, &line).with_context(|| format!("line {count}"))?));
        if bytes >= BATCH_BYTES || batch.len() * table.columns.len() >= BATCH_VALUES || lines.peek().is_none() {
            let rows = Sql::join(batch.drain(..), ", ");
            sql!("INSERT INTO ? (?) VALUES ?", Sql::name(&table.name), names(&table.columns), rows).execute(db).await?;
            bytes = 0;
        }
    }
    Ok(count)
}

fn names<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Sql {
    Sql::join(columns.into_iter().map(|column| Sql::name(&column.name)), ", ")
}

/// Has the engine write a row's JSON.
fn as_object(db: &Db, table: &Table) -> Sql {
    let member = |column: &Column| {
        let name = Sql::name(&column.name);
        let value = match (column.holds, db.is_postgres()) {
            (Holds::Real, true) => sql!("?::text", name),
            (Holds::Bytes, true) => sql!("encode(?, 'hex')", name),
            // 17 digits tell any two doubles apart.
            (Holds::Real, false) => sql!("iif(? IS NULL, NULL, printf('%!.17g', ?))", name.clone(), name),
            (Holds::Bytes, false) => sql!("iif(? IS NULL, NULL, lower(hex(?)))", name.clone(), name),
            (Holds::Boolean, false) => sql!("json(CASE ? WHEN 0 THEN 'false' WHEN 1 THEN 'true' END)", name),
            _ => name,
        };
        sql!("?, ?", &column.name, value)
    };
    let members = Sql::join(table.columns.iter().map(member), ", ");
    sql!(if db.is_postgres() { "json_build_object(?)::text" } else { "json_object(?)" }, members)
}

/// What a line has in these columns, bound and with commas between.
fn values<'a>(columns: impl IntoIterator<Item = &'a Column>, line: &str) -> Result<Sql> {
    let mut row: Map<String, Value> = serde_json::from_str(line)?;
    let values = columns.into_iter().map(|column| {
        let value = row.get_mut(&column.name).and_then(|value| bound(column.holds, value.take()));
        value.with_context(|| format!("{} is missing, or of the wrong type", column.name))
    });
    Ok(Sql::join(values.collect::<Result<Vec<Sql>>>()?, ", "))
}

fn bound(holds: Holds, value: Value) -> Option<Sql> {
    Some(match (holds, value) {
        (_, Value::Null) => sql!("NULL"),
        (Holds::Boolean, Value::Bool(truth)) => sql!(if truth { "TRUE" } else { "FALSE" }),
        (Holds::Integer, Value::Number(number)) => Sql::from(number.as_i64()?),
        (Holds::Real, Value::String(digits)) => Sql::from(digits.parse::<f64>().ok()?),
        (Holds::Bytes, Value::String(digits)) => Sql::from(hex::decode(digits).ok()?),
        // SQLite takes a NUL, as in the error that a job quotes, and PostgreSQL does not.
        (Holds::Text, Value::String(text)) => Sql::from(text::storable(&text)),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use diesel_async::SimpleAsyncConnection;

    use super::*;
    use crate::{library::tests::scratch_library, store::tables};

    #[tokio::test(flavor = "multi_thread")]
    async fn a_new_table_comes_back_exactly() {
        const ROWS: u64 = 1000;
        let (library, _folder) = scratch_library().await;
        let differing = library.store.transact(async |db| {
            db.batch_execute(
                "CREATE TABLE odd (n BIGINT, b BLOB, r DOUBLE PRECISION, t TEXT, f BOOLEAN, PRIMARY KEY (b, n))",
            )
            .await?;
            let mut random = fastrand::Rng::with_seed(7);
            for _ in 0..ROWS {
                let real = Some(f64::from_bits(random.u64(..))).filter(|_| random.bool());
                let (bytes, text) = (vec![0xf0_u8; random.usize(..3)], format!("{{\"a\":\n{}\\", random.char('!'..)));
                let flag = random.bool().then(|| random.i64(0..2));
                sql!("INSERT INTO odd VALUES (?, ?, ?, ?, ?)", random.i64(..), bytes, real, text, flag)
                    .execute(db)
                    .await?;
            }
            let table = tables::all(db).await?.into_iter().find(|table| table.name == "odd").unwrap();
            let mut lines = Vec::new();
            assert_eq!(dump(db, &table, &mut lines).await?, ROWS);
            db.batch_execute("CREATE TABLE earlier AS SELECT * FROM odd; DELETE FROM odd").await?;
            assert_eq!(load(db, &table, lines.as_slice()).await?, ROWS);
            sql!("SELECT count(*) FROM (SELECT * FROM earlier EXCEPT SELECT * FROM odd)").integer(db).await
        });
        assert_eq!(differing.await.unwrap(), Some(0));
    }
}
