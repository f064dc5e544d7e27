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

/// An image to upload for a link.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewThumbnail {
    /// The image's type.
    #[schemars(extend("enum" = crate::words::THUMBNAIL_TYPES))]
    mime_type: String,
    /// Exactly how many bytes will be sent, up to 20 MiB.
    #[schemars(range(min = 1))]
    file_size: u64,
}

impl NewThumbnail {
    pub fn of(self, card_id: String) -> pb::CreateThumbnailUploadRequest {
        pb::CreateThumbnailUploadRequest { card_id, mime_type: self.mime_type, file_size: self.file_size }
    }
}

/// An image that has been uploaded for a link.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct UploadedThumbnail {
    /// The key of a thumbnail upload whose bytes have been sent.
    pub file_key: String,
}
