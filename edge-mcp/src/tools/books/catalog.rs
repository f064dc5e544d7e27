//! Finding and reading the public catalog's books.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use teak_proto::{Core, json::CatalogSearch, pb};

use super::{Effect::Reads, Outcome, Reply, Tool, inputs::ChapterRef, tool};
use crate::tools::inputs::Nothing;

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "search_books",
            "Search the catalog",
            Reads,
            search,
            "Finds chapters of the public catalog's books by their words, and books by title or author. Pass a hit's \
             `editionSlug` to get_book as `slug`. For the reader's own uploads, use search_my_library. Hits may lie \
             past where the reader is.",
        ),
        tool(
            "get_book",
            "Get a catalog book",
            Reads,
            book,
            "A catalog book's details and its chapters in order, without their text. It gives the `editionId` that \
             the highlight, insight and review tools take, and each chapter's `slug` and `chapterId`.",
        ),
        tool(
            "get_chapter",
            "Read a catalog chapter",
            Reads,
            chapter,
            "The plain text of a catalog book's chapter, up to 40,000 characters at a time. While `truncated` is \
             true, ask for the next `part`. It serves any chapter, so check get_book_progress before you reveal one.",
        ),
    ]
}

async fn search(core: Core, search: CatalogSearch) -> Outcome {
    Reply::data_only(core.catalog().search_catalog(pb::SearchCatalogRequest::from(search)).await?.get_ref())
}

#[derive(Deserialize, JsonSchema)]
struct OfSlug<T> {
    /// The catalog book's slug, which search_books gives as `editionSlug`.
    #[schemars(length(min = 1, max = 300))]
    slug: String,
    #[serde(flatten)]
    rest: T,
}

async fn book(core: Core, OfSlug { slug, .. }: OfSlug<Nothing>) -> Outcome {
    let found = core.catalog().get_edition(pb::GetEditionRequest { slug }).await?.into_inner();
    let book = found.book.unwrap_or_default();
    Reply::data_only(&json!({
        "editionId": book.edition_id,
        "title": book.title,
        "slug": book.slug,
        "language": book.language,
        "description": book.description,
        "authors": book.authors,
        "genres": book.genres,
        "chapters": found.chapters,
    }))
}

async fn chapter(core: Core, OfSlug { slug, rest: ChapterRef { chapter_slug, part } }: OfSlug<ChapterRef>) -> Outcome {
    let request = pb::GetEditionChapterRequest { slug, chapter_slug, part, with_markup: false };
    Reply::data_only(&core.catalog().get_edition_chapter(request).await?.into_inner().chapter)
}
