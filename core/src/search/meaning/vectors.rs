//! Vectors at a byte for each dimension, and an exact scan over one account's.

use std::{collections::HashMap, ops::Range};

/// A card's vectors, as `embeddings` stores them. The tags are part of the format.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Vectors {
    #[prost(message, repeated, tag = "1")]
    pub passages: Vec<Vector>,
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
}

impl Vector {
    pub fn new(text_hash: i64, direction: &[f32]) -> Self {
        let largest = direction.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        let values: Vec<i8> = direction.iter().map(|value| (value / largest * 127.0).round() as i8).collect();
        let length = values.iter().map(|&value| f32::from(value).powi(2)).sum::<f32>().sqrt();
        Self { text_hash, scale: 1.0 / length.max(1.0), values: values.into_iter().map(i8::cast_unsigned).collect() }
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

#[derive(Default)]
pub struct Index {
    /// The `written_at` of the last row read.
    pub read_up_to: i64,
    width: usize,
    values: Vec<u8>,
    scales: Vec<f32>,
    /// Each card's rows, in the order of `values`. Those of a replaced card stay as holes until most are.
    cards: Vec<(i64, Range<usize>)>,
    places: HashMap<i64, usize>,
    holes: usize,
}

impl Index {
    pub fn has(&self, card: i64) -> bool {
        self.places.contains_key(&card)
    }

    pub fn put(&mut self, card: i64, vectors: &[Vector]) {
        self.remove(card);
        let start = self.scales.len();
        for Vector { scale, values, .. } in vectors {
            if self.scales.is_empty() {
                self.width = values.len();
            }
            if values.len() == self.width {
                self.values.extend(values);
                self.scales.push(*scale);
            }
        }
        self.places.insert(card, self.cards.len());
        self.cards.push((card, start..self.scales.len()));
    }

    pub fn remove(&mut self, card: i64) {
        let Some(place) = self.places.remove(&card) else { return };
        self.holes += std::mem::take(&mut self.cards[place].1).len();
        if self.holes * 2 > self.scales.len() {
            self.close_holes();
        }
    }

    fn close_holes(&mut self) {
        let mut end = 0;
        for (place, (card, rows)) in std::mem::take(&mut self.cards).into_iter().enumerate() {
            if self.places.get(&card) == Some(&place) {
                self.values.copy_within(rows.start * self.width..rows.end * self.width, end * self.width);
                self.scales.copy_within(rows.clone(), end);
                self.places.insert(card, self.cards.len());
                self.cards.push((card, end..end + rows.len()));
                end += rows.len();
            }
        }
        self.values.truncate(end * self.width);
        self.scales.truncate(end);
        self.holes = 0;
    }

    /// The cards whose closest passage has a cosine similarity of `floor` or more, closest first.
    pub fn scan(&self, query: &Vector, floor: f32) -> Vec<(i64, f32)> {
        if query.values.len() != self.width {
            return Vec::new();
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: this processor has AVX2.
            return unsafe { self.scan_with_avx2(query, floor) };
        }
        self.scan_rows(query, floor)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn scan_with_avx2(&self, query: &Vector, floor: f32) -> Vec<(i64, f32)> {
        self.scan_rows(query, floor)
    }

    /// Inlined, so that the compiler vectorises it for each caller's instruction set.
    #[inline(always)]
    fn scan_rows(&self, query: &Vector, floor: f32) -> Vec<(i64, f32)> {
        let wide: Vec<i16> = query.values.iter().map(|value| value.cast_signed().into()).collect();
        let mut close = Vec::new();
        for (card, rows) in &self.cards {
            let mut best = f32::NEG_INFINITY;
            for row in rows.clone() {
                let mut dot = 0;
                for (value, factor) in self.values[row * self.width..][..self.width].iter().zip(&wide) {
                    dot += i32::from(value.cast_signed()) * i32::from(*factor);
                }
                best = best.max(dot as f32 * self.scales[row] * query.scale);
            }
            if best >= floor {
                close.push((*card, best));
            }
        }
        close.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        close
    }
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
            index.put(card, &passages.iter().map(|passage| Vector::new(0, passage)).collect::<Vec<_>>());
            let cosines = passages.iter().map(|p| dot(p, &query) / (dot(p, p) * dot(&query, &query)).sqrt());
            expected.insert(card, cosines.reduce(f32::max));

            let found = index.scan(&Vector::new(0, &query), -1.0);
            assert_eq!(found.len(), expected.values().flatten().count());
            assert!(found.iter().all(|(card, score)| (score - expected[card].unwrap()).abs() < 0.01));
            assert!(found.is_sorted_by(|a, b| a.1 >= b.1));
        }
        assert!(index.scales.len() < 100, "holes are closed");
    }
}
