//! The daily cap on new words, and the queue behind it.

use serde::{Deserialize, Serialize};
use teak_proto::pb;

use super::{State, Word};
use crate::{
    Library,
    accounts::Actor,
    books::arguments,
    error::Result,
    ids::{self, DAY},
    records::{self, Record},
    store::{Db, Sql, sql},
    study::schedule::Schedule,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub key: i64,
    pub daily_new_cap: Option<i64>,
    pub filters_rare_words: bool,
}

impl Record for Settings {
    const TABLE: &'static str = "vocabulary_settings";

    fn key(&self) -> i64 {
        self.key
    }

    fn lookups(&self) -> Vec<(&'static str, Sql)> {
        Vec::new()
    }
}

impl Settings {
    pub async fn of(db: &mut Db, owner: i64) -> Result<Option<Self>> {
        records::first(db, owner, sql!("TRUE")).await
    }

    fn shown(self) -> Option<pb::VocabularySettings> {
        Some(pb::VocabularySettings {
            daily_new_cap: self.daily_new_cap,
            frequency_filter_enabled: self.filters_rare_words,
        })
    }
}

impl Word {
    pub fn activate(&mut self, now: i64) {
        (self.state, self.schedule, self.activated_at) = (State::Active, Schedule::due_now(now), Some(now));
    }
}

/// How many more words may become active on the UTC day of `now`.
pub async fn room(db: &mut Db, owner: i64, now: i64) -> Result<i64> {
    let Some(cap) = Settings::of(db, owner).await?.and_then(|settings| settings.daily_new_cap) else {
        return Ok(i64::MAX);
    };
    let used = records::count::<Word>(db, owner, sql!("activated_at >= ?", now - now % DAY)).await?;
    Ok((cap - used as i64).max(0))
}

async fn next_in_line(db: &mut Db, owner: i64, now: i64) -> Result<Vec<Word>> {
    let room = room(db, owner, now).await?;
    records::all(db, owner, sql!("? ORDER BY created_at, key LIMIT ?", State::Queued.condition(), room)).await
}

/// Makes queued words active, as far as today has room. Call it before any use of the account's words.
pub async fn promote(library: &Library, owner: i64) -> Result<()> {
    if library.store.read(async |db| next_in_line(db, owner, ids::now()).await).await?.is_empty() {
        return Ok(());
    }
    let teak = Actor::teak(owner);
    let promoted = library.write(&teak, async |tx| {
        for before in next_in_line(tx.db, owner, tx.now).await? {
            let mut word = before.clone();
            word.activate(tx.now);
            tx.put(Some(&before), &word).await?;
        }
        Ok(())
    });
    promoted.await
}

pub async fn get_settings(
    library: &Library,
    actor: &Actor,
    _: pb::GetVocabularySettingsRequest,
) -> Result<pb::GetVocabularySettingsResponse> {
    let settings = library.store.read(async |db| Settings::of(db, actor.owner).await).await?;
    Ok(pb::GetVocabularySettingsResponse { settings: settings.unwrap_or_default().shown() })
}

pub async fn set_settings(
    library: &Library,
    actor: &Actor,
    request: pb::SetVocabularySettingsRequest,
) -> Result<pb::SetVocabularySettingsResponse> {
    let sent = request.settings.unwrap_or_default();
    let daily_new_cap = arguments::number("dailyNewCap", sent.daily_new_cap, 5..=100)?;
    let saved = library.write(actor, async |tx| {
        let before = Settings::of(tx.db, actor.owner).await?;
        let key = before.as_ref().map_or_else(|| tx.new_key(), Record::key);
        let settings = Settings { key, daily_new_cap, filters_rare_words: sent.frequency_filter_enabled };
        tx.put(before.as_ref(), &settings).await.map(|()| settings)
    });
    Ok(pb::SetVocabularySettingsResponse { settings: saved.await?.shown() })
}
