//! Reading one card.

use std::ops::Range;

use teak_extract::{MAX_TEXT_CHARS, markdown};
use teak_proto::{
    Reason,
    pb::{self, CardType, ContentKind},
};

use super::{Card, Facet, findings::image_name, storage, texts, view, web_url};
use crate::{
    Library,
    accounts::Actor,
    error::{Result, refuse},
    files::download,
    ids::DAY,
    store::{Db, sql},
};

pub async fn get(library: &Library, actor: &Actor, request: pb::GetCardRequest) -> Result<pb::GetCardResponse> {
    let card = library.store.read(async |db| {
        let card = storage::live(db, actor.owner, &request.card_id).await?;
        view::single(library, db, actor.owner, card).await
    });
    Ok(pb::GetCardResponse { card: Some(card.await?) })
}

pub async fn content(
    library: &Library,
    actor: &Actor,
    request: pb::GetCardContentRequest,
) -> Result<pb::GetCardContentResponse> {
    let found = library.store.snapshot(async |db| {
        let card = storage::live(db, actor.owner, &request.card_id).await?;
        let kinds = match request.kind() {
            ContentKind::Unspecified => &[ContentKind::Document, ContentKind::Transcript, ContentKind::Content][..],
            one => &[one],
        };
        for &kind in kinds {
            if let Some((text, truncated)) = text_of(library, db, &card, kind).await? {
                let char_count = text.chars().count() as u32;
                return Ok(pb::GetCardContentResponse {
                    card_id: card.id,
                    kind: kind.into(),
                    char_count,
                    text,
                    truncated,
                });
            }
        }
        let which = match request.kind() {
            ContentKind::Unspecified if card.article().is_some() => " but its article; ask for the kind article".into(),
            ContentKind::Unspecified => String::new(),
            kind => format!(" of the kind {kind}"),
        };
        Err(refuse(Reason::NoContent, format!("this {} card has no stored text{which}", card.kind)))
    });
    found.await
}

/// The text, and whether it was cut short.
async fn text_of(library: &Library, db: &mut Db, card: &Card, kind: ContentKind) -> Result<Option<(String, bool)>> {
    let found = &card.details.found;
    let stored = match kind {
        ContentKind::Article => card.article(),
        ContentKind::Document => card.document(),
        ContentKind::Transcript => {
            return Ok(found.transcript.as_ref().map(|text| (text.clone(), text.chars().count() >= MAX_TEXT_CHARS)));
        }
        _ => return Ok(matches!(card.kind, CardType::Text | CardType::Quote).then(|| (card.content.clone(), false))),
    };
    let Some((kind, digest)) = stored else { return Ok(None) };
    let text = texts::stored(db, card, kind).await?;
    Ok(Some((Served::new(library, card, &text).text, digest.is_truncated)))
}

/// An article or a document as it is handed out, with the addresses of Teak's own copies of its pictures.
pub struct Served {
    pub text: String,
    /// The bytes of each address that was replaced, and where the new one ends.
    replaced: Vec<(Range<usize>, usize)>,
}

impl Served {
    pub fn new(library: &Library, card: &Card, stored: &str) -> Self {
        let copies = &card.details.found.images;
        let images = if copies.is_empty() { Vec::new() } else { markdown::images(stored) };
        let (mut text, mut replaced, mut copied) = (String::new(), Vec::new(), 0);
        for (address, place) in images {
            if let Some(key) = copies.get(&image_name(&address)) {
                text += &stored[copied..place.start];
                text += &download::url_lasting(library, key, "image", 7 * DAY);
                copied = place.end;
                replaced.push((place, text.len()));
            }
        }
        Self { text: text + &stored[copied..], replaced }
    }

    /// Where a byte of the stored text is now. One within an address goes to the end of that.
    pub fn offset(&self, stored: usize) -> usize {
        let last = self.replaced.iter().rfind(|(old, _)| old.start < stored);
        last.map_or(stored, |(old, new_end)| new_end + stored.saturating_sub(old.end))
    }
}

pub async fn saved_copy(
    library: &Library,
    actor: &Actor,
    request: pb::GetSavedCopyRequest,
) -> Result<pb::GetSavedCopyResponse> {
    let card = library.store.read(async |db| storage::live(db, actor.owner, &request.card_id).await).await?;
    let copy = card.details.found.copy.ok_or_else(|| refuse(Reason::NoContent, "this card has no saved copy"))?;
    Ok(pb::GetSavedCopyResponse { url: download::url(library, &copy.key, "copy") })
}

pub async fn duplicate(
    library: &Library,
    actor: &Actor,
    request: pb::FindDuplicateRequest,
) -> Result<pb::FindDuplicateResponse> {
    let url = web_url::field("url", &request.url, 8192)?;
    let hash = web_url::parse(&url).map(|url| web_url::same_link_hash(&url)).unwrap_or_default();
    let card = library.store.read(async |db| newest_with_link(db, actor.owner, &hash).await).await?;
    Ok(pb::FindDuplicateResponse { card_id: card.map(|card| card.id) })
}

/// Archive counts, and Trash does not.
pub async fn newest_with_link(db: &mut Db, owner: i64, hash: &str) -> Result<Option<Card>> {
    let newest = sql!(
        "SELECT key FROM cards WHERE key IN (?) AND trashed_at IS NULL ORDER BY saved_at DESC, key DESC LIMIT 1",
        Facet::SameLink.holders(owner, hash),
    );
    let keys = newest.integers(db).await?;
    Ok(storage::by_keys(db, &keys).await?.pop())
}
