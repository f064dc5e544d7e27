//! Chapter reviews, and the questions that they leave.

use aide::axum::routing::{get_with, post_with};
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{
    json::{self, NewReview, ReviewQuery, Saved},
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
            "/me/chapter-reviews",
            get_with(get, about("getChapterReview", "Get all that is needed to review a chapter that was reached"))
                .put_with(save, about("saveChapterReview", "Save a chapter's review, or hear all of its problems")),
        )
        .api_route(
            "/me/review-questions/due",
            get_with(due, about("listDueQuestions", "List the review questions that are due, longest due first")),
        )
        .api_route(
            "/me/review-questions/{id}/answer",
            post_with(answer, about("answerQuestion", "Record an answer, and schedule the question again")),
        )
}

async fn get(Caller(core): Caller, Query(chapter): Query<ReviewQuery>) -> Answer<pb::GetChapterReviewResponse> {
    Ok(Json(core.reviews().get_chapter_review(pb::GetChapterReviewRequest::from(chapter)).await?.into_inner()))
}

async fn save(Caller(core): Caller, Body(review): Body<NewReview>) -> Answer<Saved<pb::SavedReview>> {
    let outcome = core.reviews().save_chapter_review(pb::SaveChapterReviewRequest::from(review)).await?;
    Ok(Json(json::saved_review(outcome.into_inner())?))
}

async fn due(Caller(core): Caller, Query(DueQuery { limit }): Query<DueQuery>) -> Answer<pb::ListDueQuestionsResponse> {
    Ok(Json(core.reviews().list_due_questions(pb::ListDueQuestionsRequest { limit }).await?.into_inner()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct QuestionAnswer {
    /// Only `knew` counts as right.
    self_assessment: pb::SelfAssessment,
}

async fn answer(
    Caller(core): Caller,
    Ids([id]): Ids<1>,
    Body(given): Body<QuestionAnswer>,
) -> Answer<pb::AnswerQuestionResponse> {
    let request = pb::AnswerQuestionRequest { id, self_assessment: given.self_assessment.into() };
    Ok(Json(core.reviews().answer_question(request).await?.into_inner()))
}
