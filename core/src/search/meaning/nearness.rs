//! How close single passages are to a text.

use std::sync::{Arc, PoisonError, RwLock};

use anyhow::Context;
use teak_models::Urgency;
use tokio::task::JoinHandle;

use super::{
    Subject,
    vectors::{Index, Vector},
};
use crate::{Library, error::Result, search::passages::texts::Place};

/// For one account's cards or chapters, before any filter.
pub struct Nearness {
    /// Those with a passage at or above the floor that can be cited, by their closest, in no order.
    pub subjects: Vec<(i64, f32)>,
    pub floor: f32,
    query: Vector,
    index: Arc<RwLock<Index>>,
}

impl Nearness {
    /// With a `hash`, there are none unless the vectors were made from the texts that have it.
    pub fn passages(&self, subject: i64, hash: Option<i64>) -> Vec<(Place, f32)> {
        self.index.read().unwrap_or_else(PoisonError::into_inner).passages(subject, hash, &self.query)
    }
}

/// The model and the scan, at work on a thread of their own while the caller searches by words.
pub struct Comparison(JoinHandle<anyhow::Result<Vec<Nearness>>>);

impl Comparison {
    /// Compares a text with what each of these accounts holds. `None` while there is no model.
    pub async fn start(library: &Library, text: String, holdings: &[(Subject, i64)]) -> Result<Option<Self>> {
        let Some(model) = library.meaning.model.get().cloned() else { return Ok(None) };
        let caught_up = library.store.read(async |db| {
            let mut indexes = Vec::new();
            for &(subject, owner) in holdings {
                indexes.push(library.meaning.index(db, &model, subject, owner).await?);
            }
            Ok(indexes)
        });
        let (indexes, floor) = (caught_up.await?, library.config.similarity_floor);
        Ok(Some(Self(tokio::task::spawn_blocking(move || {
            let query = Vector::new(0, &model.embed(&text, Urgency::Query)?);
            let compare = |index: Arc<RwLock<Index>>| {
                let subjects = index.read().unwrap_or_else(PoisonError::into_inner).scan_citable(&query, floor);
                Nearness { subjects, floor, query: query.clone(), index }
            };
            anyhow::Ok(indexes.into_iter().map(compare).collect::<Vec<_>>())
        }))))
    }

    /// In the order of the holdings.
    pub async fn finish(self) -> Result<Vec<Nearness>> {
        Ok(self.0.await.context("the search by meaning was cut short")??)
    }
}
