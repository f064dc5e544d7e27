//! A card, as callers see it.

use teak_proto::pb::{self, CardType, FieldGroup};

use super::{Card, card::Stage, links};
use crate::{Library, error::Result, files, store::Db};

const EVERY_GROUP: [FieldGroup; 3] = [FieldGroup::Content, FieldGroup::Metadata, FieldGroup::Processing];

/// The base fields, and the groups asked for.
pub fn listed(library: &Library, card: Card, groups: &[FieldGroup]) -> pb::Card {
    let metadata = groups.contains(&FieldGroup::Metadata).then(|| metadata(library, &card));
    let processing = groups.contains(&FieldGroup::Processing).then(|| processing(&card));
    let is_hidden = card.is_hidden();
    let details = card.details;
    let content = pb::CardContent { content: card.content, notes: details.notes, ai_summary: None };
    pb::Card {
        app_url: format!("{}/?card={}", library.config.public_url, card.id),
        id: card.id,
        r#type: card.kind.into(),
        url: details.url,
        metadata_title: details.title,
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
    let colors = card.details.colors.iter().map(|color| pb::Color { hex: color.hex.clone(), name: color.name.clone() });
    let of_file = card.details.file.clone().map(|file| pb::CardMetadata {
        file_url: Some(files::download::url(library, &file.key, &file.name)),
        file_preview: (file.extension == "gif").then(|| pb::FilePreview { animated: Some(true), ..Default::default() }),
        file_name: Some(file.name),
        mime_type: Some(file.mime_type),
        file_extension: Some(file.extension),
        file_kind: Some(file.kind),
        file_language: file.language,
        file_size: Some(file.size),
        ..Default::default()
    });
    pb::CardMetadata { colors: colors.collect(), is_deleted: card.trashed_at.is_some(), ..of_file.unwrap_or_default() }
}

fn processing(card: &Card) -> pb::CardProcessing {
    let stages = card.details.stages.iter().map(|(name, stage)| {
        let stage = match *stage {
            Stage::Pending => pb::Stage { status: "pending".into(), ..Default::default() },
            Stage::Completed { at } => pb::Stage {
                status: "completed".into(),
                completed_at: Some(at),
                confidence: Some(1.0),
                ..Default::default()
            },
        };
        (name.clone(), stage)
    });
    let mut processing = pb::CardProcessing { processing_status: stages.collect(), ..Default::default() };
    if card.kind == CardType::Link {
        processing.metadata_status = processing.processing_status.get("metadata").map(|stage| stage.status.clone());
    }
    processing
}
