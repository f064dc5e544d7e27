//! A card made from an uploaded file.

use serde::{Deserialize, Serialize};
use teak_proto::{
    Reason,
    pb::{self, CardType},
};

use super::{Card, Details, create, fields};
use crate::{
    Library,
    accounts::Actor,
    error::{Result, invalid, refuse},
    files::{self, Stored, formats::Described},
};

/// Part of `Details`, so its field names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub key: String,
    pub name: String,
    pub mime_type: String,
    pub size: u64,
    pub extension: String,
    pub kind: String,
    pub language: Option<String>,
}

pub async fn draft(library: &Library, actor: &Actor, sent: pb::NewCard) -> Result<Card> {
    if sent.url.is_some() || sent.source_url.is_some() || sent.source_title.is_some() {
        return Err(invalid("fileKey: a file cannot also have `url` or `sourceUrl`"));
    }
    let (Some(name), Some(mime_type)) = (&sent.file_name, &sent.mime_type) else {
        return Err(invalid("fileKey: needs `fileName` and `mimeType`"));
    };
    fields::check_content(sent.content())?;
    let remarks = create::remarks(&sent)?;
    let Described { name, mime_type, card_type, format } = Described::new(name, mime_type)?;
    if ![CardType::Unspecified, card_type].contains(&sent.r#type()) {
        return Err(refuse(Reason::TypeMismatch, format!("cardType: this file makes a card of the type {card_type}")));
    }
    let stored = files::upload::finished(library, actor, sent.file_key()).await?;
    let etag = sent.file_etag.as_deref().map(|etag| etag.trim().trim_start_matches("W/").trim_matches('"'));
    for (field, differs) in [
        ("mimeType", mime_type != stored.mime_type),
        ("fileSize", sent.file_size.is_some_and(|size| size != stored.size())),
        ("fileEtag", etag.is_some() && etag != stored.etag.as_deref()),
    ] {
        if differs {
            return Err(invalid(format!("{field}: differs from the file that was uploaded")));
        }
    }
    let content =
        if card_type == CardType::Text { markdown(library, &stored).await? } else { sent.content().trim().into() };
    let file = File {
        size: stored.size(),
        key: stored.key,
        name: name.clone(),
        mime_type,
        extension: format.extension.into(),
        kind: format.kind.into(),
        language: format.language.map(Into::into),
    };
    let details = Details { title: Some(name), file: Some(file), ..remarks };
    Ok(Card { kind: card_type, content, details, ..Card::default() })
}

async fn markdown(library: &Library, file: &Stored) -> Result<String> {
    if file.size() > fields::MAX_CONTENT_BYTES as u64 {
        return Err(refuse(Reason::ContentTooLarge, "fileKey: a Markdown file may hold at most 512 KiB"));
    }
    let fault = match String::from_utf8(library.files.bytes(&file.key).await?.into()) {
        Ok(text) if !text.contains('\0') => return Ok(text),
        Ok(_) => "it holds NUL (U+0000), as UTF-16 does".into(),
        Err(fault) => format!("byte {} is not valid in it", fault.utf8_error().valid_up_to()),
    };
    files::cleanup::abandon(library, &file.key).await?;
    Err(refuse(Reason::InvalidUtf8, format!("a Markdown file must be saved as UTF-8, and {fault}")))
}
