//! One running core: its settings and the parts that every call shares.

use std::{path::PathBuf, sync::Arc};

use futures_util::{
    FutureExt,
    future::{BoxFuture, LocalBoxFuture},
};
use hmac::{Hmac, KeyInit};
use sha2::Sha256;
use tokio::{sync::Notify, task::JoinSet};
use tokio_util::sync::CancellationToken;

use crate::{
    accounts,
    fetch::Fetcher,
    files::{self, Files},
    jobs,
    limits::{LimitProfile, Limits},
    reading::{Reader, ReadingConfig},
    search::{self, meaning::Meaning},
    sign_in::SignInConfig,
    store::{Store, settings},
    vocabulary::Ranks,
};

pub struct Config {
    /// The origin in every link, with no final slash.
    pub public_url: String,
    pub data_dir: PathBuf,
    /// PostgreSQL. Without it, the database is SQLite in `data_dir`.
    pub database_url: Option<String>,
    pub bootstrap_key: Option<String>,
    /// `None` turns search by meaning off.
    pub embedding_model: Option<teak_models::Source>,
    /// The cosine similarity below which two texts are unrelated.
    pub similarity_floor: f32,
    pub reading: ReadingConfig,
    pub sign_in: SignInConfig,
    pub limits: LimitProfile,
    /// Whether shares and checkpoints are offered.
    pub has_v2_api: bool,
    /// For each language, a file of its words with the commonest first.
    pub word_lists: Vec<(String, PathBuf)>,
    /// Peers whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<ipnet::IpNet>,
}

pub struct Library {
    pub(crate) config: Config,
    pub(crate) store: Store,
    pub(crate) files: Files,
    pub(crate) limits: Limits,
    pub(crate) meaning: Meaning,
    pub(crate) fetcher: Fetcher,
    pub(crate) reader: Reader,
    pub(crate) word_ranks: Ranks,
    /// Wakes this process's workers. Those of other processes find the job when they next look.
    pub(crate) job_queued: [Notify; jobs::Kind::ALL.len()],
    signing_key: String,
}

// The crate's public futures are boxed. Otherwise each caller compiles most of core a second time.
impl Library {
    /// Opens the database, migrates it, and applies the bootstrap key. Needs a multi-thread runtime.
    pub fn open(config: Config) -> LocalBoxFuture<'static, anyhow::Result<Arc<Self>>> {
        Self::start(config).boxed_local()
    }

    async fn start(config: Config) -> anyhow::Result<Arc<Self>> {
        let store = Store::open(config.database_url.as_deref(), &config.data_dir).await?;
        let fresh_key = hex::encode(rand::random::<[u8; 32]>());
        let signing_key = store.transact(async |db| settings::get_or_set(db, "signing_key", &fresh_key).await).await?;
        let meaning = Meaning::new(config.embedding_model.is_some());
        let (files, limits) = (Files::open(&config.data_dir)?, Limits::new(config.limits));
        let (fetcher, reader) = (Fetcher::new(config.reading.fetch.clone()), Reader::default());
        let library = Self {
            word_ranks: Ranks::read(&config.word_lists)?,
            config,
            store,
            files,
            limits,
            meaning,
            fetcher,
            reader,
            job_queued: Default::default(),
            signing_key,
        };
        accounts::apply_bootstrap_key(&library).await?;
        jobs::release_abandoned(&library).await?;
        files::upload::release_abandoned(&library).await?;
        search::reindex::if_outdated(&library).await?;
        Ok(Arc::new(library))
    }

    /// Loads the model and runs jobs. Once `stop` is cancelled, it puts back the jobs under way and returns.
    pub fn work(self: Arc<Self>, stop: CancellationToken) -> BoxFuture<'static, ()> {
        self.run_workers(stop).boxed()
    }

    async fn run_workers(self: Arc<Self>, stop: CancellationToken) {
        let mut tasks = JoinSet::new();
        for kind in jobs::Kind::ALL {
            tasks.spawn(jobs::work(self.clone(), kind, stop.clone()));
        }
        tasks.spawn(jobs::keep_house(self.clone(), stop.clone()));
        stop.run_until_cancelled(search::meaning::load_model(&self)).await;
        tasks.join_all().await;
    }

    pub(crate) fn wake(&self, kind: jobs::Kind) {
        self.job_queued[kind as usize].notify_one();
    }

    /// Signs or verifies what Teak hands out and takes back. A signature for one `purpose` is void for another.
    pub(crate) fn signer(&self, purpose: &str) -> Hmac<Sha256> {
        Hmac::new_from_slice(format!("{}:{purpose}", self.signing_key).as_bytes()).expect("HMAC takes any key")
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A library on SQLite whose only account has the key 1. No worker runs.
    pub async fn scratch_library() -> (Arc<Library>, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let config = Config {
            public_url: "http://127.0.0.1".into(),
            data_dir: folder.path().into(),
            database_url: None,
            bootstrap_key: None,
            embedding_model: None,
            similarity_floor: 0.2,
            reading: ReadingConfig {
                is_on: false,
                extractor: teak_extract::Extractor::new("false".into(), ""),
                fetch: "off".parse().unwrap(),
                arxiv_url: "http://127.0.0.1".into(),
                speech_model: None,
                outside_model: None,
            },
            sign_in: SignInConfig::default(),
            limits: LimitProfile::Off,
            has_v2_api: false,
            word_lists: Vec::new(),
            trusted_proxies: Vec::new(),
        };
        let library = Library::open(config).await.unwrap();
        library.set_up_owner(|_| Ok(())).await.unwrap();
        (library, folder)
    }
}
