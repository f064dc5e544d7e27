//! Sending a file's bytes.

use std::{fs::File, path::Path};

use anyhow::{Context, Result, anyhow};
use http::header::{CONTENT_TYPE, ETAG};
use reqwest::blocking::Body;
use teak_proto::pb;

use crate::{client::Client, output, sign_in};

/// Teak tells the real type from the name.
const ANY_TYPE: &str = "application/octet-stream";

/// Gives the fields of the card that claims the file.
pub async fn send(client: &Client, path: &Path) -> Result<pb::NewCard> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (file_name, file_size) = (path.file_name().unwrap_or_default().to_string_lossy(), file.metadata()?.len());
    let request = pb::CreateUploadRequest { file_name: file_name.to_string(), mime_type: ANY_TYPE.into(), file_size };
    let upload = client.core.files().create_upload(request).await?.into_inner().upload.unwrap_or_default();
    // The way that reached Teak is known to work, and its public address may not from here.
    let url = format!("{}{}", client.origin, &url::Url::parse(&upload.upload_url)?[url::Position::BeforePath..]);
    let bar = output::progress(&file_name, file_size, "{bytes}/{total_bytes}");
    let is_local = sign_in::is_local(&client.origin);
    let sent = tokio::task::spawn_blocking(move || {
        let http = reqwest::blocking::Client::builder().timeout(None);
        let request = if is_local { http.no_proxy() } else { http }.build()?.put(url).header(CONTENT_TYPE, ANY_TYPE);
        let answer = request.body(Body::sized(bar.wrap_read(file), file_size)).send()?.error_for_status()?;
        reqwest::Result::Ok(answer.headers().get(ETAG).and_then(|etag| etag.to_str().ok()).map(String::from))
    });
    let file_etag =
        sent.await?.map_err(|fault| anyhow!(fault.without_url()).context(format!("cannot upload {file_name}")))?;
    Ok(pb::NewCard {
        file_key: Some(upload.file_key),
        file_etag,
        file_name: Some(file_name.into()),
        mime_type: Some(ANY_TYPE.into()),
        ..Default::default()
    })
}
