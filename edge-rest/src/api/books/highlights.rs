//! A reader's own marks in a book.

use aide::axum::routing::{get_with, patch_with};
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{json::BookRef, pb};

use crate::api::{
    Routes, about,
    answers::{Answer, Json, NoContent, Refused},
    inputs::{Body, Caller, Ids, Query},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/me/highlights",
            get_with(list, about("listBookHighlights", "List a book's highlights, newest first"))
                .post_with(create, about("createBookHighlight", "Highlight a passage of a chapter or of a PDF's page")),
        )
        .api_route(
            "/me/highlights/{id}",
            patch_with(update, about("updateBookHighlight", "Change the colour or note of a book's highlight"))
                .delete_with(delete, about("deleteBookHighlight", "Delete a book's highlight and its note")),
        )
}

async fn list(Caller(core): Caller, Query(book): Query<BookRef>) -> Answer<pb::ListBookHighlightsResponse> {
    let request = pb::ListBookHighlightsRequest { target: Some(book.into()) };
    Ok(Json(core.study().list_book_highlights(request).await?.into_inner()))
}

/// A passage to mark: in a chapter, by its words, or on a PDF's page, by its rectangles.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct NewBookHighlight {
    /// An uploaded book. Give exactly one of this and `editionId`.
    #[schemars(extend("format" = "uuid"))]
    book_id: Option<String>,
    /// A catalog book.
    #[schemars(extend("format" = "uuid"))]
    edition_id: Option<String>,
    /// Not with `page`.
    #[schemars(extend("format" = "uuid"))]
    chapter_id: Option<String>,
    /// White space and the style of quotation marks and dashes need not match. Case must.
    #[schemars(length(min = 1, max = 5000))]
    selected_text: String,
    /// Yellow by default.
    color: Option<pb::HighlightColor>,
    #[schemars(length(max = 2000))]
    note_text: Option<String>,
    /// The text just before it, to choose among several matches.
    prefix: Option<String>,
    /// The text just after it.
    suffix: Option<String>,
    #[schemars(range(min = 1))]
    page: Option<u32>,
    /// Where it lies on that page.
    #[schemars(length(max = 200))]
    rects: Option<Vec<Rect>>,
}

/// In fractions of the page's width and height.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rect {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl From<NewBookHighlight> for pb::CreateBookHighlightRequest {
    fn from(new: NewBookHighlight) -> Self {
        let rects = new.rects.into_iter().flatten();
        Self {
            target: Some(pb::Target { book_id: new.book_id, edition_id: new.edition_id }),
            chapter_id: new.chapter_id.unwrap_or_default(),
            selected_text: new.selected_text,
            color: new.color.unwrap_or_default().into(),
            note_text: new.note_text.unwrap_or_default(),
            is_from_tool: false,
            prefix: new.prefix.unwrap_or_default(),
            suffix: new.suffix.unwrap_or_default(),
            page: new.page,
            rects: rects.map(|Rect { x, y, width, height }| pb::PageRect { x, y, width, height }).collect(),
        }
    }
}

async fn create(Caller(core): Caller, Body(new): Body<NewBookHighlight>) -> Answer<pb::BookHighlight> {
    let made = core.study().create_book_highlight(pb::CreateBookHighlightRequest::from(new)).await?;
    Ok(Json(made.into_inner().highlight.unwrap_or_default()))
}

/// What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct BookHighlightEdits {
    color: Option<pb::HighlightColor>,
    /// Blank or `null` clears it.
    #[serde(default, deserialize_with = "teak_proto::json::clearable")]
    #[schemars(with = "Option<String>", length(max = 2000))]
    note_text: Option<Option<String>>,
}

async fn update(
    Caller(core): Caller,
    Ids([id]): Ids<1>,
    Body(edits): Body<BookHighlightEdits>,
) -> Answer<pb::BookHighlight> {
    let (color, note_text) = (edits.color.unwrap_or_default().into(), edits.note_text.map(Option::unwrap_or_default));
    let updated = core.study().update_book_highlight(pb::UpdateBookHighlightRequest { id, color, note_text }).await?;
    Ok(Json(updated.into_inner().highlight.unwrap_or_default()))
}

async fn delete(Caller(core): Caller, Ids([id]): Ids<1>) -> Result<NoContent, Refused> {
    core.study().delete_book_highlight(pb::DeleteBookHighlightRequest { id }).await?;
    Ok(NoContent)
}
