//! A person's own books.

use teak_proto::pb;

use super::{Book, MAX_TITLE_CHARS, any_upload, chapters, ingest, storage, upload};
use crate::{
    Library,
    accounts::Actor,
    error::Result,
    records,
    store::{Db, sql},
    tags, text,
};

pub async fn create_upload(
    library: &Library,
    actor: &Actor,
    request: pb::CreateBookUploadRequest,
) -> Result<pb::CreateBookUploadResponse> {
    library.limits.spend_creation(actor)?;
    let upload = storage::reserve(library, actor, &request.file_name, request.file_size).await?;
    Ok(pb::CreateBookUploadResponse { upload: Some(upload) })
}

pub fn tidy_tags(sent: &[String]) -> Result<Vec<String>> {
    // A search names tags with commas between them, so one with a comma could never be asked for.
    tags::tidy(sent.iter().flat_map(|tag| tag.split(',')).map(tags::fold))
}

pub async fn add(library: &Library, actor: &Actor, request: pb::AddBookRequest) -> Result<pb::AddBookResponse> {
    let tags = tidy_tags(&request.tags)?;
    let added = library.write(actor, async |tx| {
        let file = storage::free_file(tx, &request.file_key).await?;
        storage::add(tx, file, request.title.as_deref(), tags).await
    });
    Ok(pb::AddBookResponse { book: Some(added.await?.shown(library)) })
}

/// Those outside Trash, newest first.
pub async fn all(db: &mut Db, owner: i64) -> Result<Vec<Book>> {
    records::all(db, owner, sql!("trashed_at IS NULL ORDER BY key DESC")).await
}

impl Book {
    pub fn has_tags<'a>(&self, wanted: impl IntoIterator<Item = &'a str>) -> bool {
        wanted.into_iter().filter_map(text::non_blank).all(|tag| tags::has(&self.tags, tag))
    }
}

pub async fn list(library: &Library, actor: &Actor, request: pb::ListBooksRequest) -> Result<pb::ListBooksResponse> {
    let books = library.store.read(async |db| match request.trashed {
        true => records::all(db, actor.owner, sql!("trashed_at IS NOT NULL ORDER BY key DESC")).await,
        false => all(db, actor.owner).await,
    });
    let books = books.await?.into_iter().filter(|book| book.has_tags(request.tags.iter().map(String::as_str)));
    Ok(pb::ListBooksResponse { items: books.map(|book| book.shown(library)).collect() })
}

pub async fn get(library: &Library, actor: &Actor, request: pb::GetBookRequest) -> Result<pb::GetBookResponse> {
    let found = library.store.snapshot(async |db| {
        let book = upload(db, actor.owner, &request.book_id).await?;
        Ok(pb::GetBookResponse { chapters: chapters::listed(db, &book).await?, book: Some(book.shown(library)) })
    });
    found.await
}

pub async fn chapter(
    library: &Library,
    actor: &Actor,
    request: pb::GetChapterRequest,
) -> Result<pb::GetChapterResponse> {
    let opened = library.store.snapshot(async |db| {
        let book = upload(db, actor.owner, &request.book_id).await?;
        let chapters::Opened { chapter_id, part, markup } =
            chapters::open(library, db, &book, &request.chapter_slug, request.part, request.with_markup).await?;
        Ok(pb::GetChapterResponse { book_id: book.id, chapter_id, chapter: Some(part), markup })
    });
    opened.await
}

pub async fn update(
    library: &Library,
    actor: &Actor,
    request: pb::UpdateBookRequest,
) -> Result<pb::UpdateBookResponse> {
    let tags = request.tags.map(|tags| tidy_tags(&tags.values)).transpose()?;
    let updated = library.write(actor, async |tx| {
        let before = upload(tx.db, actor.owner, &request.book_id).await?;
        let mut book = before.clone();
        book.title = request.title.map_or(book.title, |title| text::label(&title, MAX_TITLE_CHARS));
        book.authors = request.authors.map_or(book.authors, |authors| ingest::names(&authors.values));
        book.tags = tags.unwrap_or(book.tags);
        tx.put_book(Some(&before), &book).await.map(|()| book)
    });
    Ok(pb::UpdateBookResponse { book: Some(updated.await?.shown(library)) })
}

pub async fn reingest(
    library: &Library,
    actor: &Actor,
    request: pb::ReingestBookRequest,
) -> Result<pb::ReingestBookResponse> {
    if request.file_key.is_some() {
        actor.require_person("replace a book's file")?;
    }
    library.limits.spend_creation(actor)?;
    let queued = library.write(actor, async |tx| {
        let book = upload(tx.db, actor.owner, &request.book_id).await?;
        storage::reingest(tx, book, request.file_key.as_deref()).await
    });
    Ok(pb::ReingestBookResponse { book: Some(queued.await?.shown(library)) })
}

pub async fn delete(
    library: &Library,
    actor: &Actor,
    request: pb::DeleteBookRequest,
) -> Result<pb::DeleteBookResponse> {
    let deleted = library.write(actor, async |tx| {
        if request.permanent {
            actor.require_person("delete for good")?;
            let book = any_upload(tx.db, actor.owner, &request.book_id).await?;
            return tx.erase_book(&book).await;
        }
        let before = upload(tx.db, actor.owner, &request.book_id).await?;
        tx.put_book(Some(&before), &Book { trashed_at: Some(tx.now), ..before.clone() }).await
    });
    deleted.await.map(|()| pb::DeleteBookResponse {})
}

pub async fn restore(
    library: &Library,
    actor: &Actor,
    request: pb::RestoreBookRequest,
) -> Result<pb::RestoreBookResponse> {
    let restored = library.write(actor, async |tx| {
        let before = any_upload(tx.db, actor.owner, &request.book_id).await?;
        let book = Book { trashed_at: None, ..before.clone() };
        tx.put_book(Some(&before), &book).await.map(|()| book)
    });
    Ok(pb::RestoreBookResponse { book: Some(restored.await?.shown(library)) })
}
