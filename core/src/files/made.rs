//! Files that Teak fetched or drew for a card.

use std::{
    fs::File,
    io::{Cursor, Seek},
};

use diesel_async::RunQueryDsl;
use object_store::buffered::BufWriter;
use tokio::io::{AsyncRead, AsyncWriteExt};

use super::{Purpose, STORED, Stored, location, upload::PART_BYTES};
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
            let object = BufWriter::with_capacity(library.files.objects.clone(), location(&row.key), PART_BYTES);
            let mut object = object.with_max_concurrency(2);
            tokio::io::copy(&mut body, &mut object).await?;
            object.shutdown().await?;
        }
        Ok(rows.into_iter().map(|row| row.key).collect())
    }
}
