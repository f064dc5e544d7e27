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
    files::{self, Purpose, Stored, claims, formats::Described},
    store::Db,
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

impl File {
    pub fn new(key: String, size: u64, Described { name, mime_type, format, .. }: Described) -> Self {
        let (extension, kind) = (format.extension.into(), format.kind.into());
        Self { key, name, mime_type, size, extension, kind, language: format.language.map(Into::into) }
    }
}

pub async fn draft(library: &Library, actor: &Actor, sent: pb::NewCard) -> Result<Card> {
    if [&sent.url, &sent.source_url, &sent.source_title, &sent.page_snapshot_key].iter().any(|field| field.is_some()) {
        return Err(invalid("fileKey: a file cannot also have `url`, `sourceUrl` or `pageSnapshotKey`"));
    }
    let (Some(name), Some(mime_type)) = (&sent.file_name, &sent.mime_type) else {
        return Err(invalid("fileKey: needs `fileName` and `mimeType`"));
    };
    fields::check_content(sent.content())?;
    let remarks = create::remarks(&sent)?;
    let described = Described::new(name, mime_type)?;
    let card_type = described.card_type;
    if ![CardType::Unspecified, card_type].contains(&sent.r#type()) {
        return Err(refuse(Reason::TypeMismatch, format!("cardType: this file makes a card of the type {card_type}")));
    }
    let uploaded =
        async |db: &mut Db| claims::uploaded(db, actor.owner, "fileKey", sent.file_key(), Purpose::Card).await;
    let stored = library.store.read(uploaded).await?;
    let etag = sent.file_etag.as_deref().map(|etag| etag.trim().trim_start_matches("W/").trim_matches('"'));
    for (field, differs) in [
        ("mimeType", described.mime_type != stored.mime_type),
        ("fileSize", sent.file_size.is_some_and(|size| size != stored.size())),
        ("fileEtag", etag.is_some() && etag != stored.etag.as_deref()),
    ] {
        if differs {
            return Err(invalid(format!("{field}: differs from the file that was uploaded")));
        }
    }
    let content =
        if card_type == CardType::Text { markdown(library, &stored).await? } else { sent.content().trim().into() };
    let file = File::new(stored.key.clone(), stored.size(), described);
    let details = Details { title: Some(file.name.clone()), file: Some(file), ..remarks };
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
    files::cleanup::abandon(library, std::slice::from_ref(&file.key)).await?;
    Err(refuse(Reason::InvalidUtf8, format!("a Markdown file must be saved as UTF-8, and {fault}")))
}
