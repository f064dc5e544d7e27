//! While an import runs: what the things that its file names have become.

use diesel::sql_types::{BigInt, Text};

use crate::{
    error::Result,
    ids,
    store::{Db, Sql, sql},
};

#[derive(Clone, Copy)]
pub struct Names(pub i64);

/// Short, whatever the file has.
fn stored(kind: &str, name: &str) -> String {
    format!("{kind}:{}", hex::encode(&ids::sha256(name)[..16]))
}

impl Names {
    /// Says whether the name is new. If not, it keeps its first meaning.
    pub async fn put(self, db: &mut Db, kind: &str, name: &str, key: i64, id: &str) -> Result<bool> {
        let row = sql!("(?, ?, ?, ?)", self.0, stored(kind, name), key, id);
        Ok(sql!("INSERT INTO import_names (import, name, key, id) VALUES ? ON CONFLICT DO NOTHING", row)
            .execute(db)
            .await?
            > 0)
    }

    /// Its key and id.
    pub async fn get(self, db: &mut Db, kind: &str, name: &str) -> Result<Option<(i64, String)>> {
        let row = sql!("SELECT key, id FROM import_names WHERE import = ? AND name = ?", self.0, stored(kind, name));
        row.row::<(BigInt, Text), _>(db).await
    }

    /// Selects their keys as `card`.
    pub fn of_kind(self, kind: &str) -> Sql {
        sql!("SELECT key AS card FROM import_names WHERE import = ? AND name LIKE ?", self.0, format!("{kind}:%"))
    }

    /// Forgets some, and says whether there were any.
    pub async fn forget_some(self, db: &mut Db) -> Result<bool> {
        let some = sql!("SELECT name FROM import_names WHERE import = ? LIMIT 2000", self.0);
        Ok(sql!("DELETE FROM import_names WHERE import = ? AND name IN (?)", self.0, some).execute(db).await? > 0)
    }
}
