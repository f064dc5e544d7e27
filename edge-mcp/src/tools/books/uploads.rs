//! Finding and reading the books that the reader uploaded.

use serde_json::json;
use teak_proto::{
    Core,
    json::{ChapterText, LibrarySearch, UPLOAD_SOURCE},
    pb,
};

use super::{
    Effect::Reads,
    Outcome, Reply, Tool,
    inputs::{ChapterRef, OfUpload},
    tool,
};
use crate::tools::inputs::Nothing;

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "search_my_library",
            "Search uploaded books",
            Reads,
            search,
            "Finds the reader's uploaded books by their words, title or author: one hit for each book, with its \
             `bookId` and the chapter that matches best, which may lie past where the reader is. To see every upload \
             use get_my_reading, and for the public catalog search_books.",
        ),
        tool(
            "get_my_book",
            "Get an uploaded book",
            Reads,
            book,
            "An upload's details and its chapters in order, each with its `slug` and `chapterId` but not its text. \
             There are chapters only once `status` is Ready; `error` says why a file could not be read. If \
             `rendersAsOriginalPdf` is true, highlights that you save are listed but not drawn on the page.",
        ),
        tool(
            "get_my_chapter",
            "Read an uploaded chapter",
            Reads,
            chapter,
            "The plain text of an upload's chapter, up to 40,000 characters at a time, with the `chapterId` that \
             save_my_highlight takes. While `truncated` is true, ask for the next `part`. It serves any chapter, so \
             check get_book_progress before you reveal one.",
        ),
    ]
}

async fn search(core: Core, search: LibrarySearch) -> Outcome {
    Reply::data_only(core.books().search_books(pb::SearchBooksRequest::from(search)).await?.get_ref())
}

async fn book(core: Core, OfUpload { book_id, .. }: OfUpload<Nothing>) -> Outcome {
    let found = core.books().get_book(pb::GetBookRequest { book_id }).await?.into_inner();
    let book = found.book.unwrap_or_default();
    let mut shown = json!({
        "source": UPLOAD_SOURCE,
        "bookId": book.book_id,
        "title": book.title,
        "slug": book.slug,
        "language": book.language,
        "author": book.author,
        "description": book.description,
        "genre": book.genres.first(),
        "publishedYear": book.published_year,
        "totalWordCount": book.total_word_count,
        "status": book.status(),
        "rendersAsOriginalPdf": book.renders_as_original_pdf,
        "chapters": found.chapters,
    });
    for (key, trouble) in [("error", book.error), ("warning", book.warning)] {
        if let Some(trouble) = trouble {
            shown[key] = trouble.into();
        }
    }
    Reply::data_only(&shown)
}

async fn chapter(core: Core, OfUpload { book_id, rest }: OfUpload<ChapterRef>) -> Outcome {
    let ChapterRef { chapter_slug, part } = rest;
    let request = pb::GetChapterRequest { book_id, chapter_slug, part, with_markup: false };
    Reply::data_only(&ChapterText::from(core.books().get_chapter(request).await?.into_inner()))
}
