//! The tables as the database itself describes them, so that code which must cover all of them cannot forget one.

use std::collections::BTreeMap;

use anyhow::anyhow;
use diesel::sql_types::{BigInt, Text};

use super::{Db, Sql, sql};
use crate::error::Result;

#[derive(Default)]
pub struct Table {
    pub name: String,
    pub columns: Vec<Column>,
    /// The tables that its rows refer to.
    parents: Vec<String>,
}

pub struct Column {
    pub name: String,
    pub holds: Holds,
    /// Its place in the primary key, from 1, or else 0.
    key_place: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Integer,
    Real,
    Boolean,
    Text,
    Bytes,
}

impl Table {
    pub fn primary_key(&self) -> Vec<&Column> {
        let mut key: Vec<_> = self.columns.iter().filter(|column| column.key_place > 0).collect();
        key.sort_by_key(|column| column.key_place);
        key
    }
}

/// Selects each column's table, name, type and place in the key. The word indexes are left out: on SQLite they are
/// virtual and shadow tables, and on PostgreSQL they have a `tsvector`.
fn columns(db: &Db) -> Sql {
    sql!(if db.is_postgres() {
        "SELECT t.relname::text, c.attname::text, format_type(c.atttypid, NULL),
             coalesce(array_position(k.conkey, c.attnum), 0)::bigint
         FROM pg_class t JOIN pg_namespace s ON s.oid = t.relnamespace
             JOIN pg_attribute c ON c.attrelid = t.oid AND c.attnum > 0 AND NOT c.attisdropped
             LEFT JOIN pg_constraint k ON k.conrelid = t.oid AND k.contype = 'p'
         WHERE s.nspname = current_schema() AND t.relkind = 'r'
             AND NOT EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = t.oid AND atttypid = 'tsvector'::regtype)
         ORDER BY c.attnum"
    } else {
        "SELECT t.name, c.name, lower(c.type), c.pk FROM pragma_table_list t, pragma_table_info(t.name) c
         WHERE t.schema = 'main' AND t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY c.cid"
    })
}

/// Selects the two tables of each foreign key, the child first.
fn references(db: &Db) -> Sql {
    sql!(if db.is_postgres() {
        "SELECT child.relname::text, parent.relname::text FROM pg_constraint k
             JOIN pg_class child ON child.oid = k.conrelid JOIN pg_class parent ON parent.oid = k.confrelid
             JOIN pg_namespace s ON s.oid = child.relnamespace
         WHERE s.nspname = current_schema()"
    } else {
        "SELECT t.name, k.\"table\" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table'"
    })
}

/// Every table of data, each after those that it refers to.
pub async fn all(db: &mut Db) -> Result<Vec<Table>> {
    let mut found: BTreeMap<String, Table> = BTreeMap::new();
    let described = columns(db).rows::<(Text, Text, Text, BigInt), (String, String, String, i64)>(db).await?;
    for (table, name, declared, key_place) in described {
        let holds = match declared.as_str() {
            "bigint" | "integer" => Holds::Integer,
            "double precision" => Holds::Real,
            "boolean" => Holds::Boolean,
            "text" => Holds::Text,
            "blob" | "bytea" => Holds::Bytes,
            _ => return Err(anyhow!("{table}.{name} is of the type {declared}, which Teak does not use").into()),
        };
        let table = found.entry(table.clone()).or_insert(Table { name: table, ..Default::default() });
        table.columns.push(Column { name, holds, key_place });
    }
    // This one says what the schema is, and belongs to the migrations.
    found.remove("formats");
    for (child, parent) in references(db).rows::<(Text, Text), (String, String)>(db).await? {
        if let Some(child) = found.get_mut(&child) {
            child.parents.push(parent);
        }
    }
    parents_first(found)
}

fn parents_first(mut left: BTreeMap<String, Table>) -> Result<Vec<Table>> {
    let mut ordered = Vec::new();
    while !left.is_empty() {
        let free = left.values().find(|table| !table.parents.iter().any(|parent| left.contains_key(parent)));
        let name = free.ok_or_else(|| anyhow!("some tables refer to each other in a circle"))?.name.clone();
        ordered.extend(left.remove(&name));
    }
    Ok(ordered)
}
