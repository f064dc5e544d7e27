//! Reads a file: a card's own, or the one that its link led to.

use std::fs::File;

use anyhow::Context;
use teak_extract::{Document, Format, Source, Unreadable, Waveform, image_type};
use teak_proto::pb::CardType;

use super::{Work, page, pictures};
use crate::{
    cards::{
        Card,
        colors::Color,
        findings::{Picture, SavedCopy},
        stages::{ARCHIVE, ARTICLE, METADATA, RENDERABLES, Reading, Step},
        texts::{self, NewText, TextKind},
    },
    error::Result,
    files::made::Made,
    highlights,
    write::Tx,
};

const NO_TEXT: &str = "the link leads to a file with no text";
/// A first line longer than this is not a document's title.
const MAX_TITLE_BYTES: usize = 200;

/// What one pass over a file found.
#[derive(Default)]
struct Found {
    picture: Option<Picture>,
    colors: Vec<Color>,
    picture_fault: Option<Unreadable>,
    texts: Vec<NewText>,
    document: Option<Document>,
    waveform: Option<Waveform>,
    fault: Option<Unreadable>,
}

pub async fn run(work: &Work<'_>, format: Format, from_page: u32, fetched: Option<SavedCopy>) -> Result<()> {
    let details = &work.card.details;
    let copy = fetched.as_ref().or(details.found.copy.as_ref());
    let key = details.file.as_ref().map(|file| &file.key).or(copy.map(|copy| &copy.key));
    let file = work.library.files.local_copy(key.context("the card has no file")?).await?;
    let source = match (format.extension.as_str(), format.kind.as_str()) {
        ("pdf", _) => Some(Source::Pdf),
        ("gif", _) | (_, "image") => Some(Source::Image),
        (_, "motion") => Some(Source::Video),
        _ => None,
    };
    let (mut found, mut made) = (Found::default(), work.no_files());
    if let Some(source) = source.filter(|_| from_page == 0) {
        look(work, &file, source, &mut found, &mut made).await?;
    }
    if source == Some(Source::Video) || format.kind == "audio" {
        match work.extractor().waveform(&file).await? {
            Ok(None) if source.is_none() => found.fault = Some("the file has no sound".into()),
            Ok(waveform) => found.waveform = waveform,
            Err(reason) => found.fault = Some(reason),
        }
    } else if source != Some(Source::Image) {
        read_document(work, &file, format.clone(), from_page, &mut found).await?;
    }
    let stored = work.finish(made, async |tx, card| {
        if fetched.is_some() {
            if keeps_what_it_has(card, &found, tx.now) {
                return Ok(Some(Step::Summarise));
            }
            card.details.found.copy = fetched;
            card.details.stages.end(ARCHIVE, None, tx.now);
        }
        store(tx, card, found, format).await.map(Some)
    });
    stored.await
}

/// Whether a link is better off without the file that it now leads to.
fn keeps_what_it_has(card: &mut Card, found: &Found, now: i64) -> bool {
    let has_text = found.document.as_ref().is_some_and(|document| !document.text.trim().is_empty());
    let is_worse =
        !has_text && (card.article().is_some() || (card.details.found.copy.is_some() && found.picture.is_none()));
    if is_worse {
        card.details.stages.end_all(found.fault.as_deref().or(found.picture_fault.as_deref()).or(Some(NO_TEXT)), now);
    }
    is_worse || (card.article().is_some() && card.details.highlight_count > 0)
}

async fn look(work: &Work<'_>, file: &File, source: Source, found: &mut Found, made: &mut Made) -> Result<()> {
    let drawn = work.extractor().picture(file, source).await?;
    let Ok(Some(drawn)) = drawn.map_err(|reason| found.picture_fault = Some(reason)) else { return Ok(()) };
    if source != Source::Pdf {
        found.colors = drawn.colors.iter().filter_map(|code| Color::from_hex(code)).collect();
        match work.extractor().text_in_picture(file, source).await? {
            Ok(words) => found.texts.push(NewText::new(TextKind::Pictured, &words, false)),
            Err(reason) => found.fault = Some(reason),
        }
    }
    let mut original = None;
    if let Some(copy) =
        work.card.details.reading.as_ref().and_then(Reading::fetched).filter(|_| source == Source::Image)
    {
        original = image_type(&work.library.files.bytes(&copy.key).await?).map(|kind| (copy.key.clone(), kind.into()));
    }
    found.picture = Some(pictures::kept(drawn, original, made));
    Ok(())
}

async fn read_document(work: &Work<'_>, file: &File, format: Format, from_page: u32, found: &mut Found) -> Result<()> {
    let read = work.extractor().document(file, format, from_page).await?;
    let Ok(mut part) = read.map_err(|reason| found.fault = Some(reason)) else { return Ok(()) };
    let joined = work.library.store.read(async |db| {
        let mut whole = Vec::new();
        for (kind, text) in [(TextKind::Document, &part.text), (TextKind::Pictured, &part.scanned)] {
            let text = match from_page {
                0 => text,
                _ => &format!("{}\n\n{text}", texts::stored(db, &work.card, kind).await?).trim().to_owned(),
            };
            whole.push(NewText::new(kind, text, part.is_truncated));
        }
        Ok(whole)
    });
    found.texts = joined.await?;
    part.next_page.take_if(|_| found.texts[0].is_full());
    (found.fault, found.document) = (part.fault.take(), Some(part));
    Ok(())
}

async fn store(tx: &mut Tx<'_>, card: &mut Card, found: Found, format: Format) -> Result<Step> {
    let is_link = card.kind == CardType::Link;
    let had_document = card.document().is_some();
    for text in &found.texts {
        tx.put_text(card, text).await?;
    }
    let details = &mut card.details;
    if found.picture.is_some() {
        details.found.picture = found.picture;
        details.colors = if is_link { Vec::new() } else { found.colors };
    }
    details.stages.end(RENDERABLES, found.picture_fault.as_deref(), tx.now);
    if is_link && format.kind == "image" && found.picture_fault.is_some() {
        details.stages.end(METADATA, found.picture_fault.as_deref(), tx.now);
    }
    match &found.fault {
        // The link itself was read well enough.
        Some(fault) if is_link && format.kind == "image" => details.stages.remark(METADATA, fault),
        Some(fault) => details.stages.end(METADATA, Some(fault), tx.now),
        None => {}
    }
    let listens = found.waveform.is_some() && tx.library.config.reading.speech_model.is_some();
    details.found.waveform = found.waveform.or(details.found.waveform.take());
    let document =
        found.document.unwrap_or_else(|| Document { counts: details.found.counts.clone(), ..Document::default() });
    details.found.counts = document.counts;
    if is_link && card.document().is_some() {
        // The link led to a page before.
        card.details.found.texts.remove(&TextKind::Article);
        card.details.found.images.clear();
        highlights::anchor(tx, card).await?;
        let first_line = document.text.lines().next().filter(|line| !had_document && line.len() <= MAX_TITLE_BYTES);
        first_line.into_iter().for_each(|title| page::set_title(card, title));
    }
    if let Some(from_page) = document.next_page {
        return Ok(Step::File { format, from_page, fetched: None });
    }
    let lack = card.article().is_none().then(|| found.fault.as_deref().unwrap_or(NO_TEXT));
    card.details.stages.end(ARTICLE, lack, tx.now);
    Ok(if listens { Step::Transcribe { from_sample: 0 } } else { Step::Summarise })
}
