//! Search by meaning: the model's state, and how close each card is to a text or to another card.

mod embedding;
mod nearness;
mod passages;
mod vectors;

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, OnceLock, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use diesel::sql_types::{BigInt, Binary};
pub use embedding::{Known, embed, queue_stale};
pub use nearness::{Comparison, Nearness};
pub use passages::{CHAPTER_HASH, hash};
use teak_models::{Embedder, Source, Urgency};
use teak_proto::pb::{SemanticState, Similarity};
use vectors::{Index, Vector};

use crate::{
    Library,
    cards::storage,
    error::{Error, Result},
    jobs::Kind,
    store::{Db, Sql, sql},
};

const LONGEST_RETRY: Duration = Duration::from_secs(300);
const ROWS_PER_READ: usize = 500;

/// What has vectors. Each kind has a table and indexes of its own, so that books do not slow the search of cards.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Card,
    Chapter,
}

impl Subject {
    fn table(self) -> Sql {
        sql!(["cards", "chapters"][self as usize])
    }

    /// The table of their vectors.
    fn vectors(self) -> Sql {
        sql!(["embeddings", "chapter_embeddings"][self as usize])
    }
}

type SharedIndex = Arc<RwLock<Index>>;

pub struct Meaning {
    is_on: bool,
    has_failed: AtomicBool,
    model: OnceLock<Arc<Embedder>>,
    /// By account, each read from the database at the account's first search.
    indexes: Mutex<HashMap<(Subject, i64), SharedIndex>>,
}

impl Meaning {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, has_failed: false.into(), model: OnceLock::new(), indexes: Mutex::default() }
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn model(&self) -> Option<&Embedder> {
        self.model.get().map(Arc::as_ref)
    }

    pub fn state(&self) -> SemanticState {
        match self.model() {
            Some(_) => SemanticState::Ready,
            None if !self.is_on => SemanticState::Off,
            None if self.has_failed.load(Ordering::Relaxed) => SemanticState::Unavailable,
            None => SemanticState::Loading,
        }
    }

    /// Has the next search read the account's vectors afresh.
    pub fn forget(&self, owner: i64) {
        self.indexes.lock().unwrap_or_else(PoisonError::into_inner).retain(|key, _| key.1 != owner);
    }

    pub fn forget_card(&self, owner: i64, card: i64) {
        self.forget_one(Subject::Card, owner, card);
    }

    pub fn forget_chapter(&self, owner: i64, chapter: i64) {
        self.forget_one(Subject::Chapter, owner, chapter);
    }

    fn forget_one(&self, subject: Subject, owner: i64, key: i64) {
        let index = self.indexes.lock().unwrap_or_else(PoisonError::into_inner).get(&(subject, owner)).cloned();
        if let Some(index) = index {
            index.write().unwrap_or_else(PoisonError::into_inner).remove(key);
        }
    }

    /// The account's index, with every vector that any core has written so far.
    async fn index(&self, db: &mut Db, model: &Embedder, subject: Subject, owner: i64) -> Result<SharedIndex> {
        let index =
            self.indexes.lock().unwrap_or_else(PoisonError::into_inner).entry((subject, owner)).or_default().clone();
        loop {
            let after = index.read().unwrap_or_else(PoisonError::into_inner).read_up_to;
            let rows = sql!(
                "SELECT subject, written_at, vectors FROM ? WHERE owner = ? AND (written_at, subject) > (?, ?)
                     AND model = ? ORDER BY written_at, subject LIMIT ?",
                subject.vectors(),
                owner,
                after.0,
                after.1,
                model.name(),
                ROWS_PER_READ as i64,
            );
            let rows = rows.rows::<(BigInt, BigInt, Binary), (i64, i64, Vec<u8>)>(db).await?;
            for (key, written_at, vectors) in &rows {
                let mut index = index.write().unwrap_or_else(PoisonError::into_inner);
                // Another search may be catching up too.
                if (*written_at, *key) > index.read_up_to {
                    index.put(*key, &embedding::decode(vectors));
                    index.read_up_to = (*written_at, *key);
                }
            }
            if rows.len() < ROWS_PER_READ {
                return Ok(index);
            }
        }
    }
}

/// Keeps trying until the model is loaded, and the cards and chapters that it has to catch up on are queued.
pub async fn load_model(library: &Library) {
    let Some(source) = &library.config.embedding_model else { return };
    let mut wait = Duration::from_secs(1);
    while let Err(error) = try_to_load(library, source).await {
        tracing::warn!(%error, "the embedding model is unavailable; searching by words until it loads");
        library.meaning.has_failed.store(true, Ordering::Relaxed);
        tokio::time::sleep(wait).await;
        wait = LONGEST_RETRY.min(wait * 2);
    }
    tracing::info!(model = source.name(), "search by meaning is ready");
    library.wake(Kind::Embed);
}

async fn try_to_load(library: &Library, source: &Source) -> Result<()> {
    let model = Embedder::load(source).await?;
    library.store.transact(async |db| queue_stale(db, &model, 0..=i64::MAX).await).await?;
    library.meaning.model.get_or_init(|| Arc::new(model));
    Ok(())
}

/// How close an account's cards are to something, before any filter.
#[derive(Default)]
pub struct Closeness {
    /// Those at or above the floor, closest first.
    pub cards: Vec<(i64, f32)>,
    pub floor: f32,
    index: SharedIndex,
}

impl Closeness {
    async fn to(library: &Library, db: &mut Db, model: &Embedder, owner: i64, query: &Vector) -> Result<Self> {
        let index = library.meaning.index(db, model, Subject::Card, owner).await?;
        let floor = library.config.similarity_floor;
        let cards = index.read().unwrap_or_else(PoisonError::into_inner).scan(query, floor);
        Ok(Self { cards, floor, index })
    }

    /// False for a card that has no vector yet.
    pub fn was_compared(&self, card: i64) -> bool {
        self.index.read().unwrap_or_else(PoisonError::into_inner).has(card)
    }
}

/// The similarity below which a card is too far behind the best one to be a result.
pub fn cut(best: f32) -> f32 {
    best.min(0.7) / 2.0
}

/// A similarity as a score that is 0 at the floor and 1 for the best. When nothing is really close, the closest gets
/// less, since it should not count as much as the best word match.
pub fn scaled(similarity: f32, best: f32, floor: f32) -> f64 {
    f64::from((similarity - floor) / (best - floor).max(0.3))
}

/// `None` while there is no model.
pub async fn to_text(library: &Library, owner: i64, text: &str) -> Result<Option<Closeness>> {
    let Some(model) = library.meaning.model() else { return Ok(None) };
    let query = Vector::new(0, &tokio::task::block_in_place(|| model.embed(text, Urgency::Query))?);
    library.store.read(async |db| Closeness::to(library, db, model, owner, &query).await.map(Some)).await
}

pub async fn to_card(library: &Library, owner: i64, id: &str) -> Result<(Similarity, Closeness)> {
    let compared = library.store.read(async |db| {
        let nothing = |similarity| Ok((similarity, Closeness::default()));
        let card = match storage::live(db, owner, id).await {
            Err(Error::Refused(_)) => return nothing(Similarity::Unavailable),
            card => card?,
        };
        let Some(model) = library.meaning.model() else {
            let is_loading = library.meaning.state() == SemanticState::Loading;
            return nothing(if is_loading { Similarity::Pending } else { Similarity::Unavailable });
        };
        let (vectors, complete_for) = embedding::stored(db, model, Subject::Card, card.key).await?;
        if complete_for != Some(hash(&card)) {
            return nothing(Similarity::Pending);
        }
        let Some(query) = vectors.mean() else { return nothing(Similarity::Ok) };
        let mut closeness = Closeness::to(library, db, model, owner, &query).await?;
        closeness.cards.retain(|(key, _)| *key != card.key);
        Ok((Similarity::Ok, closeness))
    });
    compared.await
}
