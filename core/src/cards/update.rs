//! Changing a card.

use teak_proto::{
    Reason,
    pb::{self, CardType},
};

use super::{
    Card, MAX_TITLE_CHARS,
    colors::Color,
    fields,
    findings::Findings,
    palette::{self, MAX_COLORS},
    pins, quote, storage, trash, view,
};
use crate::{
    Library,
    accounts::Actor,
    error::{Result, invalid, refuse},
    folders, tags, text,
    write::Tx,
};

const MAX_TAGS_AT_ONCE: usize = 20;

pub async fn update(
    library: &Library,
    actor: &Actor,
    request: pb::UpdateCardRequest,
) -> Result<pb::UpdateCardResponse> {
    let card = library.write(actor, async |tx| {
        let card = change(tx, &request.card_id, request.changes.unwrap_or_default()).await?;
        view::single(library, tx.db, actor.owner, card).await
    });
    Ok(pb::UpdateCardResponse { card: Some(card.await?) })
}

pub async fn set_done(
    library: &Library,
    actor: &Actor,
    request: pb::SetCardDoneRequest,
) -> Result<pb::SetCardDoneResponse> {
    let card = library.write(actor, async |tx| {
        let before = trash::outside(tx.db, actor.owner, &request.card_id).await?;
        if before.kind != CardType::Link {
            return Err(refuse(Reason::TypeMismatch, "only a link can be marked done"));
        }
        let completed_at = request.done.then(|| before.completed_at.unwrap_or(tx.now));
        let mut card = Card { completed_at, ..before.clone() };
        tx.put_card(Some(&before), &mut card).await?;
        view::single(library, tx.db, actor.owner, card).await
    });
    Ok(pb::SetCardDoneResponse { card: Some(card.await?) })
}

/// Works on a copy, so that a refusal changes nothing.
pub async fn change(tx: &mut Tx<'_>, id: &str, changes: pb::CardChanges) -> Result<Card> {
    if changes == pb::CardChanges::default() {
        return Err(invalid("nothing to change: send at least one field"));
    }
    let before = storage::live(tx.db, tx.actor.owner, id).await?;
    let mut card = before.clone();
    change_tags(&mut card, &changes)?;
    change_text(&mut card, &changes)?;
    change_colors(&mut card, &changes)?;
    follow_text(&before, &mut card, tx.now)?;
    card.is_favorited = changes.is_favorited.unwrap_or(card.is_favorited);
    match changes.is_archived {
        Some(true) => (card.archived_at, card.pin_position) = (card.archived_at.or(Some(tx.now)), None),
        Some(false) => card.archived_at = None,
        None => {}
    }
    if let Some(pinned) = changes.is_pinned {
        pins::set(tx, &mut card, pinned).await?;
    }
    if let Some(ids) = &changes.folder_ids {
        folders::members::replace(tx, &mut card, &ids.values).await?;
    }
    tx.put_card(Some(&before), &mut card).await?;
    Ok(card)
}

/// Has a new address or new content read.
pub fn follow_text(before: &Card, card: &mut Card, now: i64) -> Result<()> {
    if card.kind == CardType::Link && card.details.url != before.details.url {
        forget_page(card)?;
        card.start_reading(true, now);
    } else if card.content != before.content {
        card.read_edit(now);
    }
    Ok(())
}

fn forget_page(card: &mut Card) -> Result<()> {
    let details = &mut card.details;
    if details.highlight_count > 0 {
        return Err(refuse(Reason::Conflict, "url: the card has highlights in its present page; delete them first"));
    }
    details.title.take_if(|_| details.title_is_read);
    (details.found, details.ai_tags) = (Findings::default(), Vec::new());
    (details.page_snapshot, details.thumbnail, details.paper) = (None, None, None);
    Ok(())
}

/// The values of a list that may be left out, but not be empty or too long.
fn some<'a>(name: &str, list: &'a Option<pb::Strings>, max: usize) -> Result<&'a [String]> {
    match list {
        Some(list) if (1..=max).contains(&list.values.len()) => Ok(&list.values),
        Some(_) => Err(invalid(format!("{name}: send 1 to {max} values"))),
        None => Ok(&[]),
    }
}

fn change_tags(card: &mut Card, changes: &pb::CardChanges) -> Result<()> {
    let details = &mut card.details;
    let own = changes.tags.as_ref().map_or(&details.tags, |tags| &tags.values);
    details.tags = tags::tidy(own.iter().chain(some("tags", &changes.add_tags, MAX_TAGS_AT_ONCE)?))?;
    let unwanted = some("tags", &changes.remove_tags, MAX_TAGS_AT_ONCE)?;
    tags::remove(&mut details.tags, unwanted);
    tags::reject(details, unwanted);
    tags::reject(details, some("removeAiTags", &changes.remove_ai_tags, tags::MAX_PER_CARD)?);
    Ok(())
}

fn change_text(card: &mut Card, changes: &pb::CardChanges) -> Result<()> {
    let details = &mut card.details;
    if let Some(url) = &changes.url {
        details.url = Some(fields::url(url)?);
    }
    if let Some(notes) = &changes.notes {
        details.notes = fields::notes(notes)?;
    }
    if let Some(title) = &changes.metadata_title {
        (details.title, details.title_is_read) = (text::label(title, MAX_TITLE_CHARS), false);
    }
    let Some(content) = &changes.content else { return Ok(()) };
    fields::check_content(content)?;
    let content = match (card.kind, text::non_blank(content)) {
        (CardType::Text, _) => content.clone(),
        (_, None) => return Err(invalid("content: may be blank only on a text card")),
        (CardType::Quote, Some(trimmed)) => quote::unquote(trimmed).unwrap_or_else(|| trimmed.into()),
        (_, Some(trimmed)) => trimmed.into(),
    };
    if card.kind == CardType::Palette && content != card.content {
        // Colours that were added or removed by hand stay so.
        let [old, new] =
            [&card.content, &content].map(|text| palette::read(text, details.notes.as_deref(), &details.tags).colors);
        let has = |colors: &[Color], color: &Color| colors.iter().any(|other| other.hex == color.hex);
        let written = new.iter().filter(|color| has(&details.colors, color) || !has(&old, color));
        let by_hand = details.colors.iter().filter(|color| !has(&old, color) && !has(&new, color));
        let colors: Vec<Color> = written.chain(by_hand).take(MAX_COLORS).cloned().collect();
        if !colors.is_empty() {
            details.colors = colors;
        }
    }
    card.content = content;
    Ok(())
}

fn change_colors(card: &mut Card, changes: &pb::CardChanges) -> Result<()> {
    let parse = |name, list| -> Result<Vec<Color>> {
        let not_hex = |code| invalid(format!("{name}: `{code}` is not a hex colour, such as #FF5500"));
        some(name, list, MAX_COLORS)?.iter().map(|code| Color::from_hex(code).ok_or_else(|| not_hex(code))).collect()
    };
    let (removed, added) = (parse("removeColors", &changes.remove_colors)?, parse("addColors", &changes.add_colors)?);
    if removed.is_empty() && added.is_empty() {
        return Ok(());
    }
    if card.kind != CardType::Palette {
        return Err(refuse(Reason::TypeMismatch, "only a palette's colours can be changed"));
    }
    let colors = &mut card.details.colors;
    colors.retain(|color| !removed.iter().any(|unwanted| unwanted.hex == color.hex));
    for color in added {
        if !colors.iter().any(|present| present.hex == color.hex) {
            colors.push(color);
        }
    }
    if !(1..=MAX_COLORS).contains(&colors.len()) {
        return Err(invalid(format!(
            "a palette holds 1 to {MAX_COLORS} colours, and this would leave {}",
            colors.len()
        )));
    }
    Ok(())
}
