//! Search by meaning: the model's state, and how close each card is to a text or to another card.

mod embedding;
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
pub use embedding::{embed_card, queue_stale};
pub use passages::hash;
use teak_models::{Embedder, Source, Urgency};
use teak_proto::pb::{SemanticState, Similarity};
use vectors::{Index, Vector};

use crate::{
    Library,
    cards::storage,
    error::{Error, Result},
    jobs::Kind,
    store::{Db, sql},
};

const LONGEST_RETRY: Duration = Duration::from_secs(300);
const ROWS_PER_READ: usize = 500;

pub struct Meaning {
    is_on: bool,
    has_failed: AtomicBool,
    model: OnceLock<Embedder>,
    /// By account, each read from the database at the account's first search.
    indexes: Mutex<HashMap<i64, Arc<RwLock<Index>>>>,
}

impl Meaning {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, has_failed: false.into(), model: OnceLock::new(), indexes: Mutex::default() }
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn model(&self) -> Option<&Embedder> {
        self.model.get()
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
        self.indexes.lock().unwrap_or_else(PoisonError::into_inner).remove(&owner);
    }

    pub fn forget_card(&self, owner: i64, card: i64) {
        let index = self.indexes.lock().unwrap_or_else(PoisonError::into_inner).get(&owner).cloned();
        if let Some(index) = index {
            index.write().unwrap_or_else(PoisonError::into_inner).remove(card);
        }
    }

    /// The account's index, with every vector that any core has written so far.
    async fn index(&self, db: &mut Db, model: &Embedder, owner: i64) -> Result<Arc<RwLock<Index>>> {
        let index = self.indexes.lock().unwrap_or_else(PoisonError::into_inner).entry(owner).or_default().clone();
        loop {
            let after = index.read().unwrap_or_else(PoisonError::into_inner).read_up_to;
            let rows = sql!(
                "SELECT card, written_at, vectors FROM embeddings WHERE owner = ? AND written_at > ? AND model = ?
                 ORDER BY written_at LIMIT ?",
                owner,
                after,
                model.name(),
                ROWS_PER_READ as i64,
            );
            let rows = rows.rows::<(BigInt, BigInt, Binary), (i64, i64, Vec<u8>)>(db).await?;
            for (card, written_at, vectors) in &rows {
                let mut index = index.write().unwrap_or_else(PoisonError::into_inner);
                // Another search may be catching up too.
                if *written_at > index.read_up_to {
                    index.put(*card, &embedding::decode(vectors).passages);
                    index.read_up_to = *written_at;
                }
            }
            if rows.len() < ROWS_PER_READ {
                return Ok(index);
            }
        }
    }
}

/// Keeps trying until the model is loaded, and the cards that it has to catch up on are queued.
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
    library.meaning.model.get_or_init(|| model);
    Ok(())
}

/// How close an account's cards are to something, before any filter.
#[derive(Default)]
pub struct Closeness {
    /// Those at or above the floor, closest first.
    pub cards: Vec<(i64, f32)>,
    pub floor: f32,
    index: Arc<RwLock<Index>>,
}

impl Closeness {
    async fn to(library: &Library, db: &mut Db, model: &Embedder, owner: i64, query: &Vector) -> Result<Self> {
        let (index, floor) = (library.meaning.index(db, model, owner).await?, library.config.similarity_floor);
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
        let (vectors, complete_for) = embedding::stored(db, model, card.key).await?;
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
