//! When a word or a question is next due.

use serde::{Deserialize, Serialize};
use teak_proto::pb::SelfAssessment;

use crate::ids::DAY;

const MASTERED: u32 = 4;
/// By stage, in days.
const INTERVALS: [f64; 5] = [0.0, 1.0, 3.0, 7.0, 14.0];
const LONGEST_INTERVAL: f64 = 60.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    pub stage: u32,
    pub interval_days: f64,
    streak: u32,
    pub next_review_at: i64,
    pub is_retired: bool,
    /// The time and grade of each, so that another rule could be fitted to them.
    answers: Vec<(i64, String)>,
}

impl Schedule {
    pub fn due_now(now: i64) -> Self {
        Self { next_review_at: now, ..Self::default() }
    }

    pub fn due_at(&self) -> Option<i64> {
        (!self.is_retired).then_some(self.next_review_at)
    }

    pub fn answer(&mut self, grade: SelfAssessment, now: i64) {
        let right_ones_needed = if self.stage == 0 { 1 } else { 2 };
        (self.stage, self.streak, self.interval_days) =
            match (grade == SelfAssessment::Knew, self.stage, self.streak + 1) {
                (true, MASTERED.., streak) => (MASTERED, streak, LONGEST_INTERVAL.min(self.interval_days * 2.0)),
                (true, stage, streak) if streak >= right_ones_needed => (stage + 1, 0, INTERVALS[stage as usize + 1]),
                (true, stage, streak) => (stage, streak, INTERVALS[stage as usize]),
                (false, stage @ 0..=1, _) => (stage, 0, 0.5),
                (false, stage, _) => ((stage - 1).min(2), 0, 1.0),
            };
        self.is_retired = self.stage == MASTERED && self.streak >= 3;
        self.next_review_at = now + (self.interval_days * DAY as f64) as i64;
        self.answers.push((now, grade.word().into()));
    }
}

/// How many due cards to give.
pub fn batch(asked: Option<i64>, default: i64) -> i64 {
    asked.unwrap_or(default).clamp(1, 50)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_right_answers_retire_a_card_and_a_wrong_one_sets_it_back() {
        let (mut schedule, mut after_right, mut after_wrong) = (Schedule::due_now(0), Vec::new(), Vec::new());
        for _ in 0..10 {
            assert!(!schedule.is_retired);
            let mut failed = schedule.clone();
            failed.answer(SelfAssessment::Almost, 0);
            after_wrong.push((schedule.stage, failed.stage, failed.interval_days));
            schedule.answer(SelfAssessment::Knew, 0);
            after_right.push(schedule.interval_days);
        }
        assert_eq!(after_right, [1.0, 1.0, 3.0, 3.0, 7.0, 7.0, 14.0, 28.0, 56.0, 60.0]);
        assert_eq!((schedule.due_at(), schedule.next_review_at), (None, 60 * DAY));
        after_wrong.dedup();
        assert_eq!(after_wrong, [(0, 0, 0.5), (1, 1, 0.5), (2, 1, 1.0), (3, 2, 1.0), (4, 2, 1.0)]);
    }
}
