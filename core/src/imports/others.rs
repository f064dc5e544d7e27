//! Restores what one of our archives holds besides cards. What the account has already stays as it is.

use serde_json::Value;
use teak_extract::import::Packed;

use super::{Import, Outcome, draft::believable, names::Names, unpack::Unpacker};
use crate::{
    archive::{BookName, Other},
    books::{self, Book, BookFile, CATALOG, arguments::length, slugs, uploads},
    error::{Result, invalid},
    files::Purpose,
    folders, ids,
    records::{self, Record},
    store::{Sql, sql},
    study::{
        checkpoints::{Checkpoint, Origin, Share},
        highlights::{self, BookHighlight},
        insights::Insight,
        progress::Progress,
        questions::Question,
    },
    vocabulary::{Word, add::MAX_WORDS, queue::Settings},
    write::Tx,
};

/// Reads a line, and stores the file of a book.
pub async fn draft(line: Value, in_zip: &[Packed], files: &mut Unpacker<'_>) -> Result<Other> {
    let mut other =
        serde_json::from_value(line).map_err(|fault| invalid(format!("this line of extras is damaged: {fault}")))?;
    if let Other::Book { book, .. } = &mut other {
        let packed = in_zip.first().ok_or_else(|| invalid("the book's file is not in the archive"))?;
        let (name, mime_type) = books::storage::described(&packed.name)?;
        let stored = files.store(packed, Purpose::Book, mime_type).await?;
        book.file = BookFile { key: stored.key, name: name.into(), hash: stored.hash };
    }
    Ok(other)
}

struct Restorer<'a, 'tx> {
    tx: &'a mut Tx<'tx>,
    import: &'a Import,
    names: Names,
}

pub async fn add(tx: &mut Tx<'_>, import: &Import, other: Other) -> Result<Outcome> {
    let is_new = Restorer { tx, import, names: Names(import.key) }.add(other).await?;
    Ok(if is_new { Outcome::Created(Vec::new()) } else { Outcome::Skipped("the account has it already".into()) })
}

impl Restorer<'_, '_> {
    /// Says whether it was new.
    async fn add(&mut self, other: Other) -> Result<bool> {
        let (key, id, is_dry_run) = (self.tx.new_key(), ids::new_uuid(), self.import.is_dry_run);
        match other {
            Other::Folder { folder } => folders::archived::restore(self.tx, &folder, is_dry_run).await,
            Other::FolderRules { folder } => {
                folders::archived::restore_rules(self.tx, &folder, self.import.key, is_dry_run).await
            }
            Other::Book { book, .. } => self.book(book, key, id).await,
            Other::Progress { book, progress } => {
                let book = self.book_key(&book).await?;
                self.put_unless(sql!("book = ?", book), &Progress { key, book, ..progress }).await
            }
            Other::Highlight { book, highlight } => {
                let (book, old_id) = (self.book_key(&book).await?, highlight.id.clone());
                // No book was read at that time, so the mark is looked for afresh.
                self.highlight(&old_id, BookHighlight { key, id, book, read_at: -1, ..highlight }).await
            }
            Other::Insight { book, insight, questions } => {
                let book = self.book_key(&book).await?;
                self.insight(Insight { key, id, book, ..insight }, questions).await
            }
            Other::VocabularySettings { settings } => {
                self.put_unless(sql!("TRUE"), &Settings { key, ..settings }).await
            }
            Other::Word { book, word } => {
                let book = match book {
                    Some(book) => self.find_book(&book).await?,
                    None => None,
                };
                self.word(Word { key, id, book, ..word }).await
            }
            Other::Share { share } => {
                let (origin, old_id) = (self.origin(share.origin.clone(), key, id).await?, share.origin.id.clone());
                let same = || sql!("operation_id = ?", &origin.operation_id);
                let present = records::first::<Share>(self.tx.db, self.tx.actor.owner, same()).await?;
                self.names
                    .put(self.tx.db, "share", &old_id, key, &present.map_or(origin.id.clone(), |share| share.origin.id))
                    .await?;
                self.put_unless(same(), &Share { origin: origin.clone(), ..share }).await
            }
            Other::Checkpoint { mut checkpoint } => {
                checkpoint.origin = self.origin(checkpoint.origin, key, id).await?;
                if let Some(id) = &mut checkpoint.shared_chapter_id {
                    self.rename("share", id).await?;
                }
                self.put_unless::<Checkpoint>(sql!("operation_id = ?", &checkpoint.origin.operation_id), &checkpoint)
                    .await
            }
        }
    }

    async fn put_unless<R: Record>(&mut self, present: Sql, record: &R) -> Result<bool> {
        let is_new = records::count::<R>(self.tx.db, self.tx.actor.owner, present).await? == 0;
        if is_new && !self.import.is_dry_run {
            self.tx.put(None, record).await?;
        }
        Ok(is_new)
    }

    /// Gives an old id its new value, if it has one.
    async fn rename(&mut self, kind: &str, id: &mut String) -> Result<()> {
        if let Some((_, new)) = self.names.get(self.tx.db, kind, id).await? {
            *id = new;
        }
        Ok(())
    }

    async fn find_book(&mut self, name: &BookName) -> Result<Option<i64>> {
        Ok(match name {
            BookName::Upload(id) => self.names.get(self.tx.db, "book", id).await?.map(|(key, _)| key),
            BookName::Edition { slug, file_hash, .. } => {
                let same = sql!(
                    "(file_hash = ? OR slug = ?) ORDER BY file_hash = ? DESC, slug = ? DESC",
                    file_hash,
                    slug,
                    file_hash,
                    slug
                );
                records::first::<Book>(self.tx.db, CATALOG, same).await?.map(|book| book.key)
            }
        })
    }

    async fn book_key(&mut self, name: &BookName) -> Result<i64> {
        let found = self.find_book(name).await?;
        let is_there = self.import.is_dry_run || !books::by_keys(self.tx.db, found).await?.is_empty();
        found.filter(|_| is_there).ok_or_else(|| match name {
            BookName::Upload(_) => invalid("its book could not be imported"),
            BookName::Edition { title, .. } => {
                invalid(format!("this server's catalog lacks \"{title}\"; add it, and import again"))
            }
        })
    }

    async fn book(&mut self, old: Book, key: i64, id: String) -> Result<bool> {
        let same_file = sql!("file_hash = ? AND trashed_at IS NULL AND key < ?", &old.file.hash, self.import.key);
        let same_file: Vec<Book> = records::all(self.tx.db, self.tx.actor.owner, same_file).await?;
        if let Some(present) = same_file.iter().find(|book| book.created_at == old.created_at).or(same_file.first()) {
            return self.names.put(self.tx.db, "book", &old.id, present.key, &present.id).await.map(|_| false);
        }
        let book = Book {
            key,
            slug: if old.slug == old.id { id.clone() } else { slugs::of_book(self.tx, &old.slug).await? },
            id,
            title: old.title,
            authors: books::ingest::names(&old.authors),
            tags: uploads::tidy_tags(&old.tags)?,
            incoming: Some(old.file.clone()),
            file: old.file,
            created_at: believable(Some(old.created_at)).unwrap_or(self.tx.now),
            ..Book::default()
        };
        self.names.put(self.tx.db, "book", &old.id, key, &book.id).await?;
        if !self.import.is_dry_run {
            self.tx.put_book(None, &book).await?;
        }
        Ok(true)
    }

    async fn highlight(&mut self, old_id: &str, new: BookHighlight) -> Result<bool> {
        let (owner, in_book) = (self.tx.owner(), || sql!("book = ?", new.book));
        let likeness = |mark: &BookHighlight| format!("{} {} {}", mark.book, mark.created_at, mark.exact);
        if self.names.put(self.tx.db, "marked-book", &new.book.to_string(), 0, "").await? {
            for old in records::all::<BookHighlight>(self.tx.db, owner, in_book()).await? {
                self.names.put(self.tx.db, "present-mark", &likeness(&old), old.key, &old.id).await?;
            }
        }
        if let Some((key, id)) = self.names.get(self.tx.db, "present-mark", &likeness(&new)).await? {
            return self.names.put(self.tx.db, "highlight", old_id, key, &id).await.map(|_| false);
        }
        highlights::check_room(records::count::<BookHighlight>(self.tx.db, owner, in_book()).await? as usize)?;
        self.names.put(self.tx.db, "highlight", old_id, new.key, &new.id).await?;
        self.put_unless(sql!("FALSE"), &new).await
    }

    async fn insight(&mut self, mut insight: Insight, questions: Vec<Question>) -> Result<bool> {
        let blocks = insight.review.iter_mut().flat_map(|review| &mut review.blocks);
        for id in blocks.flat_map(|block| &mut block.highlight_ids).collect::<Vec<_>>() {
            self.rename("highlight", id).await?;
        }
        let slug = length("chapterSlug", insight.chapter_slug.as_deref().unwrap_or(""), 0..=300)?;
        if !self.put_unless(sql!("book = ? AND chapter_slug = ?", insight.book, slug), &insight).await? {
            return Ok(false);
        }
        for question in questions.into_iter().take(insight.review.as_ref().map_or(0, |review| review.blocks.len())) {
            let (key, id) = (self.tx.new_key(), ids::new_uuid());
            self.put_unless(sql!("FALSE"), &Question { key, id, book: insight.book, insight: insight.key, ..question })
                .await?;
        }
        Ok(true)
    }

    async fn word(&mut self, word: Word) -> Result<bool> {
        let same = sql!(
            "language = ? AND word = ?",
            length("language", &word.language, 2..=16)?,
            length("word", &word.word, 1..=400)?
        );
        let others = records::count::<Word>(self.tx.db, self.tx.actor.owner, sql!("NOT (?)", same.clone())).await?;
        if others >= MAX_WORDS {
            return Err(invalid(format!("a vocabulary holds {MAX_WORDS} words")));
        }
        self.put_unless(same, &word).await
    }

    async fn origin(&mut self, mut origin: Origin, key: i64, id: String) -> Result<Origin> {
        origin.operation_id = books::arguments::uuid("operationId", &origin.operation_id)?;
        origin.book_id = books::arguments::uuid("bookId", &origin.book_id)?;
        self.rename("book", &mut origin.book_id).await?;
        Ok(Origin { key, id, ..origin })
    }
}
