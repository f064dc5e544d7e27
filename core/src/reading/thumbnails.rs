//! An image of a person's own choosing for a link.

use teak_extract::{Source, image_type};
use teak_proto::{
    Reason,
    pb::{self, CardType},
    words::THUMBNAIL_TYPES,
};

use super::pictures;
use crate::{
    Library,
    accounts::Actor,
    cards::{Card, findings::Picture, trash, view},
    error::{Error, Result, invalid, not_found, refuse},
    files::{self, Purpose, claims, made::Made},
    store::Db,
    write::Tx,
};

const MAX_SIDE: u32 = 10_000;

async fn link(db: &mut Db, actor: &Actor, id: &str) -> Result<Card> {
    let card = Some(trash::outside(db, actor.owner, id).await?).filter(|card| card.kind == CardType::Link);
    card.ok_or_else(|| refuse(Reason::TypeMismatch, "only a link's image can be changed"))
}

pub async fn create_upload(
    library: &Library,
    actor: &Actor,
    request: pb::CreateThumbnailUploadRequest,
) -> Result<pb::CreateThumbnailUploadResponse> {
    let upload = library.write(actor, async |tx| {
        link(tx.db, actor, &request.card_id).await?;
        files::upload::reserve_thumbnail(tx, &request.mime_type, request.file_size).await
    });
    Ok(pb::CreateThumbnailUploadResponse { upload: Some(upload.await?) })
}

pub async fn set(
    library: &Library,
    actor: &Actor,
    request: pb::SetCardThumbnailRequest,
) -> Result<pb::SetCardThumbnailResponse> {
    let key = &request.file_key;
    let unchanged = library.store.read(async |db| {
        let card = link(db, actor, &request.card_id).await?;
        claims::uploaded(db, actor.owner, "fileKey", key, Purpose::Thumbnail).await.map_err(|fault| match fault {
            Error::Refused(_) => not_found("thumbnail upload"),
            broken => broken,
        })?;
        let has_it = card.file_keys().contains(key.as_str());
        Ok(if has_it { Some(view::single(library, db, actor.owner, card).await?) } else { None })
    });
    if let card @ Some(_) = unchanged.await? {
        return Ok(pb::SetCardThumbnailResponse { card });
    }
    library.limits.spend_thumbnail(actor)?;
    let mut made = Made::new(actor.owner);
    let picture = drawn(library, key, &mut made).await?;
    let renditions = made.store(library).await?;
    let card = library.write(actor, async |tx| {
        let before = link(tx.db, actor, &request.card_id).await?;
        claims::check_free(tx, "fileKey", key, Purpose::Thumbnail).await?;
        replace(tx, &before, Some(picture)).await
    });
    let card = card.await;
    files::cleanup::abandon(library, &renditions).await?;
    Ok(pb::SetCardThumbnailResponse { card: Some(card?) })
}

async fn drawn(library: &Library, key: &str, made: &mut Made) -> Result<Picture> {
    let unusable = |reason: &str| invalid(format!("fileKey: Teak cannot use this image: {reason}"));
    let mime_type =
        image_type(&library.files.bytes(key).await?).filter(|mime_type| THUMBNAIL_TYPES.contains(mime_type));
    let mime_type = mime_type.ok_or_else(|| unusable("it is not JPEG, PNG, WebP, GIF or AVIF"))?;
    let drawn = library.config.reading.extractor.picture(&library.files.local_copy(key).await?, Source::Image).await?;
    match drawn.map_err(|reason| unusable(&reason))? {
        Some(drawn) if drawn.width.max(drawn.height) <= MAX_SIDE => {
            Ok(pictures::kept(drawn, Some((key.into(), mime_type.into())), made))
        }
        _ => Err(unusable("a side may have at most 10,000 pixels")),
    }
}

pub async fn reset(
    library: &Library,
    actor: &Actor,
    request: pb::ResetCardThumbnailRequest,
) -> Result<pb::ResetCardThumbnailResponse> {
    let card = library.write(actor, async |tx| {
        let before = link(tx.db, actor, &request.card_id).await?;
        if before.details.thumbnail.is_some() {
            library.limits.spend_thumbnail(actor)?;
        }
        replace(tx, &before, None).await
    });
    Ok(pb::ResetCardThumbnailResponse { card: Some(card.await?) })
}

async fn replace(tx: &mut Tx<'_>, before: &Card, thumbnail: Option<Picture>) -> Result<pb::Card> {
    let mut card = before.clone();
    card.details.thumbnail = thumbnail;
    tx.put_card(Some(before), &mut card).await?;
    view::single(tx.library, tx.db, tx.actor.owner, card).await
}
