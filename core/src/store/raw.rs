//! SQL that diesel's typed queries cannot say for both engines at once: searches, upserts and batches.
//!
//! Its text comes only from string literals, integers and quoted names. Everything else is bound.

use std::{borrow::Cow, marker::PhantomData};

use diesel::{
    AppearsOnTable, Expression, QueryResult,
    expression::{ValidGrouping, is_aggregate},
    query_builder::{AstPass, Query, QueryFragment, QueryId},
    query_dsl::RunQueryDslSupport,
    sql_types::{BigInt, Binary, Bool, Double, Text},
};
use diesel_async::{RunQueryDsl, methods::LoadQuery};

use super::{Db, connection::MultiBackend};
use crate::error::Result;

/// Fills each `?` of a literal with a value to bind, or with another piece of [`Sql`].
macro_rules! sql {
    ($template:expr $(, $argument:expr)* $(,)?) => {
        $crate::store::Sql::fill($template, [$($crate::store::Sql::from($argument)),*])
    };
}
pub(crate) use sql;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sql {
    parts: Vec<Part>,
    /// The text differs from call to call, so a prepared statement is not worth keeping.
    varies: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Literal(Cow<'static, str>),
    Integer(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
}

impl Sql {
    pub fn fill<const N: usize>(template: &'static str, arguments: [Self; N]) -> Self {
        assert_eq!(template.matches('?').count(), N, "wrong number of arguments for {template}");
        let mut filled = Self::default();
        let mut arguments = arguments.into_iter();
        for literal in template.split('?') {
            filled.parts.push(Part::Literal(literal.into()));
            filled.append(arguments.next().unwrap_or_default());
        }
        filled
    }

    pub fn join(pieces: impl IntoIterator<Item = impl Into<Self>>, separator: &'static str) -> Self {
        let mut joined = Self::default();
        let mut count = 0;
        for piece in pieces {
            if count > 0 {
                joined.parts.push(Part::Literal(separator.into()));
            }
            joined.append(piece.into());
            count += 1;
        }
        joined.varies |= count > 1;
        joined
    }

    /// The inside of `IN (…)`, written out, since there may be more keys than an engine binds. Empty matches nothing.
    pub fn keys(keys: impl IntoIterator<Item = i64>) -> Self {
        Self { parts: vec![Part::Literal(key_list(keys).into())], varies: true }
    }

    /// On SQLite, a table with the keys in its column `value`. They are bound, so the statement can stay prepared.
    pub fn table_of(keys: impl IntoIterator<Item = i64>) -> Self {
        sql!("json_each(?)", serde_json::json!(Vec::from_iter(keys)).to_string())
    }

    /// A table or column that is known only at run time.
    pub fn name(name: &str) -> Self {
        Self { parts: vec![Part::Literal(format!("\"{}\"", name.replace('"', "\"\"")).into())], varies: true }
    }

    /// Keeps it prepared if it has few parts and nothing written out, so that it has few forms too.
    pub fn kept_if_short(self, most_parts: usize) -> Self {
        let is_written_out = |part: &Part| matches!(part, Part::Literal(Cow::Owned(_)));
        Self { varies: self.parts.len() > most_parts || self.parts.iter().any(is_written_out), ..self }
    }

    /// As the filter of one of diesel's queries.
    pub fn into_filter(self) -> Typed<Bool> {
        Typed(self, PhantomData)
    }

    /// Has the engine plan this query anew for each call's values.
    pub fn planned_each_time(self) -> Self {
        Self { varies: true, ..self }
    }

    fn append(&mut self, other: Self) {
        self.parts.extend(other.parts);
        self.varies |= other.varies;
    }

    /// Gives the number of rows changed.
    pub async fn execute(self, db: &mut Db) -> Result<usize> {
        Ok(Typed::<BigInt>(self, PhantomData).execute(db).await?)
    }

    /// `Columns` are the SQL types of the result, and `Row` the Rust type that they are read into.
    pub async fn rows<Columns, Row: Send>(self, db: &mut Db) -> Result<Vec<Row>>
    where
        Typed<Columns>: LoadQuery<'static, Db, Row> + 'static,
    {
        Ok(Typed::<Columns>(self, PhantomData).load(db).await?)
    }

    pub async fn row<Columns, Row: Send>(self, db: &mut Db) -> Result<Option<Row>>
    where
        Typed<Columns>: LoadQuery<'static, Db, Row> + 'static,
    {
        Ok(self.rows(db).await?.into_iter().next())
    }

    /// The first column of each row, which is a key or a count.
    pub async fn integers(self, db: &mut Db) -> Result<Vec<i64>> {
        self.rows::<BigInt, i64>(db).await
    }

    pub async fn integer(self, db: &mut Db) -> Result<Option<i64>> {
        self.row::<BigInt, i64>(db).await
    }
}

fn key_list(keys: impl IntoIterator<Item = i64>) -> String {
    let list = keys.into_iter().map(|key| key.to_string()).collect::<Vec<_>>().join(",");
    if list.is_empty() { "-1".into() } else { list }
}

macro_rules! bound {
    ($($rust:ty => $part:ident,)+) => {$(
        impl From<$rust> for Sql {
            fn from(value: $rust) -> Self {
                Self { parts: vec![Part::$part(value.into())], varies: false }
            }
        }
    )+};
}

bound! {
    i64 => Integer,
    f64 => Real,
    &str => Text,
    &String => Text,
    String => Text,
    Vec<u8> => Bytes,
    [u8; 32] => Bytes,
}

impl<T: Into<Sql>> From<Option<T>> for Sql {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(|| sql!("NULL"), Into::into)
    }
}

pub struct Typed<Columns>(Sql, PhantomData<fn() -> Columns>);

impl<Columns> Query for Typed<Columns> {
    type SqlType = Columns;
}

impl<Columns> RunQueryDslSupport for Typed<Columns> {}

impl Expression for Typed<Bool> {
    type SqlType = Bool;
}

impl<Table> AppearsOnTable<Table> for Typed<Bool> {}

impl ValidGrouping<()> for Typed<Bool> {
    type IsAggregate = is_aggregate::Never;
}

impl<Columns> QueryId for Typed<Columns> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<Columns> QueryFragment<MultiBackend> for Typed<Columns> {
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, MultiBackend>) -> QueryResult<()> {
        if self.0.varies {
            out.unsafe_to_cache_prepared();
        }
        for part in &self.0.parts {
            match part {
                Part::Literal(text) => out.push_sql(text),
                Part::Integer(value) => out.push_bind_param::<BigInt, _>(value)?,
                Part::Real(value) => out.push_bind_param::<Double, _>(value)?,
                Part::Text(value) => out.push_bind_param::<Text, _>(value)?,
                Part::Bytes(value) => out.push_bind_param::<Binary, _>(value)?,
            }
        }
        Ok(())
    }
}
