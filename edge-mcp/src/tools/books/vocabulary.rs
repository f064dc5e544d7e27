//! The reader's saved words.

use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{
    Core,
    json::{DeletedWord, NewWords, UpdatedWord, WordEdits, WordFilters},
    pb,
};

use super::{
    Effect::{Reads, Resets, Sets},
    Outcome, Reply, Tool, tool,
};

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "list_my_vocabulary",
            "List saved words",
            Reads,
            list,
            "The words that the reader is learning, newest first, each with its `id`, its stage and when it is next \
             due. Words that are queued or kept only for reference are not listed.",
        ),
        tool(
            "add_vocabulary_words",
            "Save words",
            Sets,
            add,
            "Saves up to 20 words for spaced repetition. Call it only once the reader has asked or agreed. Each word \
             gets a line that says whether it was added, already saved, queued for a later day, or kept for \
             reference; tell the reader of any that were not added. A saved word is left as it is: change one with \
             update_vocabulary_word.",
        ),
        tool(
            "update_vocabulary_word",
            "Change a saved word",
            Resets,
            update,
            "Replaces a saved word's translation, its definition, or both. Its schedule stays as it is.",
        ),
        tool(
            "delete_vocabulary_word",
            "Delete a saved word",
            Resets,
            delete,
            "Removes one saved word, and the reader's progress with it. Do so only when they ask.",
        ),
    ]
}

async fn list(core: Core, filters: WordFilters) -> Outcome {
    Reply::data_only(core.vocabulary().list_words(pb::ListWordsRequest::from(filters)).await?.get_ref())
}

async fn add(core: Core, words: NewWords) -> Outcome {
    Reply::data_only(core.vocabulary().add_words(pb::AddWordsRequest::from(words)).await?.get_ref())
}

#[derive(Deserialize, JsonSchema)]
struct WordRef {
    /// The word's id, from list_my_vocabulary or add_vocabulary_words.
    #[schemars(extend("format" = "uuid"))]
    id: String,
}

#[derive(Deserialize, JsonSchema)]
struct Update {
    #[serde(flatten)]
    word: WordRef,
    #[serde(flatten)]
    edits: WordEdits,
}

async fn update(core: Core, Update { word, edits }: Update) -> Outcome {
    Reply::data_only(&UpdatedWord::from(core.vocabulary().update_word(edits.of(word.id)).await?.into_inner()))
}

async fn delete(core: Core, WordRef { id }: WordRef) -> Outcome {
    let deleted = core.vocabulary().delete_word(pb::DeleteWordRequest { id }).await?.into_inner();
    Reply::data_only(&DeletedWord::from(deleted))
}
