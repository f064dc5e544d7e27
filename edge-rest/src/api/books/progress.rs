//! The shelf, and the reader's place in a book.

use aide::axum::routing::{get_with, post_with};
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{
    json::{BookProgress, BookRef, FinishedChapter, Resumption, Saved},
    pb,
};

use crate::api::{
    Routes, about,
    answers::{Answer, Json},
    inputs::{Body, Caller, Query},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/me/reading",
            get_with(shelf, about("getShelf", "See what is being read, what was finished lately, and every upload")),
        )
        .api_route(
            "/me/progress",
            get_with(get, about("getProgress", "Get the reader's place in a book"))
                .put_with(save, about("savePosition", "Record where a reading app is in a book")),
        )
        .api_route(
            "/me/progress/finished",
            post_with(finish, about("finishChapter", "Record a finished chapter, and resume at the next")),
        )
}

async fn shelf(Caller(core): Caller) -> Answer<pb::GetShelfResponse> {
    Ok(Json(core.study().get_shelf(pb::GetShelfRequest {}).await?.into_inner()))
}

async fn get(Caller(core): Caller, Query(book): Query<BookRef>) -> Answer<BookProgress> {
    let found = core.study().get_progress(pb::GetProgressRequest { target: Some(book.into()) }).await?;
    Ok(Json(found.into_inner().into()))
}

/// A chapter with an offset, or a page of a PDF.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Position {
    /// An uploaded book. Give exactly one of this and `editionId`.
    #[schemars(extend("format" = "uuid"))]
    book_id: Option<String>,
    /// A catalog book.
    #[schemars(extend("format" = "uuid"))]
    edition_id: Option<String>,
    chapter_slug: Option<String>,
    /// Characters into the chapter's plain text. 0 by default.
    offset: Option<u64>,
    /// The page of a PDF.
    #[schemars(range(min = 1))]
    page: Option<u32>,
}

async fn save(Caller(core): Caller, Body(position): Body<Position>) -> Answer<pb::Progress> {
    let Position { book_id, edition_id, chapter_slug, offset, page } = position;
    let target = Some(pb::Target { book_id, edition_id });
    let request = pb::SavePositionRequest { target, chapter_slug, offset: offset.unwrap_or(0), page };
    Ok(Json(core.study().save_position(request).await?.into_inner().progress.unwrap_or_default()))
}

async fn finish(Caller(core): Caller, Body(chapter): Body<FinishedChapter>) -> Answer<Saved<Resumption>> {
    Ok(Json(core.study().finish_chapter(pb::FinishChapterRequest::from(chapter)).await?.into_inner().into()))
}
