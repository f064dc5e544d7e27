//! Connections to either engine, and their pools.

use std::{ffi::c_int, fmt, path::PathBuf, ptr, time::Duration};

use anyhow::Context;
use deadpool::managed::{self, Metrics, QueueMode, RecycleResult};
use diesel::{Connection, SqliteConnection};
use diesel_async::{
    AsyncPgConnection, SimpleAsyncConnection,
    sync_connection_wrapper::{SpawnBlocking, SyncConnectionWrapper},
};
use futures_util::{FutureExt, future::BoxFuture};
use libsqlite3_sys as ffi;

use super::postgres::Postgres;
use crate::{error, search::words::bm25};

#[derive(diesel::MultiConnection)]
#[diesel_async]
#[expect(clippy::large_enum_variant, reason = "the derive takes no box, and a pool holds few")]
pub enum Db {
    Postgres(AsyncPgConnection),
    Sqlite(Sqlite),
}

type Sqlite = SyncConnectionWrapper<SqliteConnection, InPlace>;

impl Db {
    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    /// Lifts the statement limit until this transaction ends, for work that grows with the whole database.
    pub async fn allow_long_statements(&mut self) -> error::Result<()> {
        if self.is_postgres() {
            self.batch_execute("SET LOCAL statement_timeout = 0").await?;
        }
        Ok(())
    }
}

/// Runs SQLite's calls on the current thread, which `store::run` has set aside for all but a glance.
pub struct InPlace;

impl SpawnBlocking for InPlace {
    fn spawn_blocking<'a, R: Send + 'static>(
        &mut self,
        task: impl FnOnce() -> R + Send + 'static,
    ) -> BoxFuture<'a, Result<R, Box<dyn std::error::Error + Send + Sync>>> {
        async move { Ok(task()) }.boxed()
    }

    fn get_runtime() -> Self {
        Self
    }
}

#[derive(Clone)]
pub enum Target {
    Postgres(Box<Postgres>),
    Sqlite(PathBuf),
}

pub type Pool = managed::Pool<Target>;

impl Target {
    pub fn pool(self, size: usize) -> Pool {
        // The connection used last has the warmest cache.
        let pool = Pool::builder(self).max_size(size).queue_mode(QueueMode::Lifo);
        pool.build().expect("a pool without timeouts needs no runtime")
    }
}

/// Names the database without its password.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(file) => write!(f, "{}", file.display()),
            Self::Postgres(server) => server.fmt(f),
        }
    }
}

/// Otherwise SQLite compiles many statements again for each value that is bound, those inside FTS5 included.
fn keep_plans(connection: &mut SqliteConnection) {
    let (option, now_set) = (ffi::SQLITE_DBCONFIG_ENABLE_QPSG, ptr::null_mut::<c_int>());
    // SAFETY: the option takes an integer and a pointer that may be null, and changes no result.
    unsafe { connection.with_raw_connection(|db| ffi::sqlite3_db_config(db, option, 1, now_set)) };
}

impl managed::Manager for Target {
    type Type = Db;
    type Error = anyhow::Error;

    async fn create(&self) -> anyhow::Result<Db> {
        match self {
            Self::Postgres(server) => Ok(Db::Postgres(server.connect().await?)),
            Self::Sqlite(file) => {
                let mut db = SqliteConnection::establish(file.to_str().context("its path is not UTF-8")?)?;
                keep_plans(&mut db);
                bm25::register(&mut db)?;
                let mut db = Sqlite::new(db);
                // The cache is 8 MB, and takes up to 48 only for as long as one write has changed that much.
                db.batch_execute(
                    "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
                     PRAGMA foreign_keys = ON; PRAGMA cache_size = -8000; PRAGMA cache_spill = 12000;
                     PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 67108864;
                     PRAGMA wal_autocheckpoint = 10000;",
                )
                .await?;
                Ok(Db::Sqlite(db))
            }
        }
    }

    async fn recycle(&self, db: &mut Db, metrics: &Metrics) -> RecycleResult<anyhow::Error> {
        // The server may have restarted while the connection lay idle.
        if db.is_postgres() && metrics.last_used() > Duration::from_secs(1) {
            db.batch_execute("SELECT 1").await.map_err(anyhow::Error::from)?;
        }
        Ok(())
    }
}
