//! Making a book of a file, and reading one again.

use aide::axum::routing::post_with;
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{Core, pb};
use tonic::Status;

use super::shapes;
use crate::{
    api::{
        Routes, about,
        answers::{Answer, Json},
        inputs::{Body, Caller, FileBody, Ids, OptionalBody, Query},
    },
    files,
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/me/books/upload",
            post_with(upload, about("uploadBook", "Send a book's file as the body, and have it read")),
        )
        .api_route(
            "/me/books/uploads",
            post_with(create_upload, about("createBookUpload", "Get a signed URL to PUT a book's file to")),
        )
        .api_route("/me/books", post_with(add, about("addBook", "Have an uploaded file read as a book")))
        .api_route(
            "/me/books/{bookId}/reingest",
            post_with(reingest, about("reingestBook", "Have a book read again, or a new file in its place")),
        )
}

type Accepted = Answer<pb::Book, 202>;

async fn reserve(core: &Core, file_name: String, file_size: u64) -> Result<pb::Upload, Status> {
    let reserved = core.books().create_book_upload(pb::CreateBookUploadRequest { file_name, file_size }).await?;
    Ok(reserved.into_inner().upload.unwrap_or_default())
}

async fn queue(core: &Core, request: pb::AddBookRequest) -> Accepted {
    Ok(Json(core.books().add_book(request).await?.into_inner().book.unwrap_or_default()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SentBook {
    /// Ends in `.epub`, `.pdf`, `.md`, `.markdown` or `.txt`.
    file_name: String,
    /// In place of the book's own.
    title: Option<String>,
    /// With commas between them.
    tags: Option<String>,
}

async fn upload(Caller(core): Caller, Query(book): Query<SentBook>, file: FileBody) -> Accepted {
    let upload = reserve(&core, book.file_name, file.size).await?;
    files::fill(&core, &upload, file.bytes).await?;
    queue(&core, pb::AddBookRequest { file_key: upload.file_key, title: book.title, tags: shapes::tags(book.tags) })
        .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct NewBookUpload {
    /// Ends in `.epub`, `.pdf`, `.md`, `.markdown` or `.txt`.
    file_name: String,
    /// Exactly how many bytes will be sent, up to 100 MiB. Send them as `application/octet-stream`.
    #[schemars(range(min = 1))]
    file_size: u64,
}

async fn create_upload(Caller(core): Caller, Body(file): Body<NewBookUpload>) -> Answer<pb::Upload> {
    Ok(Json(reserve(&core, file.file_name, file.file_size).await?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct NewBook {
    /// From `/me/books/uploads`, once the file is there.
    file_key: String,
    /// In place of the book's own.
    title: Option<String>,
    tags: Option<Vec<String>>,
}

async fn add(Caller(core): Caller, Body(NewBook { file_key, title, tags }): Body<NewBook>) -> Accepted {
    queue(&core, pb::AddBookRequest { file_key, title, tags: tags.unwrap_or_default() }).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Replacement {
    /// From `/me/books/uploads`. Without it, the same file is read again.
    file_key: Option<String>,
}

async fn reingest(
    Caller(core): Caller,
    Ids([book_id]): Ids<1>,
    OptionalBody(Replacement { file_key }): OptionalBody<Replacement>,
) -> Accepted {
    let queued = core.books().reingest_book(pb::ReingestBookRequest { book_id, file_key }).await?;
    Ok(Json(queued.into_inner().book.unwrap_or_default()))
}
