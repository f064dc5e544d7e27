//! Files that Teak fetched or drew for a card.

use std::{
    fs::File,
    io::{Cursor, Seek},
};

use diesel_async::RunQueryDsl;
use tokio::io::AsyncRead;

use super::{Purpose, STORED, Stored};
use crate::{Library, error::Result, ids, store::schema::files};

/// Files on their way to a card. Each has its key at once, and is written by [`Self::store`].
pub struct Made {
    owner: i64,
    rows: Vec<Stored>,
    bodies: Vec<Box<dyn AsyncRead + Send + Unpin>>,
}

impl Made {
    pub fn new(owner: i64) -> Self {
        Self { owner, rows: Vec::new(), bodies: Vec::new() }
    }

    /// `stem` is its name without an ending.
    pub fn add(&mut self, stem: &str, mime_type: &str, bytes: Vec<u8>) -> String {
        self.push(stem, mime_type, bytes.len() as u64, Box::new(Cursor::new(bytes)))
    }

    pub fn add_file(&mut self, stem: &str, mime_type: &str, mut file: File) -> Result<String> {
        file.rewind()?;
        Ok(self.push(stem, mime_type, file.metadata()?.len(), Box::new(tokio::fs::File::from_std(file))))
    }

    /// For a file that comes with a name and a purpose, as if it had been uploaded.
    pub fn add_as(&mut self, purpose: Purpose, name: &str, mime_type: &str, etag: &str, file: File) -> Result<String> {
        let key = self.add_file("", mime_type, file)?;
        if let Some(row) = self.rows.last_mut() {
            (row.purpose, row.name, row.etag) = (purpose.word().into(), name.into(), Some(etag.into()));
        }
        Ok(key)
    }

    fn push(&mut self, stem: &str, mime_type: &str, size: u64, body: Box<dyn AsyncRead + Send + Unpin>) -> String {
        let ending = match mime_type {
            "text/plain" => "txt",
            "image/x-icon" => "ico",
            other => other.split(['/', '+']).nth(1).unwrap_or("bin"),
        };
        let row = Stored::reserved(self.owner, Purpose::Made, format!("{stem}.{ending}"), mime_type.into(), size);
        let key = row.key.clone();
        // Nobody has its key until a card does, so it can count as stored from the start.
        self.rows.push(Stored { state: STORED.into(), etag: Some(ids::new_id()), ..row });
        self.bodies.push(body);
        key
    }

    /// Gives their keys. One that no card goes on to claim should be passed to `cleanup::abandon`.
    pub async fn store(self, library: &Library) -> Result<Vec<String>> {
        let Self { rows, bodies, .. } = self;
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let recorded = library.store.transact(async |db| {
            for row in &rows {
                diesel::insert_into(files::table).values(row).execute(db).await?;
            }
            Ok(())
        });
        recorded.await?;
        for (row, mut body) in rows.iter().zip(bodies) {
            library.files.write(&row.key, &mut body).await?;
        }
        Ok(rows.into_iter().map(|row| row.key).collect())
    }
}
