//! The database: SQLite or PostgreSQL, behind one set of queries.

mod connection;
pub mod migrate;
mod postgres;
mod raw;
pub mod schema;
pub mod settings;
pub mod tables;

use std::{
    fs::{self, File, TryLockError},
    panic::AssertUnwindSafe,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow, bail};
pub use connection::Db;
use connection::{Pool, Target};
use deadpool::managed::{Object, PoolError};
use diesel_async::SimpleAsyncConnection;
use futures_util::FutureExt;
use postgres::Postgres;
pub use raw::Sql;
pub(crate) use raw::sql;
use tokio::sync::Mutex;

use crate::error::{Error, Result};

/// A write that takes this long is part of bulk work.
const LONG_WRITE: Duration = Duration::from_millis(20);
const BETWEEN_CHECKPOINTS: Duration = Duration::from_millis(150);

tokio::task_local! {
    /// How long each unit of work may take, for a caller who is waiting.
    pub static TIME_LIMIT: Duration;
}

/// Where a library is kept.
#[derive(Clone)]
pub struct Storage {
    pub data_dir: PathBuf,
    /// PostgreSQL. Without it, the database is SQLite in `data_dir`.
    pub database_url: Option<String>,
    /// The most connections to PostgreSQL, and the longest that one of its statements may run.
    pub pool_size: usize,
    pub statement_time: Duration,
    /// `s3://bucket/prefix`. Without it, files are in `data_dir`.
    pub files_url: Option<String>,
}

pub struct Store {
    readers: Pool,
    /// On SQLite this is one connection, so writers wait their turn in a fair queue instead of polling a lock.
    writers: Pool,
    /// On PostgreSQL this is a connection of its own, so that a core that is merely busy does not look dead.
    probes: Pool,
    /// Held while this process owns the SQLite database.
    folder_lock: Option<File>,
    /// When the last checkpoint beside the writer ended. Held while one runs.
    checkpoint: Arc<Mutex<Instant>>,
}

impl Store {
    pub async fn open(storage: &Storage) -> anyhow::Result<Self> {
        let store = Self::connect(storage)?;
        store.transact(migrate::run).await.map_err(|error| store.cannot_open(error))?;
        Ok(store)
    }

    /// As `open`, but it migrates nothing, and refuses if a Teak is using the database or the data folder.
    pub async fn open_alone(storage: &Storage) -> anyhow::Result<Self> {
        let store = Self::connect(storage)?;
        if !store.is_exclusive() {
            drop(lock_folder(&storage.data_dir)?);
            let others = sql!(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
                     AND application_name = current_setting('application_name') AND pid <> pg_backend_pid()"
            );
            let others = store.read(async |db| others.integer(db).await).await;
            if others.map_err(|error| store.cannot_open(error))? != Some(0) {
                bail!("another Teak is using the database {}", store.writers.manager());
            }
        }
        Ok(store)
    }

    fn connect(storage: &Storage) -> anyhow::Result<Self> {
        let checkpoint = Arc::new(Mutex::new(Instant::now()));
        let data_dir = &storage.data_dir;
        Ok(match &storage.database_url {
            Some(url) => {
                let target = Target::Postgres(Postgres::new(url, storage.statement_time)?.into());
                let pool = target.clone().pool(storage.pool_size);
                Self { readers: pool.clone(), writers: pool, probes: target.pool(1), folder_lock: None, checkpoint }
            }
            None => {
                let folder_lock = Some(lock_folder(data_dir)?);
                let target = Target::Sqlite(data_dir.join("teak.db"));
                let (readers, writers) = (target.clone().pool(4), target.pool(1));
                Self { probes: readers.clone(), readers, writers, folder_lock, checkpoint }
            }
        })
    }

    fn cannot_open(&self, error: Error) -> anyhow::Error {
        anyhow!("cannot open the database {}: {error}", self.writers.manager())
    }

    /// No other core can be using this database.
    pub fn is_exclusive(&self) -> bool {
        self.folder_lock.is_some()
    }

    /// Lends `work` a connection for queries that change nothing.
    pub async fn read<T>(&self, work: impl AsyncFnOnce(&mut Db) -> Result<T>) -> Result<T> {
        run(&self.readers, work).await
    }

    /// As `read`, for a row or two by their keys. SQLite has them sooner than the runtime can clear this thread.
    pub async fn glance<T>(&self, work: impl AsyncFnOnce(&mut Db) -> Result<T>) -> Result<T> {
        if !self.is_exclusive() {
            return self.read(work).await;
        }
        let mut db = take(&self.readers).await?;
        let outcome = work(&mut db).now_or_never();
        give_back(db, outcome.unwrap_or_else(|| Err(anyhow!("a glance at the database had to wait").into())))
    }

    /// Whether the database answers.
    pub async fn probe(&self) -> Result<()> {
        run(&self.probes, async |db| sql!("SELECT count(*) FROM formats").integer(db).await.map(drop)).await
    }

    /// As `read`, but every query sees the database as it was at the first.
    pub async fn snapshot<T>(&self, work: impl AsyncFnOnce(&mut Db) -> Result<T>) -> Result<T> {
        transaction(&self.readers, ["BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ"], work).await
    }

    /// Runs `work` in a transaction. A change to an account's library goes through `Library::write` instead.
    pub async fn transact<T>(&self, work: impl AsyncFnOnce(&mut Db) -> Result<T>) -> Result<T> {
        let started = Instant::now();
        let outcome = transaction(&self.writers, ["BEGIN IMMEDIATE", "BEGIN"], work).await;
        if self.is_exclusive() && started.elapsed() > LONG_WRITE {
            self.checkpoint_aside();
        }
        outcome
    }

    /// Other writes get their turns in between. `key` is the columns that tell the rows apart.
    pub async fn delete_in_steps(&self, table: &'static str, key: &'static str, which: Sql) -> Result<()> {
        const STEP: usize = 2000;
        let some = sql!("SELECT ? FROM ? WHERE ? LIMIT ?", sql!(key), sql!(table), which, STEP as i64);
        let delete = sql!("DELETE FROM ? WHERE (?) IN (?)", sql!(table), sql!(key), some);
        while self.transact(async |db| delete.clone().execute(db).await).await? == STEP {}
        Ok(())
    }

    /// Copies SQLite's log into the database on another thread, so that the writer's own checkpoint, which holds up
    /// every save, finds little left to do. That one also makes up for a failure here.
    fn checkpoint_aside(&self) {
        let idle = self.checkpoint.clone().try_lock_owned().ok();
        let Some(mut ended) = idle.filter(|ended| ended.elapsed() > BETWEEN_CHECKPOINTS) else { return };
        let readers = self.readers.clone();
        tokio::spawn(async move {
            let _ = run(&readers, async |db| Ok(db.batch_execute("PRAGMA wal_checkpoint(PASSIVE)").await?)).await;
            // Not a sleep: this task can outlive the runtime's timers.
            *ended = Instant::now();
        });
    }

    /// Whether a write is waiting for SQLite's one writer.
    pub fn is_writer_awaited(&self) -> bool {
        self.writers.status().waiting > 0
    }
}

async fn transaction<T>(
    pool: &Pool,
    [sqlite, postgres]: [&str; 2],
    work: impl AsyncFnOnce(&mut Db) -> Result<T>,
) -> Result<T> {
    run(pool, async |db| {
        db.batch_execute(if db.is_postgres() { postgres } else { sqlite }).await?;
        let outcome = work(db).await;
        match outcome {
            Ok(_) => db.batch_execute("COMMIT").await?,
            Err(Error::Refused(_)) => db.batch_execute("ROLLBACK").await?,
            // `run` closes the connection, which rolls back whatever state it is in.
            Err(_) => {}
        }
        outcome
    })
    .await
}

/// Runs a whole unit of work on this thread, after the runtime has moved its other tasks off it. So SQLite needs no
/// hop between threads for each query, analysing text stalls no other request, and a caller who hangs up cannot cancel
/// a transaction halfway.
async fn run<T>(pool: &Pool, work: impl AsyncFnOnce(&mut Db) -> Result<T>) -> Result<T> {
    let mut db = take(pool).await?;
    let outcome = match block_within_limit(AssertUnwindSafe(work(&mut db)).catch_unwind()) {
        Some(Ok(outcome)) => outcome,
        Some(Err(_)) => Err(anyhow!("a unit of work panicked").into()),
        None => Err(Error::Unavailable(anyhow!("the database did not answer in time"))),
    };
    give_back(db, outcome)
}

async fn take(pool: &Pool) -> Result<Object<Target>> {
    pool.get().await.map_err(|fault| match fault {
        PoolError::Backend(cause) => Error::Unavailable(cause),
        other => Error::Unavailable(anyhow!("{other}")),
    })
}

/// After a fault, the connection is closed instead.
fn give_back<T>(db: Object<Target>, outcome: Result<T>) -> Result<T> {
    if matches!(outcome, Err(Error::Unavailable(_) | Error::Internal(_))) {
        drop(Object::take(db));
    }
    outcome
}

/// While this blocks, no timer of the calling task can fire, so the limit is kept here.
fn block_within_limit<T>(work: impl Future<Output = T>) -> Option<T> {
    let (runtime, limit) = (tokio::runtime::Handle::current(), TIME_LIMIT.try_get().ok());
    tokio::task::block_in_place(|| match limit {
        Some(limit) => runtime.block_on(tokio::time::timeout(limit, work)).ok(),
        None => Some(runtime.block_on(work)),
    })
}

/// Makes a folder, and any above it, that only this user can enter.
pub fn private_folder(path: &Path) -> std::io::Result<()> {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
}

fn lock_folder(data_dir: &Path) -> anyhow::Result<File> {
    let lock = private_folder(data_dir)
        .and_then(|()| File::create(data_dir.join("teak.lock")))
        .with_context(|| format!("cannot write to the data folder {}", data_dir.display()))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => bail!("another Teak is using the data folder {}", data_dir.display()),
        Err(TryLockError::Error(cause)) => Err(cause).context("cannot lock the data folder"),
    }
}
