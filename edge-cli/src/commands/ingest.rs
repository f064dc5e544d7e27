//! What uploads and catalog books share: adding several files, and waiting until Teak has read one.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use teak_proto::{Refusal, pb};

use super::waiting::Pause;
use crate::{
    client::Client,
    output::{self, bold, dim, one_line},
};

pub fn id(book: &pb::Book) -> &str {
    book.book_id.as_deref().unwrap_or(book.edition_id())
}

pub fn state(book: &pb::Book) -> String {
    let status = if book.is_being_read { pb::BookStatus::Processing } else { book.status() };
    status.to_string()
}

/// Goes on past a bad file, and stops at a fault that every file would meet.
pub async fn add_each(client: &Client, paths: &[PathBuf], add: impl AsyncFn(&Path) -> Result<()>) -> Result<()> {
    let mut failed = 0;
    for path in paths {
        let Err(error) = add(path).await else { continue };
        let error = client.explain(error);
        let refusal = error.downcast_ref::<Refusal>();
        let is_general = refusal.is_some_and(|refusal| !matches!(refusal.status.as_u16(), 400 | 413))
            || error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if is_general || paths.len() == 1 {
            return Err(error);
        }
        let why = refusal.map_or_else(|| format!("{error:#}"), |refusal| refusal.message.clone());
        output::complain(&format!("{}: {why}", path.display()));
        failed += 1;
    }
    ensure!(failed == 0, "files that failed: {failed}");
    Ok(())
}

/// `look` gets the book again by its id.
pub async fn until_read(book: Option<pb::Book>, look: impl AsyncFn(String) -> Result<pb::Book>) -> Result<pb::Book> {
    let mut book = book.unwrap_or_default();
    let _spinner = output::spinner(&format!("Reading {}", book.title));
    let mut pause = Pause::default();
    while book.is_being_read {
        pause.wait().await;
        book = look(id(&book).into()).await?;
    }
    Ok(book)
}

/// One line for the book. It fails if the book's last file could not be read.
pub fn report(client: &Client, verb: &str, book: &pb::Book) -> Result<()> {
    if client.json {
        output::json_line(book)?;
    } else {
        let (title, id) = (bold(one_line(&book.title, 100)), dim(id(book)));
        output::text(&match (&book.error, book.chapter_count) {
            (Some(_), _) => format!("Failed {title} {id}"),
            (None, 1) => format!("{verb} {title}, 1 chapter {id}"),
            (None, count) => format!("{verb} {title}, {count} chapters {id}"),
        })?;
    }
    if let Some(why) = &book.error {
        bail!("the file could not be read: {why}");
    }
    if let Some(warning) = &book.warning {
        output::hint(&one_line(warning, usize::MAX));
    }
    Ok(())
}
