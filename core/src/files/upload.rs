//! A file's way in: reserved, written, and claimed by a card.

use std::{sync::Arc, time::Duration};

use anyhow::anyhow;
use bytes::Bytes;
use diesel_async::RunQueryDsl;
use object_store::{ObjectStoreExt, WriteMultipart};
use sha2::{Digest, Sha256};
use teak_proto::{
    Reason,
    pb::{self, CardType},
};
use tonic::Streaming;

use super::{
    Access, RESERVED, STORED, Stored, WRITING,
    formats::{self, Described},
    location,
};
use crate::{
    Library,
    accounts::Actor,
    cards::fields,
    error::{Error, Result, invalid, not_found, refuse},
    ids::{self, SECOND},
    limits,
    store::{Db, schema::files, sql},
};

const MAX_BYTES: u64 = 100 << 20;
const BEGIN_WITHIN_SECONDS: u32 = 600;
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
const PART_BYTES: usize = 1 << 20;

pub async fn create(
    library: &Library,
    actor: &Actor,
    request: pb::CreateUploadRequest,
) -> Result<pb::CreateUploadResponse> {
    let Described { name, mime_type, card_type, .. } = Described::new(&request.file_name, &request.mime_type)?;
    let max_file_size = if card_type == CardType::Text { fields::MAX_CONTENT_BYTES as u64 } else { MAX_BYTES };
    match request.file_size {
        0 => return Err(invalid("fileSize: the file is empty")),
        size if size > max_file_size => {
            return Err(refuse(
                Reason::FileTooLarge,
                format!("fileSize: such a file may have at most {max_file_size} bytes"),
            ));
        }
        _ => {}
    }
    let (owner, size, created_at) = (actor.owner, request.file_size as i64, ids::now());
    let key = format!("{owner}-{}", ids::new_id());
    let file = Stored { key, owner, state: RESERVED.into(), name, mime_type, size, etag: None, card: None, created_at };
    let reserved = library.write(actor, async |tx| {
        limits::check_room(tx).await?;
        library.limits.spend_creation(actor)?;
        Ok(diesel::insert_into(files::table).values(&file).execute(tx.db).await?)
    });
    reserved.await?;
    let token = Access::Write.token(library, &file.key, created_at + i64::from(BEGIN_WITHIN_SECONDS) * SECOND);
    Ok(pb::CreateUploadResponse {
        upload_url: format!("{}/files/uploads/{}?token={token}", library.config.public_url, file.key),
        file_key: file.key,
        method: "PUT".into(),
        max_file_size,
        expires_in: BEGIN_WITHIN_SECONDS,
    })
}

type Parts = Streaming<pb::WriteFileRequest>;

/// In a task of its own, so that a caller who hangs up cannot stop it from tidying up.
pub async fn write(library: Arc<Library>, mut parts: Parts) -> Result<pb::WriteFileResponse> {
    let writing = tokio::spawn(async move {
        let first = next(&mut parts).await?.unwrap_or_default();
        let key = Access::Write.check(&library, first.file)?;
        let file = Stored::find(&library, &key).await?.ok_or_else(|| not_found("upload"))?;
        let sent_type = formats::essence(&first.mime_type);
        if sent_type != file.mime_type && !formats::is_generic(&sent_type) {
            return Err(refuse(Reason::TypeMismatch, format!("Content-Type: this upload is for {}", file.mime_type)));
        }
        first.size.map_or(Ok(()), |size| check_size(&file, size))?;
        if !advance(&library, &key, RESERVED, WRITING, None).await? {
            return Err(refuse(Reason::Conflict, "this upload has been written already"));
        }
        let written = store(&library, &file, first.chunk, parts).await;
        let state = if written.is_ok() { STORED } else { RESERVED };
        if !advance(&library, &key, WRITING, state, written.as_deref().ok()).await? {
            library.files.objects.delete(&location(&key)).await?;
            return Err(not_found("upload"));
        }
        written
    });
    Ok(pb::WriteFileResponse { etag: writing.await.map_err(|fault| anyhow!(fault))?? })
}

async fn next(parts: &mut Parts) -> Result<Option<pb::WriteFileRequest>> {
    let part = tokio::time::timeout(LONGEST_SILENCE, parts.message()).await;
    part.ok().and_then(Result::ok).ok_or_else(|| invalid("the upload was cut off"))
}

fn check_size(file: &Stored, sent: u64) -> Result<()> {
    let wrong =
        |reason: Reason, how| Error::from(reason.because(format!("the upload has {how} than its {} bytes", file.size)));
    match sent.cmp(&file.size()) {
        std::cmp::Ordering::Greater => Err(wrong(Reason::FileTooLarge, "more")),
        std::cmp::Ordering::Less => Err(wrong(Reason::InvalidInput, "fewer")),
        std::cmp::Ordering::Equal => Ok(()),
    }
}

/// Whether the file was in the state `from`.
async fn advance(library: &Library, key: &str, from: &str, to: &str, etag: Option<&str>) -> Result<bool> {
    let update = sql!("UPDATE files SET state = ?, etag = ? WHERE key = ? AND state = ?", to, etag, key, from);
    Ok(library.store.transact(async |db| update.execute(db).await).await? == 1)
}

/// Gives the ETag. The object appears only once it is whole.
async fn store(library: &Library, file: &Stored, first: Bytes, mut parts: Parts) -> Result<String> {
    let upload = library.files.objects.put_multipart(&location(&file.key)).await?;
    let mut object = WriteMultipart::new_with_chunk_size(upload, PART_BYTES);
    let (mut hash, mut size, mut chunk) = (Sha256::new(), 0, Some(first));
    let received = async {
        while let Some(bytes) = chunk.take() {
            size += bytes.len() as u64;
            if size > file.size() {
                break;
            }
            hash.update(&bytes);
            object.wait_for_capacity(2).await?;
            object.write(&bytes);
            chunk = next(&mut parts).await?.map(|part| part.chunk);
        }
        check_size(file, size)
    };
    match received.await {
        Ok(()) => Ok(object.finish().await.map(|_| hex::encode(&hash.finalize()[..16]))?),
        Err(fault) => object.abort().await.map_err(Error::from).and(Err(fault)),
    }
}

/// The caller's own file, once its bytes are stored.
pub async fn finished(library: &Library, actor: &Actor, key: &str) -> Result<Stored> {
    if !key.starts_with(&format!("{}-", actor.owner)) {
        return Err(refuse(Reason::InvalidStorageKey, "fileKey: this is not the key of one of this account's uploads"));
    }
    let file = Stored::find(library, key).await?.filter(|file| file.state == STORED);
    file.ok_or_else(|| invalid("fileKey: no file has been uploaded under this key"))
}

pub async fn claim(db: &mut Db, key: &str, name: &str, card: i64) -> Result<()> {
    let claim = sql!(
        "UPDATE files SET card = ?, name = ? WHERE key = ? AND state = ? AND card IS NULL",
        card,
        name,
        key,
        STORED
    );
    match claim.execute(db).await? {
        0 => Err(refuse(Reason::Conflict, "fileKey: a card has this file already")),
        _ => Ok(()),
    }
}
