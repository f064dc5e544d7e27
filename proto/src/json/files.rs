//! Asking for an upload.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::pb;

/// A file to upload.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewUpload {
    /// With its ending, which picks the kind of card.
    file_name: String,
    /// One that fits the name, or `application/octet-stream`.
    mime_type: String,
    /// Exactly how many bytes will be sent.
    #[schemars(range(min = 1))]
    file_size: u64,
}

impl From<NewUpload> for pb::CreateUploadRequest {
    fn from(NewUpload { file_name, mime_type, file_size }: NewUpload) -> Self {
        Self { file_name, mime_type, file_size }
    }
}
