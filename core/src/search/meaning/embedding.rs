//! The job that gives a card its vectors.

use std::{collections::HashMap, ops::RangeInclusive};

use anyhow::Context;
use diesel::sql_types::{BigInt, Binary, Nullable};
use prost::Message;
use teak_models::{Embedder, Urgency};

use super::{
    passages,
    vectors::{Vector, Vectors},
};
use crate::{
    Library,
    cards::{storage, texts::Apart},
    error::Result,
    ids,
    jobs::{self, Job, Kind, Next, Priority},
    store::{Db, sql},
};

/// A long text takes many steps, and a new note waits for one of them at most.
const PASSAGES_PER_STEP: usize = 8;

/// A card's vectors from this model, and the `meaning_hash` that they are complete for.
pub async fn stored(db: &mut Db, model: &Embedder, card: i64) -> Result<(Vectors, Option<i64>)> {
    let row = sql!("SELECT vectors, meaning_hash FROM embeddings WHERE card = ? AND model = ?", card, model.name());
    let (vectors, hash) = row.row::<(Binary, Nullable<BigInt>), (Vec<u8>, _)>(db).await?.unwrap_or_default();
    Ok((decode(&vectors), hash))
}

/// Damaged vectors count as none, since they can be made again.
pub fn decode(stored: &[u8]) -> Vectors {
    Vectors::decode(stored).unwrap_or_default()
}

pub async fn embed_card(library: &Library, job: &Job) -> Result<()> {
    let model = library.meaning.model().context("the model is not loaded")?;
    let loaded = library.store.read(async |db| {
        let Some(card) = storage::by_keys(db, &[job.subject]).await?.pop() else { return Ok(None) };
        Ok(Some((Apart::of(db, &card).await?, card, stored(db, model, job.subject).await?.0)))
    });
    let Some((apart, card, known)) = loaded.await? else { return job.step(library, async |_| Ok(Next::Done)).await };
    let mut known: HashMap<i64, Vector> = known.passages.into_iter().map(|vector| (vector.text_hash, vector)).collect();
    let (mut vectors, mut budget, mut is_complete) = (Vectors::default(), PASSAGES_PER_STEP, true);
    tokio::task::block_in_place(|| {
        for passage in passages::of(&card, &apart) {
            let text_hash = ids::fingerprint([passage.as_str()]);
            if budget > 0 && !known.contains_key(&text_hash) {
                known.insert(text_hash, Vector::new(text_hash, &model.embed(&passage, Urgency::Background)?));
                budget -= 1;
            }
            is_complete &= known.contains_key(&text_hash);
            vectors.passages.extend(known.get(&text_hash).cloned());
        }
        anyhow::Ok(())
    })?;
    let stepped = job.step(library, async |tx| {
        sql!(
            "INSERT INTO embeddings (card, owner, model, meaning_hash, written_at, vectors)
             SELECT key, owner, ?, ?, ?, ? FROM cards WHERE key = ?
             ON CONFLICT (card) DO UPDATE SET model = excluded.model, meaning_hash = excluded.meaning_hash,
                 written_at = excluded.written_at, vectors = excluded.vectors",
            model.name(),
            is_complete.then(|| passages::hash(&card)),
            tx.now,
            vectors.encode_to_vec(),
            card.key,
        )
        .execute(tx.db)
        .await?;
        Ok(if is_complete { Next::Done } else { Next::From(0) })
    });
    stepped.await
}

/// Queues the cards among `keys` that were saved or changed while this model was not in use.
pub async fn queue_stale(db: &mut Db, model: &Embedder, keys: RangeInclusive<i64>) -> Result<usize> {
    let stale = sql!(
        "SELECT c.key AS subject, c.owner FROM cards c WHERE c.key BETWEEN ? AND ?
             AND NOT EXISTS (SELECT 1 FROM embeddings WHERE card = c.key AND model = ? AND meaning_hash = c.meaning_hash)
             AND NOT EXISTS (SELECT 1 FROM jobs WHERE kind = ? AND subject = c.key)",
        *keys.start(),
        *keys.end(),
        model.name(),
        Kind::Embed.name(),
    );
    jobs::queue_all(db, Kind::Embed, Priority::Backlog, stale).await
}
