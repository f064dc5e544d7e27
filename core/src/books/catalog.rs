//! The public catalog.

use teak_proto::{Reason, pb};

use super::{
    Book, CATALOG,
    arguments::{self, missing},
    chapters, edition_by_slug, storage,
};
use crate::{
    Library,
    accounts::{Actor, Visitor},
    error::{Result, refuse},
    files::cleanup,
    records,
    store::{Db, sql},
};

pub async fn list(
    library: &Library,
    visitor: &Visitor,
    request: pb::ListEditionsRequest,
) -> Result<pb::ListEditionsResponse> {
    library.limits.spend_visit(visitor)?;
    let limit = arguments::number("limit", request.limit, 1..=100)?.unwrap_or(50);
    let offset = arguments::number("offset", request.offset, 0..=i64::MAX)?.unwrap_or(0);
    let listed = library.store.snapshot(async |db| {
        let page = sql!("read_at IS NOT NULL ORDER BY slug LIMIT ? OFFSET ?", limit, offset);
        let items = records::all::<Book>(db, CATALOG, page).await?.iter().map(|book| book.shown(library)).collect();
        Ok(pb::ListEditionsResponse {
            total: records::count::<Book>(db, CATALOG, sql!("read_at IS NOT NULL")).await?,
            items,
        })
    });
    listed.await
}

pub async fn get(
    library: &Library,
    visitor: &Visitor,
    request: pb::GetEditionRequest,
) -> Result<pb::GetEditionResponse> {
    library.limits.spend_visit(visitor)?;
    let found = library.store.snapshot(async |db| {
        let book = edition_by_slug(db, &request.slug).await?;
        Ok(pb::GetEditionResponse { chapters: chapters::listed(db, &book).await?, book: Some(book.shown(library)) })
    });
    found.await
}

pub async fn chapter(
    library: &Library,
    visitor: &Visitor,
    request: pb::GetEditionChapterRequest,
) -> Result<pb::GetEditionChapterResponse> {
    library.limits.spend_visit(visitor)?;
    let opened = library.store.snapshot(async |db| {
        let book = edition_by_slug(db, &request.slug).await?;
        let chapters::Opened { chapter_id, part, markup } =
            chapters::open(library, db, &book, &request.chapter_slug, request.part, request.with_markup).await?;
        Ok(pb::GetEditionChapterResponse { edition_id: book.id, chapter_id, chapter: Some(part), markup })
    });
    opened.await
}

fn librarian() -> Actor {
    Actor::teak(CATALOG)
}

/// Ready or not.
async fn entry(db: &mut Db, id_or_slug: &str) -> Result<Book> {
    let found =
        records::first(db, CATALOG, sql!("(id = ? OR slug = ?)", id_or_slug.to_lowercase(), id_or_slug)).await?;
    found.ok_or_else(|| missing("edition: the catalog has no book with this id or slug"))
}

pub async fn create_upload(
    library: &Library,
    _: &Actor,
    request: pb::CreateEditionUploadRequest,
) -> Result<pb::CreateEditionUploadResponse> {
    let upload = storage::reserve(library, &librarian(), &request.file_name, request.file_size).await?;
    Ok(pb::CreateEditionUploadResponse { upload: Some(upload) })
}

pub async fn add(library: &Library, _: &Actor, request: pb::AddEditionRequest) -> Result<pb::AddEditionResponse> {
    let (book, was_present) = library
        .write(&librarian(), async |tx| {
            let file = storage::free_file(tx, &request.file_key).await?;
            if request.unless_present
                && let Some(present) = records::first(tx.db, CATALOG, sql!("file_hash = ?", &file.hash)).await?
            {
                tx.has_discarded = cleanup::discard(tx.db, sql!("key = ?", file.key)).await? > 0;
                return Ok((present, true));
            }
            Ok((storage::add(tx, file, request.title.as_deref(), Vec::new()).await?, false))
        })
        .await?;
    Ok(pb::AddEditionResponse { book: Some(book.shown(library)), was_present })
}

pub async fn inspect(
    library: &Library,
    _: &Actor,
    request: pb::InspectCatalogRequest,
) -> Result<pb::InspectCatalogResponse> {
    let books = library.store.read(async |db| match &request.edition {
        Some(edition) => Ok(vec![entry(db, edition).await?]),
        None => records::all(db, CATALOG, sql!("TRUE ORDER BY slug")).await,
    });
    Ok(pb::InspectCatalogResponse { items: books.await?.iter().map(|book| book.shown(library)).collect() })
}

pub async fn reingest(
    library: &Library,
    _: &Actor,
    request: pb::ReingestEditionRequest,
) -> Result<pb::ReingestEditionResponse> {
    let book = library
        .write(&librarian(), async |tx| {
            let book = entry(tx.db, &request.edition).await?;
            storage::reingest(tx, book, request.file_key.as_deref()).await
        })
        .await?;
    Ok(pb::ReingestEditionResponse { book: Some(book.shown(library)) })
}

pub async fn delete(
    library: &Library,
    _: &Actor,
    request: pb::DeleteEditionRequest,
) -> Result<pb::DeleteEditionResponse> {
    library
        .write(&librarian(), async |tx| {
            let book = entry(tx.db, &request.edition).await?;
            let readers = sql!(
                "SELECT owner FROM book_highlights WHERE book = ? UNION SELECT owner FROM insights WHERE book = ?",
                book.key,
                book.key
            );
            match readers.integers(tx.db).await?.len() {
                readers if readers > 0 && !request.force => Err(refuse(
                    Reason::Conflict,
                    format!(
                        "this would delete the highlights and insights of its readers ({readers}); force it to go on"
                    ),
                )),
                _ => tx.erase_book(&book).await,
            }
        })
        .await?;
    Ok(pb::DeleteEditionResponse {})
}
