//! Uploads.

use teak_proto::{Core, json::NewUpload, pb};

use super::{Effect::Adds, Outcome, Reply, Tool, tool};

pub fn tools() -> Vec<Tool> {
    vec![tool(
        "teak_v1_create_upload",
        "Start an upload",
        Adds,
        create,
        "Gives a URL for a file of up to 100 MB (Markdown: 512 KiB). PUT the bytes there within ten minutes, with the \
         same Content-Type and no Authorization header. Then call teak_v1_create_card with `fileKey`, `fileName`, \
         `mimeType`, and the answer's ETag header as `fileEtag`.",
    )]
}

async fn create(core: Core, upload: NewUpload) -> Outcome {
    let upload = core.files().create_upload(pb::CreateUploadRequest::from(upload)).await?.into_inner().upload;
    Reply::saying("Ready for the file's bytes", &upload)
}
