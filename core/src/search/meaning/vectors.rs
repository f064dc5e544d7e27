//! Vectors at a byte for each dimension, and an exact scan over one account's.

use std::{cmp::Ordering, collections::HashMap, ops::Range};

use super::dot::dots;
use crate::search::passages::texts::Place;

/// How many rows a scan multiplies together.
const AT_ONCE: usize = 4;

/// The vectors of a card or a chapter, as they are stored. The tags are part of the format.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Vectors {
    #[prost(message, repeated, tag = "1")]
    pub passages: Vec<Vector>,
    /// The hash of the texts that their places are in.
    #[prost(sfixed64, tag = "2")]
    pub made_for: i64,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Vector {
    /// Of the passage, so that unchanged text is never embedded again.
    #[prost(sfixed64, tag = "1")]
    pub text_hash: i64,
    /// Times this, the values have length 1.
    #[prost(float, tag = "2")]
    scale: f32,
    /// Signed bytes.
    #[prost(bytes = "vec", tag = "3")]
    values: Vec<u8>,
    /// `None` for a passage that cannot be cited.
    #[prost(message, optional, tag = "4")]
    place: Option<Place>,
}

impl Vector {
    pub fn new(text_hash: i64, direction: &[f32]) -> Self {
        let largest = direction.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        let values: Vec<i8> = direction.iter().map(|value| (value / largest * 127.0).round() as i8).collect();
        let length = values.iter().map(|&value| f32::from(value).powi(2)).sum::<f32>().sqrt();
        let values = values.into_iter().map(i8::cast_unsigned).collect();
        Self { text_hash, scale: 1.0 / length.max(1.0), values, place: None }
    }

    pub fn at(&self, place: Option<Place>) -> Self {
        Self { place, ..self.clone() }
    }

    pub fn is_citable(&self) -> bool {
        self.place.is_some()
    }

    /// With length 1.
    pub fn direction(&self) -> Vec<f32> {
        self.values.iter().map(|value| self.scale * f32::from(value.cast_signed())).collect()
    }
}

impl Vectors {
    /// The direction of the whole card.
    pub fn mean(&self) -> Option<Vector> {
        let mut sum = vec![0.0; self.passages.first()?.values.len()];
        for Vector { scale, values, .. } in &self.passages {
            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * f32::from(value.cast_signed()));
        }
        Some(Vector::new(0, &sum))
    }
}

/// One account's cards, or its chapters.
#[derive(Default)]
pub struct Index {
    /// The `written_at` and the subject of the last row read.
    pub read_up_to: (i64, i64),
    width: usize,
    values: Vec<u8>,
    scales: Vec<f32>,
    places: Vec<Option<Place>>,
    /// In the order of `values`. The rows of a replaced one stay as holes until most are.
    entries: Vec<Entry>,
    positions: HashMap<i64, usize>,
    holes: usize,
}

struct Entry {
    subject: i64,
    made_for: i64,
    rows: Range<usize>,
}

impl Index {
    pub fn has(&self, subject: i64) -> bool {
        self.positions.contains_key(&subject)
    }

    pub fn put(&mut self, subject: i64, vectors: &Vectors) {
        self.remove(subject);
        let start = self.scales.len();
        for Vector { scale, values, place, .. } in &vectors.passages {
            if self.scales.is_empty() {
                self.width = values.len();
            }
            if values.len() == self.width {
                self.values.extend(values);
                self.scales.push(*scale);
                self.places.push(*place);
            }
        }
        self.positions.insert(subject, self.entries.len());
        self.entries.push(Entry { subject, made_for: vectors.made_for, rows: start..self.scales.len() });
    }

    pub fn remove(&mut self, subject: i64) {
        let Some(position) = self.positions.remove(&subject) else { return };
        self.holes += std::mem::take(&mut self.entries[position].rows).len();
        if self.holes * 2 > self.scales.len() {
            self.close_holes();
        }
    }

    fn close_holes(&mut self) {
        let mut end = 0;
        for (position, entry) in std::mem::take(&mut self.entries).into_iter().enumerate() {
            if self.positions.get(&entry.subject) == Some(&position) {
                let rows = entry.rows.clone();
                self.values.copy_within(rows.start * self.width..rows.end * self.width, end * self.width);
                self.scales.copy_within(rows.clone(), end);
                self.places.copy_within(rows.clone(), end);
                self.positions.insert(entry.subject, self.entries.len());
                self.entries.push(Entry { rows: end..end + rows.len(), ..entry });
                end += rows.len();
            }
        }
        self.values.truncate(end * self.width);
        self.scales.truncate(end);
        self.places.truncate(end);
        self.holes = 0;
    }

    /// The first `most` of those whose closest passage has a cosine similarity of `floor` or more, closest first.
    pub fn scan(&self, query: &Vector, floor: f32, most: usize) -> Vec<(i64, f32)> {
        let mut close = self.scan_rows(query, floor, most, false);
        close.sort_unstable_by(closer);
        close.truncate(most);
        close
    }

    /// All that reach the floor with a passage that can be cited, in no order.
    pub fn scan_citable(&self, query: &Vector, floor: f32) -> Vec<(i64, f32)> {
        self.scan_rows(query, floor, usize::MAX, true)
    }

    /// That of its closest passage. `None` for one that is not here.
    pub fn similarity(&self, subject: i64, query: &Vector) -> Option<f32> {
        let entry = &self.entries[*self.positions.get(&subject).filter(|_| query.values.len() == self.width)?];
        Some(entry.rows.clone().map(|row| self.cosine(row, query)).fold(-1.0, f32::max))
    }

    /// The similarity of each passage that can be cited. There are none if they were made for another `hash`.
    pub fn passages(&self, subject: i64, hash: Option<i64>, query: &Vector) -> Vec<(Place, f32)> {
        let Some(entry) = self.positions.get(&subject).map(|&position| &self.entries[position]) else {
            return Vec::new();
        };
        if query.values.len() != self.width || hash.is_some_and(|hash| hash != entry.made_for) {
            return Vec::new();
        }
        entry.rows.clone().filter_map(|row| Some((self.places[row]?, self.cosine(row, query)))).collect()
    }

    /// Gives the closest `most`, and perhaps some more.
    fn scan_rows(&self, query: &Vector, mut floor: f32, most: usize, only_citable: bool) -> Vec<(i64, f32)> {
        let mut close = Vec::new();
        if query.values.len() != self.width {
            return close;
        }
        let (mut group, mut products) = (usize::MAX, [0; AT_ONCE]);
        let mut cosine = |row: usize| {
            if row / AT_ONCE == self.scales.len() / AT_ONCE {
                return self.cosine(row, query);
            }
            if row / AT_ONCE != group {
                group = row / AT_ONCE;
                products = dots(&self.values[group * AT_ONCE * self.width..], &query.values);
            }
            products[row % AT_ONCE] as f32 * self.scales[row] * query.scale
        };
        for entry in &self.entries {
            let rows = entry.rows.clone().filter(|&row| !only_citable || self.places[row].is_some());
            let best = rows.map(&mut cosine).fold(f32::NEG_INFINITY, f32::max);
            if best >= floor {
                close.push((entry.subject, best));
                if close.len() / 2 > most {
                    floor = close.select_nth_unstable_by(most, closer).1.1;
                    close.truncate(most);
                }
            }
        }
        close
    }

    fn cosine(&self, row: usize, query: &Vector) -> f32 {
        let [product] = dots(&self.values[row * self.width..], &query.values);
        product as f32 * self.scales[row] * query.scale
    }
}

pub fn closer(a: &(i64, f32), b: &(i64, f32)) -> Ordering {
    b.1.total_cmp(&a.1).then(b.0.cmp(&a.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_any_changes_a_scan_gives_each_cards_best_cosine() {
        let mut random = fastrand::Rng::with_seed(8);
        let direction = |random: &mut fastrand::Rng| (0..50).map(|_| random.f32() - 0.5).collect::<Vec<_>>();
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let (mut index, mut expected) = (Index::default(), HashMap::new());
        let query = direction(&mut random);
        for _ in 0..500 {
            let card = random.i64(..) % 8;
            let passages: Vec<_> = (0..random.usize(..4)).map(|_| direction(&mut random)).collect();
            let vectors = passages.iter().map(|passage| Vector::new(0, passage)).collect();
            index.put(card, &Vectors { passages: vectors, made_for: 0 });
            let cosines = passages.iter().map(|p| dot(p, &query) / (dot(p, p) * dot(&query, &query)).sqrt());
            expected.insert(card, cosines.reduce(f32::max));

            let found = index.scan(&Vector::new(0, &query), -1.0, usize::MAX);
            assert!(found.is_sorted_by(|a, b| a.1 >= b.1));
            assert_eq!(index.scan(&Vector::new(0, &query), -1.0, 2), found[..found.len().min(2)]);
            assert_eq!(found.len(), expected.values().flatten().count());
            assert!(found.iter().all(|(card, score)| (score - expected[card].unwrap()).abs() < 0.01));
            assert!(found.iter().all(|&(card, score)| index.similarity(card, &Vector::new(0, &query)) == Some(score)));
        }
        assert!(index.scales.len() < 100, "holes are closed");
    }

    #[test]
    fn only_current_passages_with_a_place_can_be_cited() {
        let (mut index, query) = (Index::default(), Vector::new(0, &[1.0, 0.0]));
        let across = Vector::new(0, &[0.0, 1.0]).at(Some(Place::default()));
        index.put(1, &Vectors { passages: vec![query.clone(), across], made_for: 5 });
        assert_eq!((index.scan(&query, 0.5, 9).len(), index.scan_citable(&query, 0.5).len()), (1, 0));
        assert_eq!(index.passages(1, Some(5), &query), [(Place::default(), 0.0)]);
        assert!(index.passages(1, Some(6), &query).is_empty());
    }
}
