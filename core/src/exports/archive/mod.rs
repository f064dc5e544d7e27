//! Teak's archive: the published entries, and the `extras/` that [`crate::archive`] describes.

mod bookmarks;
mod published;
mod table;

use std::{io::Write, mem};

use anyhow::Context;
use bookmarks::Bookmarks;
use published::{Published, Stamp, portable_name};
use serde_json::json;
use table::Table;
use teak_proto::pb::CardType;

use super::{
    Counts, KEPT_FOR,
    packer::Packer,
    snapshot::{Folders, Snapshot, Study, WholeCard, book_name},
    spool::{Spool, rewound, scratch},
};
use crate::{
    archive::{ArchivedFolder, CardExtras, ExtraFile, Other},
    books::Book,
    cards::{Card, Details},
    error::Result,
    ids,
};

pub async fn write(packer: &mut Packer<'_>, mut snapshot: Snapshot) -> Result<()> {
    write_cards(packer, &mut snapshot).await?;
    let (mut before, mut after) = (Spool::new()?, Spool::new()?);
    for folder in &snapshot.folders.all {
        push_folder(folder.archived(), &mut before, &mut after)?;
    }
    for study in snapshot.studies.values()? {
        let book = study?.book;
        if !book.is_edition() {
            after.push(&upload(packer, book).await?)?;
        }
    }
    for study in snapshot.studies.values()? {
        push_marks(study?, &mut after)?;
    }
    for other in snapshot.rest.values()? {
        after.push(&other?)?;
    }
    packer.add_file("extras/before.jsonl", before.file()?).await?;
    packer.add_file("extras/after.jsonl", after.file()?).await?;
    let manifest = manifest(packer.counts, ids::now());
    packer.add("manifest.json", manifest.as_bytes()).await
}

fn manifest(Counts { cards, files_included, files_omitted, .. }: Counts, now: i64) -> String {
    let manifest = json!({
        "exportVersion": 1,
        "schemaVersion": 2,
        "appName": "Teak",
        "createdAt": Stamp::at(now),
        "expiresAt": Stamp::at(now + KEPT_FOR),
        "retentionMs": KEPT_FOR,
        "counts": { "cards": cards, "filesIncluded": files_included, "filesOmitted": files_omitted },
    });
    format!("{manifest:#}\n")
}

/// A card's files go first, so that no entry names one that is not there.
async fn write_cards(packer: &mut Packer<'_>, snapshot: &mut Snapshot) -> Result<()> {
    let (mut list, mut table, mut bookmarks) = (scratch()?, Table::new()?, Bookmarks::new()?);
    list.write_all(b"{\"cards\":[")?;
    for whole in snapshot.cards.values()? {
        let whole = whole?;
        let files = attach_files(packer, &whole.card).await?;
        let published = Published::new(&whole, &files, snapshot);
        list.write_all(if packer.counts.processed == 0 { "\n" } else { ",\n" }.as_bytes())?;
        serde_json::to_writer(&mut list, &published).context("cannot write a card")?;
        table.push(&published)?;
        bookmarks.push(&whole.card, &snapshot.folders)?;
        let path = format!("extras/cards/{}.json", whole.card.id);
        let extras = serde_json::to_vec(&extras(whole, files, &snapshot.folders)).context("cannot encode a card")?;
        packer.add(&path, &extras).await?;
        packer.count_card().await?;
    }
    list.write_all(b"\n]}\n")?;
    packer.add_file("cards.json", rewound(&mut list)?).await?;
    packer.add_file("cards.csv", table.finish()?).await?;
    let bookmarks = tokio::task::block_in_place(|| bookmarks.finish(&snapshot.folders))?;
    packer.add_file("bookmarks.html", bookmarks).await
}

async fn attach_files(packer: &mut Packer<'_>, card: &Card) -> Result<Vec<ExtraFile>> {
    let mut files = Vec::new();
    for key in card.file_keys() {
        let file = match card.details.file.as_ref().filter(|file| file.key == key && card.kind != CardType::Text) {
            Some(original) => {
                packer.attach_original(key, |_| format!("files/{}-{}", card.id, portable_name(&original.name))).await?
            }
            None => packer.attach(key, |name| extra_path(&card.id, files.len(), name)).await?,
        };
        files.extend(file);
    }
    Ok(files)
}

fn extra_path(holder_id: &str, number: usize, name: &str) -> String {
    format!("extras/files/{holder_id}-{number}-{}", portable_name(name))
}

fn extras(
    WholeCard { mut card, texts, highlights }: WholeCard,
    files: Vec<ExtraFile>,
    folders: &Folders,
) -> CardExtras {
    let kept_out = mem::take(&mut card.details.kept_out);
    let kept_out = kept_out.into_iter().filter_map(|(id, since)| Some((folders.name(&id)?, since))).collect();
    let details = Details { url: None, notes: None, tags: Vec::new(), folders: Vec::new(), kept_out, ..card.details };
    let highlights = highlights.into_iter().map(|(_, extras)| extras).collect();
    CardExtras { details, archived_at: card.archived_at, texts, highlights, files }
}

fn push_folder(folder: ArchivedFolder, before: &mut Spool<Other>, after: &mut Spool<Other>) -> Result<()> {
    if folder.query.is_none() {
        let (name, color, created_at) = (folder.name.clone(), folder.color.clone(), folder.created_at);
        before.push(&Other::Folder { folder: ArchivedFolder { name, color, created_at, ..Default::default() } })?;
    }
    if folder.query.is_some() || folder.auto_file_query.is_some() || !folder.auto_tags.is_empty() {
        after.push(&Other::FolderRules { folder })?;
    }
    Ok(())
}

async fn upload(packer: &mut Packer<'_>, book: Book) -> Result<Other> {
    let file = packer.attach(&book.file.key, |name| extra_path(&book.id, 0, name)).await?;
    packer.counts.files_omitted += u64::from(file.is_none());
    Ok(Other::Book { book: Book { contents: None, incoming: None, ..book }, files: file.into_iter().collect() })
}

fn push_marks(study: Study, after: &mut Spool<Other>) -> Result<()> {
    let book = book_name(&study.book);
    if let Some(progress) = study.progress {
        after.push(&Other::Progress { book: book.clone(), progress })?;
    }
    for (_, highlight) in study.highlights {
        after.push(&Other::Highlight { book: book.clone(), highlight })?;
    }
    for insight in study.insights {
        let questions = study.questions.iter().filter(|question| question.insight == insight.key).cloned().collect();
        after.push(&Other::Insight { book: book.clone(), insight, questions })?;
    }
    Ok(())
}
