//! Asking the words that are due.

use teak_proto::pb::{self, SelfAssessment};

use super::{State, Word, find, queue};
use crate::{
    Library, accounts::Actor, books::arguments::missing, error::Result, records, store::sql, study::schedule,
    write::Tally,
};

pub async fn list_due(
    library: &Library,
    actor: &Actor,
    request: pb::ListDueWordsRequest,
) -> Result<pb::ListDueWordsResponse> {
    queue::promote(library, actor.owner).await?;
    let listed = library.store.snapshot(async |db| {
        let due = sql!("due_at <= ?", Tally::of(db, actor.owner).await?.now());
        let first = sql!("? ORDER BY due_at, key LIMIT ?", due.clone(), schedule::batch(request.limit, 10));
        let shown = |Word { id, word, translation, definition, sentence, book_title, .. }| pb::DueWord {
            word_id: id,
            word,
            translation,
            definition,
            original_sentence: sentence,
            book_title,
        };
        let cards = records::all(db, actor.owner, first).await?.into_iter().map(shown).collect();
        Ok(pb::ListDueWordsResponse { total_due: records::count::<Word>(db, actor.owner, due).await?, cards })
    });
    listed.await
}

pub async fn answer(
    library: &Library,
    actor: &Actor,
    request: pb::AnswerWordRequest,
) -> Result<pb::AnswerWordResponse> {
    queue::promote(library, actor.owner).await?;
    let answered = library.write(actor, async |tx| {
        let before = find(tx, "wordId", &request.word_id).await?;
        if before.state != State::Active {
            return Err(missing("wordId: this word is not scheduled"));
        }
        let mut word = before.clone();
        word.schedule.answer(if request.is_correct { SelfAssessment::Knew } else { SelfAssessment::Forgot }, tx.now);
        tx.put(Some(&before), &word).await.map(|()| word)
    });
    let Word { id, schedule, .. } = answered.await?;
    Ok(pb::AnswerWordResponse {
        word_id: id,
        stage: schedule.stage,
        interval_days: schedule.interval_days,
        next_review_at: schedule.next_review_at,
        retired: schedule.is_retired,
    })
}
