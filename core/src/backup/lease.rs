//! Keeps every core from removing files while a backup may still need them. It runs out by itself after a crash.

use std::time::Duration;

use anyhow::anyhow;

use crate::{
    Library,
    error::{Error, Result},
    ids::{self, MINUTE},
    store::{Db, Sql, settings, sql},
};

const LASTS: i64 = 2 * MINUTE;

/// A row in `settings`, whose value is its end. Each backup has its own.
pub struct Lease {
    name: String,
    ends_at: i64,
}

fn any_lease() -> Sql {
    sql!("name LIKE 'backup %'")
}

/// Of one width, so that times compare as text.
fn written(time: i64) -> String {
    format!("{time:020}")
}

pub async fn is_under_way(db: &mut Db) -> Result<bool> {
    let held = sql!("SELECT count(*) FROM settings WHERE ? AND value > ?", any_lease(), written(ids::now()));
    Ok(held.integer(db).await?.unwrap_or(0) > 0)
}

pub async fn forget_ending_before(db: &mut Db, time: i64) -> Result<()> {
    sql!("DELETE FROM settings WHERE ? AND value < ?", any_lease(), written(time)).execute(db).await.map(drop)
}

impl Lease {
    pub async fn take(library: &Library) -> Result<Self> {
        let lease = Self { name: format!("backup {}", ids::new_id()), ends_at: ids::now() + LASTS };
        let taken = library.store.transact(async |db| {
            forget_ending_before(db, ids::now()).await?;
            settings::get_or_set(db, &lease.name, &written(lease.ends_at)).await
        });
        taken.await?;
        Ok(lease)
    }

    /// Renews it for as long as this is awaited. It ends only if the lease has run out, so that files may be gone.
    pub async fn hold(&mut self, library: &Library) -> Error {
        loop {
            tokio::time::sleep(Duration::from_millis(LASTS as u64 / 4)).await;
            let ends_at = ids::now() + LASTS;
            let renewed =
                library.store.transact(async |db| settings::set(db, &self.name, &written(ends_at)).await).await;
            if ids::now() >= self.ends_at {
                return Error::Unavailable(anyhow!("a backup could not renew its hold on the files in time"));
            }
            if renewed.is_ok() {
                self.ends_at = ends_at;
            }
        }
    }

    pub async fn release(self, library: &Library) {
        let release = sql!("DELETE FROM settings WHERE name = ?", self.name);
        // If this fails, the lease soon runs out.
        let _ = library.store.transact(async |db| release.execute(db).await).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        files::{cleanup, made::Made},
        library::tests::scratch_library,
    };

    #[tokio::test(flavor = "multi_thread")]
    async fn a_deleted_file_stays_until_every_lease_is_released_or_has_run_out() {
        let (library, _folder) = scratch_library().await;
        let mut made = Made::new(1);
        made.add("note", "text/plain", b"kept".to_vec());
        let keys = made.store(&library).await.unwrap();
        let (finished, crashed) = (Lease::take(&library).await.unwrap(), Lease::take(&library).await.unwrap());

        finished.release(&library).await;
        cleanup::abandon(&library, &keys).await.unwrap();
        assert_eq!(library.files.bytes(&keys[0]).await.unwrap(), "kept");

        let past = written(ids::now() - 1);
        library.store.transact(async |db| settings::set(db, &crashed.name, &past).await).await.unwrap();
        cleanup::remove_discarded(&library).await.unwrap();
        assert!(library.files.bytes(&keys[0]).await.is_err());
    }
}
