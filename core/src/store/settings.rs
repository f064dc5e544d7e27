//! Values that all cores of one database share.

use diesel::sql_types::Text;

use super::{Db, sql};
use crate::error::Result;

/// The stored value, which is `initial` if there was none.
pub async fn get_or_set(db: &mut Db, name: &str, initial: &str) -> Result<String> {
    sql!("INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT DO NOTHING", name, initial).execute(db).await?;
    Ok(sql!("SELECT value FROM settings WHERE name = ?", name).row::<Text, String>(db).await?.unwrap_or_default())
}

pub async fn set(db: &mut Db, name: &str, value: &str) -> Result<()> {
    sql!("UPDATE settings SET value = ? WHERE name = ?", value, name).execute(db).await.map(drop)
}
