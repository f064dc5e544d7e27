//! Conclusions that are written back into a book.

use teak_proto::{
    Core,
    json::{BookRef, NewInsight, Saved},
    pb,
};

use super::{
    Effect::{Reads, Resets},
    Outcome, Reply, Tool, tool,
};

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "save_insight",
            "Save an insight",
            Resets,
            save,
            "Keeps what you and the reader worked out about a chapter, or without `chapterSlug` about the whole book. \
             Each has one insight and a save replaces it, so read get_my_insights first and carry over what still \
             holds. A chapter that has a review is changed with save_chapter_review instead. Name the book by \
             `bookId` or by `editionId`.",
        ),
        tool(
            "get_my_insights",
            "Get a book's insights",
            Reads,
            list,
            "The conclusions and chapter reviews saved for a book, in reading order. Call it before discussing a \
             book, so as to go on from earlier conversations. Name the book by `bookId` or by `editionId`.",
        ),
    ]
}

async fn save(core: Core, insight: NewInsight) -> Outcome {
    let saved = core.study().save_insight(pb::SaveInsightRequest::from(insight)).await?.into_inner();
    Reply::data_only(&Saved::new(saved))
}

async fn list(core: Core, book: BookRef) -> Outcome {
    Reply::data_only(core.study().list_insights(pb::ListInsightsRequest { target: Some(book.into()) }).await?.get_ref())
}
