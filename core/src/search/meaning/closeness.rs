//! How close each card is to a text or to another card.

use std::{
    collections::{HashMap, HashSet},
    sync::PoisonError,
};

use teak_models::{Embedder, Urgency};
use teak_proto::pb::{SemanticState, Similarity};

use super::{
    Probe, SharedIndex, Subject, embedding, hash,
    vectors::{Vector, closer},
};
use crate::{
    Library,
    cards::storage,
    error::{Error, Result},
    jobs::Kind,
    search::{condition::Condition, matching::MAX_RANKED, words::Words},
    store::{Db, Sql, sql},
};

/// What a card must pass to be a result.
pub type Eligible<'a> = &'a (dyn Fn(&Words) -> Condition + Sync);

/// Most searches need no more than these. One that does scans again.
const KEPT_AT_FIRST: usize = 2 * MAX_RANKED;

/// Of the cards that reach the floor. Many may not be eligible.
#[derive(Default)]
pub struct Closeness {
    /// In order.
    closest: Vec<(i64, f32)>,
    /// The card that the others are compared with.
    anchor: Option<i64>,
    pub floor: f32,
    /// What was scanned, and for what. `None` with Qdrant.
    scan: Option<(SharedIndex, Vector)>,
}

impl Closeness {
    pub fn closest_first(&self) -> impl Iterator<Item = (i64, f32)> {
        let rest = self.scan.iter().filter(|_| self.closest.len() == KEPT_AT_FIRST).flat_map(|(index, query)| {
            let given: HashSet<i64> = self.closest.iter().map(|(key, _)| *key).collect();
            let all = index.read().unwrap_or_else(PoisonError::into_inner).scan(query, self.floor, usize::MAX);
            all.into_iter().filter(move |(key, _)| !given.contains(key))
        });
        self.closest.iter().copied().chain(rest).filter(|(key, _)| Some(*key) != self.anchor)
    }

    /// `None` while meaning cannot be had.
    pub async fn to_text(library: &Library, owner: i64, text: &str, eligible: Eligible<'_>) -> Result<Option<Self>> {
        let Some(model) = library.meaning.model().filter(|_| library.meaning.is_ready()) else { return Ok(None) };
        let query = Vector::new(0, &tokio::task::block_in_place(|| model.embed(text, Urgency::Query))?);
        library.store.read(async |db| Self::to(library, db, model, owner, query, eligible).await).await
    }

    pub async fn to_card(
        library: &Library,
        owner: i64,
        id: &str,
        eligible: Eligible<'_>,
    ) -> Result<(Similarity, Self)> {
        let compared = library.store.read(async |db| {
            let nothing = |similarity| Ok((similarity, Self::default()));
            let card = match storage::live(db, owner, id).await {
                Err(Error::Refused(_)) => return nothing(Similarity::Unavailable),
                card => card?,
            };
            let Some(model) = library.meaning.model().filter(|_| library.meaning.is_ready()) else {
                let is_loading = library.meaning.state() == SemanticState::Loading;
                return nothing(if is_loading { Similarity::Pending } else { Similarity::Unavailable });
            };
            let (vectors, complete_for) = embedding::stored(db, model, Subject::Card, card.key).await?;
            if complete_for != Some(hash(&card)) {
                return nothing(Similarity::Pending);
            }
            let Some(query) = vectors.mean() else { return nothing(Similarity::Ok) };
            let Some(closeness) = Self::to(library, db, model, owner, query, eligible).await? else {
                return nothing(Similarity::Unavailable);
            };
            Ok((Similarity::Ok, Self { anchor: Some(card.key), ..closeness }))
        });
        compared.await
    }

    async fn to(
        library: &Library,
        db: &mut Db,
        model: &Embedder,
        owner: i64,
        query: Vector,
        eligible: Eligible<'_>,
    ) -> Result<Option<Self>> {
        let floor = library.config.similarity_floor;
        let Some(remote) = &library.meaning.remote else {
            let index = library.meaning.index(db, model, Subject::Card, owner).await?;
            let closest = index.read().unwrap_or_else(PoisonError::into_inner).scan(&query, floor, KEPT_AT_FIRST);
            return Ok(Some(Self { closest, anchor: None, floor, scan: Some((index, query)) }));
        };
        let probe = Probe { subject: Subject::Card, owner, query, floor, only_citable: false };
        let eligible = eligible(&Words::of(db, owner).await?);
        // One more, for the card that the others are compared with.
        let cards = probe.ask(library, remote, db, eligible, MAX_RANKED + 1).await?;
        Ok(cards.map(|mut closest| {
            closest.sort_unstable_by(closer);
            Self { closest, anchor: None, floor, scan: None }
        }))
    }

    /// The similarity of each of these cards, or the floor if that is more. Those with no vector yet are left out.
    pub async fn of_cards(&self, db: &mut Db, cards: &[i64]) -> Result<HashMap<i64, f32>> {
        if let Some((index, query)) = &self.scan {
            let index = index.read().unwrap_or_else(PoisonError::into_inner);
            let compared =
                cards.iter().filter_map(|&card| Some((card, index.similarity(card, query)?.max(self.floor))));
            return Ok(compared.collect());
        }
        let mut compared: HashMap<i64, f32> = cards.iter().map(|&card| (card, self.floor)).collect();
        let (embed, mirror, keys) = (Kind::Embed.name(), Kind::Mirror.name(), Sql::keys(cards.iter().copied()));
        for card in sql!("SELECT subject FROM jobs WHERE kind IN (?, ?) AND subject IN (?)", embed, mirror, keys)
            .integers(db)
            .await?
        {
            compared.remove(&card);
        }
        compared.extend(self.closest_first());
        Ok(compared)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, RwLock};

    use super::{
        super::vectors::{Index, Vectors},
        *,
    };

    #[test]
    fn the_list_goes_on_past_those_kept_at_first() {
        let (mut index, query, count) = (Index::default(), Vector::new(0, &[1.0, 0.0]), 3 * KEPT_AT_FIRST as i64);
        for key in 0..count {
            let passages = vec![Vector::new(0, &[1.0, (key * 7 % 100) as f32 / 100.0])];
            index.put(key, &Vectors { passages, made_for: 0 });
        }
        let (closest, mut expected) = (index.scan(&query, 0.2, KEPT_AT_FIRST), index.scan(&query, 0.2, usize::MAX));
        let anchor = expected.pop().map(|(key, _)| key);

        let closeness = Closeness { closest, anchor, floor: 0.2, scan: Some((Arc::new(RwLock::new(index)), query)) };

        assert!(expected.len() as i64 == count - 1 && closeness.closest_first().eq(expected));
    }
}
