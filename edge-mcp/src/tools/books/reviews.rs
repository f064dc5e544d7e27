//! Reviewing a chapter.

use teak_proto::{
    Core,
    json::{NewReview, ReviewQuery, saved_review},
    pb,
};

use super::{
    Effect::{Reads, Resets},
    Outcome, Reply, Tool, tool,
};

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "get_chapter_review",
            "Start a chapter review",
            Reads,
            start,
            "Call it when the reader wants to review a chapter. It gives the `method` to follow, the chapter's text, \
             their highlights and words, the threads that earlier reviews left open, and any review already saved. \
             Fetch every `part` before you begin. A chapter that they have not reached is refused. Name the book by \
             `bookId` or by `editionId`.",
        ),
        tool(
            "save_chapter_review",
            "Save a chapter review",
            Resets,
            save,
            "Saves a review made by the method of get_chapter_review, once the reader has seen it. It replaces the \
             chapter's insight or earlier review, and each block's question joins their spaced repetition. A refusal \
             saves nothing and lists every problem, so mend them all before you try again. Name the book by `bookId` \
             or by `editionId`.",
        ),
    ]
}

async fn start(core: Core, query: ReviewQuery) -> Outcome {
    Reply::data_only(core.reviews().get_chapter_review(pb::GetChapterReviewRequest::from(query)).await?.get_ref())
}

async fn save(core: Core, review: NewReview) -> Outcome {
    let verdict = core.reviews().save_chapter_review(pb::SaveChapterReviewRequest::from(review)).await?.into_inner();
    Reply::data_only(&saved_review(verdict)?)
}
