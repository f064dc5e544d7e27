//! Where the reader is.

use teak_proto::{
    Core,
    json::{BookProgress, BookRef, FinishedChapter, Resumption, Saved},
    pb,
};

use super::{
    Effect::{Reads, Resets},
    Outcome, Reply, Tool, only, tool,
};
use crate::tools::inputs::Nothing;

const SHOWN: [&str; 8] =
    ["source", "bookId", "editionId", "opened", "chapterSlug", "progressPercent", "lastReadAt", "finishedAt"];

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "get_my_reading",
            "Get the reader's shelf",
            Reads,
            shelf,
            "Start here when you have no id. It lists the books under way with the chapter that the reader is in, \
             those finished in the past month, and every upload, with the ids and slugs that the other book tools \
             take. `progressPercent` is a fraction from 0 to 1.",
        ),
        tool(
            "get_book_progress",
            "Get progress in a book",
            Reads,
            get,
            "The chapter that the reader is in, so that you spoil nothing after it. `opened` is false if they have \
             not begun, and `progressPercent` is a fraction from 0 to 1. Name the book by `bookId` or by `editionId`.",
        ),
        tool(
            "set_book_progress",
            "Mark a chapter finished",
            Resets,
            finish,
            "Records that the reader finished a chapter, wherever they read or heard it, and moves their place to the \
             start of the next. An earlier chapter moves it back. Call it only when they tell you that they finished. \
             Name an upload by `bookId`, or a catalog book by `slug`.",
        ),
    ]
}

async fn shelf(core: Core, _: Nothing) -> Outcome {
    Reply::data_only(core.study().get_shelf(pb::GetShelfRequest {}).await?.get_ref())
}

async fn get(core: Core, book: BookRef) -> Outcome {
    let place = core.study().get_progress(pb::GetProgressRequest { target: Some(book.into()) }).await?.into_inner();
    Reply::data_only(&only(&BookProgress::from(place), &SHOWN)?)
}

async fn finish(core: Core, chapter: FinishedChapter) -> Outcome {
    let place = core.study().finish_chapter(pb::FinishChapterRequest::from(chapter)).await?.into_inner();
    Reply::data_only(&Saved::<Resumption>::from(place))
}
