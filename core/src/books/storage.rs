//! Adding, changing and erasing a book, the same way for uploads and the catalog.

use std::collections::BTreeSet;

use teak_proto::{Reason, pb};

use super::{Book, BookFile, MAX_TITLE_CHARS, index};
use crate::{
    Library,
    accounts::Actor,
    cards::trash,
    error::{Result, refuse},
    files::{Purpose, claims, cleanup, upload},
    ids,
    jobs::Kind,
    records,
    store::sql,
    text,
    write::Tx,
};

impl Tx<'_> {
    /// Stores a book with what follows from it: its files, its job and the words of its title.
    pub async fn put_book(&mut self, before: Option<&Book>, book: &Book) -> Result<()> {
        fn files(book: &Book) -> BTreeSet<&str> {
            book.incoming.iter().chain([&book.file]).map(|file| file.key.as_str()).collect()
        }
        self.put(before, book).await?;
        claims::update(self, book.key, before.map(files).unwrap_or_default(), files(book)).await?;
        if book.incoming.is_some() && before.is_none_or(|before| before.incoming != book.incoming) {
            self.queue(Kind::Ingest, book.key).await?;
        }
        if before.is_none_or(|before| index::title_tokens(before) != index::title_tokens(book)) {
            index::put_title(self, book).await?;
        }
        Ok(())
    }

    /// Deletes a book for good, with every reader's progress, highlights and insights in it.
    pub async fn erase_book(&mut self, book: &Book) -> Result<()> {
        self.has_discarded |= cleanup::discard(self.db, sql!("holder = ?", book.key)).await? > 0;
        for kind in [Kind::Ingest, Kind::IndexBook] {
            self.cancel(kind, book.key).await?;
        }
        index::remove(self, book).await?;
        self.erase_history(book.key).await?;
        sql!("DELETE FROM books WHERE key = ?", book.key).execute(self.db).await.map(drop)
    }
}

/// A book file's name as it is stored, and its MIME type.
pub fn described(file_name: &str) -> Result<(&str, &'static str)> {
    let name = text::cut(file_name.rsplit(['/', '\\']).next().unwrap_or_default().trim(), 255);
    let extension = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or_default().1;
    match extension.to_lowercase().as_str() {
        "epub" => Ok((name, "application/epub+zip")),
        "pdf" => Ok((name, "application/pdf")),
        "md" | "markdown" => Ok((name, "text/markdown")),
        "txt" => Ok((name, "text/plain")),
        _ => Err(refuse(
            Reason::UnsupportedType,
            "fileName: a book's name must end in .epub, .pdf, .md, .markdown or .txt",
        )),
    }
}

pub async fn reserve(library: &Library, actor: &Actor, file_name: &str, size: u64) -> Result<pb::Upload> {
    let (name, mime_type) = described(file_name)?;
    library
        .write(actor, async |tx| upload::reserve_any(tx, Purpose::Book, name, mime_type, size, upload::MAX_BYTES).await)
        .await
}

/// An upload that no book has yet.
pub async fn free_file(tx: &mut Tx<'_>, key: &str) -> Result<BookFile> {
    let file = claims::check_free(tx, "fileKey", key, Purpose::Book).await?;
    Ok(BookFile { key: file.key, name: file.name, hash: file.etag.unwrap_or_default() })
}

pub async fn add(tx: &mut Tx<'_>, file: BookFile, title: Option<&str>, tags: Vec<String>) -> Result<Book> {
    let (id, title) = (ids::new_uuid(), title.and_then(|title| text::label(title, MAX_TITLE_CHARS)));
    // Until its title is known, a book takes no slug from another.
    let (key, slug, incoming) = (tx.new_key(), id.clone(), Some(file.clone()));
    let book = Book { key, id, slug, title, tags, file, incoming, created_at: tx.now, ..Book::default() };
    tx.put_book(None, &book).await.map(|()| book)
}

pub async fn reingest(tx: &mut Tx<'_>, before: Book, file_key: Option<&str>) -> Result<Book> {
    let file = match file_key {
        Some(key) => free_file(tx, key).await?,
        None => before.incoming.as_ref().unwrap_or(&before.file).clone(),
    };
    let book = Book { incoming: Some(file), error: None, ..before.clone() };
    tx.put_book(Some(&before), &book).await.map(|()| book)
}

pub async fn empty_expired_trash(library: &Library, now: i64) -> Result<()> {
    let expired = || sql!("trashed_at < ?", now - trash::KEPT_FOR);
    for book in library.store.read(async |db| records::load::<Book>(db, expired()).await).await? {
        let erase = async |tx: &mut Tx<'_>| match records::first(
            tx.db,
            book.owner(),
            sql!("key = ? AND ?", book.key, expired()),
        )
        .await?
        {
            Some(book) => tx.erase_book(&book).await,
            None => Ok(()),
        };
        library.write(&Actor::teak(book.owner()), erase).await?;
    }
    Ok(())
}
