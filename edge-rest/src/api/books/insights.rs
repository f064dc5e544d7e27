//! Conclusions that are written into a book.

use aide::axum::routing::{delete_with, get_with};
use teak_proto::{
    json::{BookRef, NewInsight, Saved},
    pb,
};

use crate::api::{
    Routes, about,
    answers::{Answer, Json, NoContent, Refused},
    inputs::{Body, Caller, Ids, Query},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/me/insights",
            get_with(list, about("listInsights", "List a book's insights and reviews, in reading order"))
                .put_with(save, about("saveInsight", "Write the one insight of a chapter or of the whole book")),
        )
        .api_route(
            "/me/insights/{id}",
            delete_with(delete, about("deleteInsight", "Delete an insight, or a review with its questions")),
        )
}

async fn list(Caller(core): Caller, Query(book): Query<BookRef>) -> Answer<pb::ListInsightsResponse> {
    Ok(Json(core.study().list_insights(pb::ListInsightsRequest { target: Some(book.into()) }).await?.into_inner()))
}

async fn save(Caller(core): Caller, Body(insight): Body<NewInsight>) -> Answer<Saved<pb::SaveInsightResponse>> {
    Ok(Json(Saved::new(core.study().save_insight(pb::SaveInsightRequest::from(insight)).await?.into_inner())))
}

async fn delete(Caller(core): Caller, Ids([id]): Ids<1>) -> Result<NoContent, Refused> {
    core.study().delete_insight(pb::DeleteInsightRequest { id }).await?;
    Ok(NoContent)
}
