//! A folder of Markdown notes that Obsidian opens as a vault.

mod card;
mod names;
mod note;
mod study;

use std::collections::HashMap;

use names::Names;
use teak_proto::pb::CardType;

use super::{
    packer::Packer,
    snapshot::{Snapshot, WholeCard},
    spool::Spool,
};
use crate::{archive::Other, cards::Card, error::Result};

const ATTACHMENTS: &str = "Attachments";

pub async fn write(packer: &mut Packer<'_>, mut snapshot: Snapshot) -> Result<()> {
    let mut names = Names::default();
    let notes = name_notes(&mut snapshot.cards, &mut names).await?;
    for whole in snapshot.cards.values()? {
        let whole = whole?;
        let attached = attach_files(packer, &whole.card, &mut names).await?;
        let note = card::note(&whole, &snapshot.folders, &attached, &notes);
        let path = format!("Cards/{}.md", notes[&whole.card.id]);
        packer.add(&path, note.as_bytes()).await?;
        packer.count_card().await?;
    }
    for study in snapshot.studies.values()? {
        let study = study?;
        let file = packer.attach(&study.book.file.key, |name| attachment(&mut names, name)).await?;
        packer.counts.files_omitted += u64::from(file.is_none());
        if let Some(note) = study::note(&study, file.as_ref().map(|file| file.path.as_str())) {
            let path = format!("Books/{}.md", names.note(&study.book.title()));
            packer.add(&path, note.as_bytes()).await?;
        }
    }
    let mut bookless = Vec::new();
    for other in snapshot.rest.values()? {
        if let Other::Word { book: None, word } = other? {
            bookless.push(word);
        }
    }
    if !bookless.is_empty() {
        let path = format!("{}.md", names.note("Vocabulary"));
        packer.add(&path, (study::words(&bookless) + "\n").as_bytes()).await?;
    }
    Ok(())
}

/// By card id. All are named before any is written, since a note may link to a later one.
async fn name_notes(cards: &mut Spool<WholeCard>, names: &mut Names) -> Result<HashMap<String, String>> {
    let mut notes = HashMap::new();
    for whole in cards.values()? {
        let card = whole?.card;
        let name = names.note(&card::title(&card));
        notes.insert(card.id, name);
        tokio::task::yield_now().await;
    }
    Ok(notes)
}

fn attachment(names: &mut Names, name: &str) -> String {
    format!("{ATTACHMENTS}/{}", names.file(name))
}

async fn attach_files(packer: &mut Packer<'_>, card: &Card, names: &mut Names) -> Result<card::Attached> {
    let mut attached = card::Attached::default();
    // A text card's file is its content.
    if let Some(original) = card.details.file.as_ref().filter(|_| card.kind != CardType::Text) {
        let file = packer.attach_original(&original.key, |_| attachment(names, &original.name)).await?;
        attached.original = file.map(|file| file.path);
    }
    for (image_name, key) in &card.details.found.images {
        if let Some(file) = packer.attach(key, |name| attachment(names, &format!("{image_name}-{name}"))).await? {
            attached.images.insert(image_name.clone(), file.path);
        }
    }
    Ok(attached)
}
