//! Finding, reading and changing the books that a reader uploaded.

use aide::axum::routing::{get_with, post_with};
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{
    json::{ChapterText, LibrarySearch},
    pb,
};

use super::shapes::{self, BookWithChapters, ChapterQuery};
use crate::api::{
    Routes, about,
    answers::{Answer, Json, NoContent, Refused},
    inputs::{Body, Caller, Ids, Query, Slugs},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/me/books", get_with(list, about("listBooks", "List uploaded books, newest first")))
        .api_route("/me/books/search", get_with(search, about("searchBooks", "Find uploaded books by their words")))
        .api_route(
            "/me/books/{bookId}",
            get_with(get, about("getBook", "Get an uploaded book and its chapters"))
                .patch_with(update, about("updateBook", "Change a book's title, authors or tags"))
                .delete_with(delete, about("deleteBook", "Move a book to Trash, or delete it for good")),
        )
        .api_route(
            "/me/books/{bookId}/restore",
            post_with(restore, about("restoreBook", "Bring a book back from Trash")),
        )
        .api_route(
            "/me/books/{bookId}/chapters/{chapterSlug}",
            get_with(chapter, about("getChapter", "Read a chapter of an uploaded book")),
        )
}

#[derive(Deserialize, JsonSchema)]
struct Filters {
    /// With commas between them. A book must have all.
    tags: Option<String>,
    /// True lists Trash instead.
    trashed: Option<bool>,
}

async fn list(Caller(core): Caller, Query(filters): Query<Filters>) -> Answer<pb::ListBooksResponse> {
    let request = pb::ListBooksRequest { tags: shapes::tags(filters.tags), trashed: filters.trashed == Some(true) };
    Ok(Json(core.books().list_books(request).await?.into_inner()))
}

async fn search(Caller(core): Caller, Query(search): Query<LibrarySearch>) -> Answer<pb::SearchBooksResponse> {
    Ok(Json(core.books().search_books(pb::SearchBooksRequest::from(search)).await?.into_inner()))
}

async fn get(Caller(core): Caller, Ids([book_id]): Ids<1>) -> Answer<BookWithChapters> {
    let found = core.books().get_book(pb::GetBookRequest { book_id }).await?.into_inner();
    Ok(Json(BookWithChapters { book: found.book.unwrap_or_default(), chapters: found.chapters }))
}

/// What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BookEdits {
    /// Blank goes back to the book's own.
    title: Option<String>,
    /// An empty list goes back to the book's own.
    authors: Option<Vec<String>>,
    /// Replaces all tags.
    tags: Option<Vec<String>>,
}

async fn update(Caller(core): Caller, Ids([book_id]): Ids<1>, Body(edits): Body<BookEdits>) -> Answer<pb::Book> {
    let (authors, tags) = (edits.authors.map(Into::into), edits.tags.map(Into::into));
    let updated =
        core.books().update_book(pb::UpdateBookRequest { book_id, title: edits.title, authors, tags }).await?;
    Ok(Json(updated.into_inner().book.unwrap_or_default()))
}

#[derive(Deserialize, JsonSchema)]
struct Deletion {
    /// True deletes the book for good, in or out of Trash, with its progress, highlights and insights.
    permanent: Option<bool>,
}

async fn delete(
    Caller(core): Caller,
    Ids([book_id]): Ids<1>,
    Query(how): Query<Deletion>,
) -> Result<NoContent, Refused> {
    core.books().delete_book(pb::DeleteBookRequest { book_id, permanent: how.permanent == Some(true) }).await?;
    Ok(NoContent)
}

async fn restore(Caller(core): Caller, Ids([book_id]): Ids<1>) -> Answer<pb::Book> {
    let restored = core.books().restore_book(pb::RestoreBookRequest { book_id }).await?;
    Ok(Json(restored.into_inner().book.unwrap_or_default()))
}

async fn chapter(
    Caller(core): Caller,
    Slugs([book_id, chapter_slug]): Slugs<2>,
    Query(ChapterQuery { part, markup }): Query<ChapterQuery>,
) -> Answer<ChapterText> {
    let request = pb::GetChapterRequest { book_id, chapter_slug, part, with_markup: markup == Some(true) };
    Ok(Json(core.books().get_chapter(request).await?.into_inner().into()))
}
