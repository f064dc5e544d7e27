//! Where a reader is in a book, and how far they have ever been.

use serde::{Deserialize, Serialize};
use teak_proto::pb;

use super::Volume;
use crate::{
    Library,
    accounts::Actor,
    books::{
        self,
        arguments::{self, bad},
        chapters::{self, Chapter},
    },
    error::Result,
    records::Record,
    store::{Db, Sql},
    write::Tx,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub key: i64,
    pub book: i64,
    pub chapter_slug: Option<String>,
    /// Characters into the chapter.
    pub offset: u64,
    pub page: Option<u32>,
    pub fraction: f64,
    pub read_at: i64,
    pub finished_at: Option<i64>,
    /// The slug of the furthest chapter reached, and its number in case the slug goes.
    pub furthest: Option<(String, i64)>,
}

impl Record for Progress {
    const TABLE: &'static str = "progress";

    fn key(&self) -> i64 {
        self.key
    }

    fn lookups(&self) -> Vec<(&'static str, Sql)> {
        vec![("book", self.book.into())]
    }
}

impl Progress {
    pub async fn of(db: &mut Db, volume: &Volume) -> Result<Option<Self>> {
        Ok(volume.all(db).await?.pop())
    }

    /// The number of the last chapter that is no spoiler, or 0.
    pub fn frontier(&self, volume: &Volume) -> i64 {
        let last = volume.chapters.len() as i64;
        match &self.furthest {
            _ if self.finished_at.is_some() => last,
            Some((slug, number)) => volume.find(Some(slug)).map_or(last.min(*number), |chapter| chapter.number),
            None => 0,
        }
    }

    fn enter(&mut self, volume: &Volume, chapter: Option<&Chapter>) {
        self.chapter_slug = chapter.map(|chapter| chapter.slug.clone());
        let number = self.frontier(volume).max(chapter.map_or(0, |chapter| chapter.number));
        let furthest = volume.chapters.iter().find(|chapter| chapter.number == number);
        self.furthest = furthest.map(|chapter| (chapter.slug.clone(), number));
    }

    fn shown(&self, volume: &Volume) -> pb::Progress {
        pb::Progress {
            chapter_slug: volume.find(self.chapter_slug.as_deref()).map(|chapter| chapter.slug.clone()),
            progress_percent: self.fraction,
            last_read_at: self.read_at,
            finished_at: self.finished_at,
            offset: self.offset,
            page: self.page,
            frontier: self.frontier(volume) as u32,
        }
    }
}

async fn change(tx: &mut Tx<'_>, volume: &Volume, edit: impl FnOnce(&mut Progress)) -> Result<Progress> {
    let before = Progress::of(tx.db, volume).await?;
    let mut progress =
        before.clone().unwrap_or_else(|| Progress { key: tx.new_key(), book: volume.book.key, ..Progress::default() });
    progress.read_at = tx.now;
    edit(&mut progress);
    tx.put(before.as_ref(), &progress).await.map(|()| progress)
}

pub async fn get(library: &Library, actor: &Actor, request: pb::GetProgressRequest) -> Result<pb::GetProgressResponse> {
    let found = library.store.snapshot(async |db| {
        let volume = Volume::targeted(db, actor.owner, &request.target).await?;
        let progress = Progress::of(db, &volume).await?.map(|progress| progress.shown(&volume));
        Ok(pb::GetProgressResponse { target: Some(volume.book.target()), progress })
    });
    found.await
}

pub async fn finish_chapter(
    library: &Library,
    actor: &Actor,
    request: pb::FinishChapterRequest,
) -> Result<pb::FinishChapterResponse> {
    let finished = library.write(actor, async |tx| {
        let book = match (&request.book_id, &request.slug) {
            (Some(id), None) => books::upload(tx.db, actor.owner, id).await?,
            (None, Some(slug)) => books::edition_by_slug(tx.db, slug).await?,
            _ => return Err(bad("pass exactly one of bookId (an upload) and slug (a catalog book)")),
        };
        let volume = Volume::of(tx.db, actor.owner, book).await?;
        let chapter = volume.chapter(&request.chapter_slug)?;
        let next = volume.chapters.get(chapter.number as usize);
        library.limits.spend_conclusion(actor)?;
        let progress = change(tx, &volume, |progress| {
            progress.enter(&volume, next.or(Some(chapter)));
            (progress.offset, progress.page) = (0, None);
            progress.fraction = chapter.number as f64 / volume.chapters.len() as f64;
            progress.finished_at = next.is_none().then(|| progress.finished_at.unwrap_or(progress.read_at));
        });
        Ok(pb::FinishChapterResponse {
            progress_percent: progress.await?.fraction,
            target: Some(volume.book.target()),
            finished_chapter_slug: chapter.slug.clone(),
            resume_chapter_slug: next.unwrap_or(chapter).slug.clone(),
            book_finished: next.is_none(),
        })
    });
    finished.await
}

/// The number of the book's pages, of which `page` is one.
pub fn check_page(volume: &Volume, page: u32) -> Result<u32> {
    let pages = volume.book.contents.as_ref().and_then(|contents| contents.pages);
    let pages = pages.ok_or_else(|| bad("page: only a PDF that is ready has pages"))?;
    arguments::number("page", Some(page.into()), 1..=pages.into()).map(|_| pages)
}

pub async fn save_position(
    library: &Library,
    actor: &Actor,
    request: pb::SavePositionRequest,
) -> Result<pb::SavePositionResponse> {
    let saved = library.write(actor, async |tx| {
        let volume = Volume::targeted(tx.db, actor.owner, &request.target).await?;
        let (chapter, offset, fraction) = match (&request.chapter_slug, request.page) {
            (Some(slug), None) => {
                let chapter = volume.chapter(slug)?;
                let offset = request.offset.min(chapter.char_count as u64);
                let chapters_read = (chapter.number - 1) as f64 + offset as f64 / chapter.char_count.max(1) as f64;
                (Some(chapter), offset, chapters_read / volume.chapters.len() as f64)
            }
            (None, Some(page)) => {
                let pages = check_page(&volume, page)?;
                (chapters::at_page(&volume.chapters, page), 0, f64::from(page) / f64::from(pages))
            }
            _ => return Err(bad("pass exactly one of chapterSlug and page")),
        };
        // Looking something up in a finished book leaves it finished.
        let progress = change(tx, &volume, |progress| {
            progress.enter(&volume, chapter);
            (progress.offset, progress.page) = (offset, request.page);
            progress.fraction = if progress.finished_at.is_some() { 1.0 } else { fraction };
        });
        Ok(progress.await?.shown(&volume))
    });
    Ok(pb::SavePositionResponse { progress: Some(saved.await?) })
}
