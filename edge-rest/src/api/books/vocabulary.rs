//! `/me/vocabulary`.

use aide::axum::routing::{get_with, patch_with};
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{
    json::{DeletedWord, NewWords, UpdatedWord, WordEdits, WordFilters},
    pb,
};

use super::shapes::DueQuery;
use crate::api::{
    Routes, about,
    answers::{Answer, Json},
    inputs::{Body, Caller, Ids, Query},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/me/vocabulary/words",
            get_with(list, about("listWords", "List the words that are scheduled, newest first"))
                .post_with(add, about("addWords", "Save up to 20 words, and hear what became of each"))
                .delete_with(delete_all, about("deleteAllWords", "Delete every word; needs the `account` scope")),
        )
        .api_route(
            "/me/vocabulary/words/{id}",
            patch_with(update, about("updateWord", "Change a word's translation or definition"))
                .delete_with(delete, about("deleteWord", "Delete a word")),
        )
        .api_route(
            "/me/vocabulary/review",
            get_with(due, about("listDueWords", "List the words that are due, longest due first"))
                .post_with(answer, about("answerWord", "Record an answer, and schedule the word again")),
        )
        .api_route(
            "/me/vocabulary/settings",
            get_with(get_settings, about("getVocabularySettings", "Get the daily cap and the rare-word filter"))
                .put_with(set_settings, about("setVocabularySettings", "Set the daily cap and the rare-word filter")),
        )
}

async fn list(Caller(core): Caller, Query(filters): Query<WordFilters>) -> Answer<pb::ListWordsResponse> {
    Ok(Json(core.vocabulary().list_words(pb::ListWordsRequest::from(filters)).await?.into_inner()))
}

async fn add(Caller(core): Caller, Body(words): Body<NewWords>) -> Answer<pb::AddWordsResponse> {
    Ok(Json(core.vocabulary().add_words(pb::AddWordsRequest::from(words)).await?.into_inner()))
}

async fn delete_all(Caller(core): Caller) -> Answer<pb::DeleteAllWordsResponse> {
    Ok(Json(core.vocabulary().delete_all_words(pb::DeleteAllWordsRequest {}).await?.into_inner()))
}

async fn update(Caller(core): Caller, Ids([id]): Ids<1>, Body(edits): Body<WordEdits>) -> Answer<UpdatedWord> {
    Ok(Json(core.vocabulary().update_word(edits.of(id)).await?.into_inner().into()))
}

async fn delete(Caller(core): Caller, Ids([id]): Ids<1>) -> Answer<DeletedWord> {
    Ok(Json(core.vocabulary().delete_word(pb::DeleteWordRequest { id }).await?.into_inner().into()))
}

async fn due(Caller(core): Caller, Query(DueQuery { limit }): Query<DueQuery>) -> Answer<pb::ListDueWordsResponse> {
    Ok(Json(core.vocabulary().list_due_words(pb::ListDueWordsRequest { limit }).await?.into_inner()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct WordAnswer {
    #[schemars(extend("format" = "uuid"))]
    word_id: String,
    is_correct: bool,
}

async fn answer(Caller(core): Caller, Body(given): Body<WordAnswer>) -> Answer<pb::AnswerWordResponse> {
    let request = pb::AnswerWordRequest { word_id: given.word_id, is_correct: given.is_correct };
    Ok(Json(core.vocabulary().answer_word(request).await?.into_inner()))
}

async fn get_settings(Caller(core): Caller) -> Answer<pb::VocabularySettings> {
    let found = core.vocabulary().get_vocabulary_settings(pb::GetVocabularySettingsRequest {}).await?;
    Ok(Json(found.into_inner().settings.unwrap_or_default()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct NewVocabularySettings {
    /// How many words become active in a UTC day. Without it, any number.
    #[schemars(range(min = 5, max = 100))]
    daily_new_cap: Option<i64>,
    /// Keeps rare words for reference only, in the languages that the server has a list for.
    frequency_filter_enabled: bool,
}

async fn set_settings(Caller(core): Caller, Body(new): Body<NewVocabularySettings>) -> Answer<pb::VocabularySettings> {
    let NewVocabularySettings { daily_new_cap, frequency_filter_enabled } = new;
    let settings = Some(pb::VocabularySettings { daily_new_cap, frequency_filter_enabled });
    let set = core.vocabulary().set_vocabulary_settings(pb::SetVocabularySettingsRequest { settings }).await?;
    Ok(Json(set.into_inner().settings.unwrap_or_default()))
}
