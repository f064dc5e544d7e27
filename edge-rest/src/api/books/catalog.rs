//! The public catalog, which needs no credential.

use aide::axum::routing::get_with;
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{
    json::{CatalogSearch, ChapterText},
    pb,
};

use super::shapes::{BookWithChapters, ChapterQuery};
use crate::api::{
    Routes, about,
    answers::{Answer, Json},
    inputs::{Anyone, PublicQuery, Slugs},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/catalog/books", get_with(list, about("listEditions", "List the catalog; needs no credential")))
        .api_route(
            "/catalog/books/{slug}",
            get_with(get, about("getEdition", "Get a catalog book and its chapters; needs no credential")),
        )
        .api_route(
            "/catalog/books/{slug}/chapters/{chapterSlug}",
            get_with(chapter, about("getEditionChapter", "Read a chapter of a catalog book; needs no credential")),
        )
        .api_route(
            "/catalog/search",
            get_with(search, about("searchCatalog", "Find the catalog's chapters by their words; needs no credential")),
        )
}

#[derive(Deserialize, JsonSchema)]
struct Page {
    /// The most books on a page. 50 by default.
    #[schemars(range(min = 1, max = 100))]
    limit: Option<i64>,
    /// How many books to skip.
    #[schemars(range(min = 0))]
    offset: Option<i64>,
}

async fn list(Anyone(core): Anyone, PublicQuery(page): PublicQuery<Page>) -> Answer<pb::ListEditionsResponse> {
    let request = pb::ListEditionsRequest { limit: page.limit, offset: page.offset };
    Ok(Json(core.catalog().list_editions(request).await?.into_inner()))
}

async fn get(Anyone(core): Anyone, Slugs([slug]): Slugs<1>) -> Answer<BookWithChapters> {
    let found = core.catalog().get_edition(pb::GetEditionRequest { slug }).await?.into_inner();
    Ok(Json(BookWithChapters { book: found.book.unwrap_or_default(), chapters: found.chapters }))
}

async fn chapter(
    Anyone(core): Anyone,
    Slugs([slug, chapter_slug]): Slugs<2>,
    PublicQuery(ChapterQuery { part, markup }): PublicQuery<ChapterQuery>,
) -> Answer<ChapterText> {
    let request = pb::GetEditionChapterRequest { slug, chapter_slug, part, with_markup: markup == Some(true) };
    Ok(Json(core.catalog().get_edition_chapter(request).await?.into_inner().into()))
}

async fn search(
    Anyone(core): Anyone,
    PublicQuery(search): PublicQuery<CatalogSearch>,
) -> Answer<pb::SearchCatalogResponse> {
    Ok(Json(core.catalog().search_catalog(pb::SearchCatalogRequest::from(search)).await?.into_inner()))
}
