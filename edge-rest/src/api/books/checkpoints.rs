//! Shared chapters and checkpoints. Core answers 404 unless `TEAK_V2_API` is on.

use aide::axum::routing::{get_with, post_with};
use teak_proto::{
    json::{CheckpointQuery, NewCheckpoint, NewShare, Saved},
    pb,
};

use crate::api::{
    Routes, about,
    answers::{Answer, Json},
    inputs::{Body, Caller, Ids, Query},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/me/books/{bookId}/shares",
            post_with(share, about("shareChapter", "Keep a private copy of a chapter's text; needs `TEAK_V2_API`")),
        )
        .api_route(
            "/me/books/{bookId}/checkpoints",
            get_with(list, about("listCheckpoints", "List a book's checkpoints, oldest first; needs `TEAK_V2_API`"))
                .post_with(save, about("saveCheckpoint", "Record where a conversation stands; needs `TEAK_V2_API`")),
        )
}

async fn share(
    Caller(core): Caller,
    Ids([book_id]): Ids<1>,
    Body(share): Body<NewShare>,
) -> Answer<Saved<pb::ShareChapterResponse>> {
    Ok(Json(Saved::new(core.checkpoints().share_chapter(share.of(book_id)).await?.into_inner())))
}

async fn list(
    Caller(core): Caller,
    Ids([book_id]): Ids<1>,
    Query(page): Query<CheckpointQuery>,
) -> Answer<pb::ListCheckpointsResponse> {
    Ok(Json(core.checkpoints().list_checkpoints(page.of(book_id)).await?.into_inner()))
}

async fn save(
    Caller(core): Caller,
    Ids([book_id]): Ids<1>,
    Body(checkpoint): Body<NewCheckpoint>,
) -> Answer<Saved<pb::SaveCheckpointResponse>> {
    Ok(Json(Saved::new(core.checkpoints().save_checkpoint(checkpoint.of(book_id)).await?.into_inner())))
}
