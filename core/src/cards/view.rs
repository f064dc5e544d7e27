//! A card, as callers see it.

use teak_proto::pb::{self, CardType, FieldGroup};

use super::{Card, file::File, links, stages::METADATA};
use crate::{Library, error::Result, files::download, store::Db};

const WORDS_A_MINUTE: u32 = 230;
const EVERY_GROUP: [FieldGroup; 3] = [FieldGroup::Content, FieldGroup::Metadata, FieldGroup::Processing];

/// The base fields, and the groups asked for.
pub fn listed(library: &Library, card: Card, groups: &[FieldGroup]) -> pb::Card {
    let metadata = groups.contains(&FieldGroup::Metadata).then(|| metadata(library, &card));
    let processing = groups.contains(&FieldGroup::Processing).then(|| processing(&card));
    let is_hidden = card.is_hidden();
    let details = card.details;
    let content = pb::CardContent { content: card.content, notes: details.notes, ai_summary: details.found.summary };
    pb::Card {
        app_url: format!("{}/?card={}", library.config.public_url, card.id),
        id: card.id,
        r#type: card.kind.into(),
        url: details.url,
        metadata_title: details.title,
        metadata_description: details.found.preview.description,
        highlight_count: details.highlight_count,
        source_url: details.source_url,
        source_title: details.source_title,
        tags: details.tags,
        ai_tags: details.ai_tags,
        folder_ids: details.folders,
        is_favorited: card.is_favorited,
        is_archived: card.archived_at.is_some(),
        is_pinned: card.pin_position.is_some(),
        is_hidden,
        created_at: card.created_at,
        updated_at: card.updated_at,
        saved_at: card.saved_at,
        completed_at: card.completed_at,
        content: groups.contains(&FieldGroup::Content).then_some(content),
        metadata,
        processing,
        ..Default::default()
    }
}

pub fn full(library: &Library, card: Card) -> pb::Card {
    let archival = Some(pb::CardArchival { archived_at: card.archived_at });
    pb::Card { archival, ..listed(library, card, &EVERY_GROUP) }
}

/// A full card with its links, for a call that answers with one card.
pub async fn single(library: &Library, db: &mut Db, owner: i64, card: Card) -> Result<pb::Card> {
    let links = Some(links::of(db, owner, &card).await?);
    Ok(pb::Card { links, ..full(library, card) })
}

fn metadata(library: &Library, card: &Card) -> pb::CardMetadata {
    let (details, found) = (&card.details, &card.details.found);
    let colors = details.colors.iter().map(|color| pb::Color { hex: color.hex.clone(), name: color.name.clone() });
    let rendition = |at: usize, name| Some(download::url(library, card.picture()?.renditions.get(at)?, name));
    let bars = |bars: &[u8]| bars.iter().map(|&bar| bar.into()).collect();
    pb::CardMetadata {
        detail_url: rendition(0, "detail"),
        thumbnail_url: rendition(1, "thumbnail"),
        compact_url: rendition(2, "compact"),
        placeholder_url: rendition(3, "placeholder"),
        colors: colors.collect(),
        audio_waveform: found
            .waveform
            .as_ref()
            .map(|wave| pb::Waveform { grid: bars(&wave.grid), detail: bars(&wave.detail) }),
        is_deleted: card.trashed_at.is_some(),
        ..match &details.file {
            Some(file) => of_file(library, card, file.clone()),
            None => of_link(library, card),
        }
    }
}

fn of_file(library: &Library, card: &Card, file: File) -> pb::CardMetadata {
    let (counts, picture) = (&card.details.found.counts, card.picture().filter(|_| card.kind != CardType::Document));
    let preview = pb::FilePreview {
        animated: (file.extension == "gif").then_some(true),
        page_count: counts.pages,
        slide_count: counts.slides,
        archive_file_count: counts.files,
        archive_directory_count: counts.directories,
        inspected_entry_count: counts.files.zip(counts.directories).map(|(files, directories)| files + directories),
        color_variable_count: counts.color_variables,
    };
    pb::CardMetadata {
        file_url: Some(download::url(library, &file.key, &file.name)),
        file_preview: (preview != pb::FilePreview::default()).then_some(preview),
        file_name: Some(file.name),
        mime_type: Some(file.mime_type),
        file_extension: Some(file.extension),
        file_kind: Some(file.kind),
        file_language: file.language,
        file_size: Some(file.size),
        file_width: picture.map(|picture| picture.width),
        file_height: picture.map(|picture| picture.height),
        ..Default::default()
    }
}

fn of_link(library: &Library, card: &Card) -> pb::CardMetadata {
    let (found, preview) = (&card.details.found, card.details.found.preview.clone());
    let image = card.picture().map(|picture| pb::PreviewMedia {
        r#type: "image".into(),
        url: download::url(library, &picture.renditions[0], "image"),
        content_type: Some(picture.mime_type.clone()),
        width: Some(picture.width),
        height: Some(picture.height),
        ..Default::default()
    });
    let size =
        |words: u32| pb::ArticleSize { word_count: words, reading_minutes: words.div_ceil(WORDS_A_MINUTE).max(1) };
    pb::CardMetadata {
        link_preview_title: preview.title,
        link_preview_description: preview.description,
        link_site_name: preview.site_name,
        link_author: preview.author,
        link_publisher: preview.publisher,
        link_published_at: preview.published_at,
        link_category: preview.category,
        link_price: preview.price.map(|price| pb::Price { amount: price.amount, currency: price.currency }),
        link_facts: preview.facts.into_iter().map(|fact| pb::Fact { label: fact.label, value: fact.value }).collect(),
        link_favicon_url: found.icon.as_ref().map(|key| download::url(library, key, "icon")),
        link_preview_image_url: image.as_ref().map(|image| image.url.clone()),
        link_preview_media: image.into_iter().collect(),
        thumbnail_overridden: card.details.thumbnail.is_some(),
        article: card.article().map(|(_, digest)| size(digest.words)),
        archive: found.copy.as_ref().map(|copy| pb::SavedCopy {
            kind: if copy.is_full { "full" } else { "text_only" }.into(),
            bytes: copy.bytes,
            captured_at: copy.captured_at,
        }),
        ..Default::default()
    }
}

fn processing(card: &Card) -> pb::CardProcessing {
    let processing_status = card.details.stages.shown();
    let metadata = processing_status.get(METADATA).filter(|_| card.kind == CardType::Link);
    pb::CardProcessing {
        ai_transcript: card.details.found.transcript.clone(),
        metadata_status: metadata.map(|stage| stage.status.replace("in_progress", "pending")),
        processing_status,
    }
}
