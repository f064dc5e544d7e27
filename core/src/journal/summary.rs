//! An entry in words. They are chosen when it is read, so that they name no card that has since been hidden.

use diesel::sql_types::{BigInt, Text};
use serde_json::Value;

use super::{
    Change, Entry, Kind, UNDO,
    fields::{self, Fields},
    things,
};
use crate::{
    books::Book,
    error::Result,
    store::{Db, sql},
    text,
};

const HIDDEN: &str = "a hidden card";

/// What a person calls each field. One that is not here is Teak's own bookkeeping.
pub fn field_name(field: &str) -> Option<&str> {
    Some(match field {
        "url" => "address",
        "colors" => "colours",
        "color" => "colour",
        "is_favorited" => "favorite mark",
        "pin_position" => "pin",
        "completed_at" => "done mark",
        "archived_at" => "place in Archive",
        "trashed_at" => "place in Trash",
        "auto_tags" | "auto_file_query" | "auto_file_enabled" => "rules",
        "daily_new_cap" => "daily cap",
        "filters_rare_words" => "rare-word filter",
        "quote" => "passage",
        "content" | "notes" | "note" | "title" | "tags" | "folders" | "thumbnail" | "name" | "query" | "authors"
        | "translation" | "definition" | "schedule" => field,
        _ => return None,
    })
}

fn quoted(text: &str) -> String {
    let line = text::collapsed(text::cut(text, 200));
    let shown = text::cut(&line, 60);
    format!("“{shown}{}”", if shown.len() < line.len() { "…" } else { "" })
}

pub fn listed(mut items: Vec<String>) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

fn counted(kind: Kind, count: i64) -> String {
    format!("{count} {}{}", kind.noun(), if count == 1 { "" } else { "s" })
}

/// `known` is what the journal has of a thing that may be gone.
async fn own_name(db: &mut Db, kind: Kind, key: i64, known: Option<&Fields>) -> Result<String> {
    let thing = things::load(db, kind, key).await?;
    let fields = thing.as_ref().map(|thing| &thing.fields).or(known);
    let named = |field| fields.and_then(|fields| fields::get(fields, field).as_str()).map(quoted);
    let name = match (kind, &thing) {
        (_, Some(things::Thing { card: Some(card), .. })) if card.is_hidden() => Some(HIDDEN.into()),
        // A link in a note holds the title of another card, which may be hidden.
        (_, Some(things::Thing { card: Some(card), .. })) => {
            let opening = crate::cards::links::rewritten(card.heading().unwrap_or(&card.content), |_, _| "…".into());
            text::non_blank(&opening).map(quoted)
        }
        (Kind::Book, Some(thing)) => Some(quoted(&fields::into::<Book>(thing.fields.clone())?.title())),
        (Kind::Folder, _) => named("name").map(|name| format!("the folder {name}")),
        (Kind::Word, _) => named("word").map(|word| format!("the word {word}")),
        (Kind::Insight, _) if fields.is_some_and(|fields| !fields::get(fields, "review").is_null()) => {
            Some("a chapter review".into())
        }
        (Kind::Insight, _) => Some("an insight".into()),
        (Kind::BookHighlight, _) => Some("a highlight".into()),
        (Kind::Progress, _) => Some("the reading position".into()),
        (Kind::Settings, _) => Some("the vocabulary settings".into()),
        _ => None,
    };
    Ok(name.unwrap_or_else(|| format!("a {}", kind.noun())))
}

/// Such as "a highlight in “Tides”".
pub(super) async fn name(db: &mut Db, change: &Change) -> Result<String> {
    let subject = change.subject;
    let own = own_name(db, subject.kind, subject.key, change.before.as_ref()).await?;
    Ok(match subject.kind.parent().filter(|parent| parent.has_trash()).zip(subject.parent) {
        Some((kind, key)) => format!("{own} in {}", own_name(db, kind, key, None).await?),
        None => own,
    })
}

fn sentence(change: &Change, what: &str, is_single: bool) -> String {
    let (before, after) = match (&change.before, &change.after) {
        (_, Some(after)) if change.subject.kind == Kind::Progress => {
            let place = fields::get(after, "chapter_slug").as_str().map(|slug| format!(" to {slug}"));
            return format!("Moved {what}{}", place.unwrap_or_default());
        }
        (None, _) if change.subject.kind == Kind::Folder => return format!("Made {what}"),
        (None, _) => return format!("Saved {what}"),
        (_, None) => return format!("Deleted {what}"),
        (Some(before), Some(after)) => (before, after),
    };
    let mut names: Vec<String> = before.keys().filter_map(|field| field_name(field)).map(Into::into).collect();
    names.dedup();
    let is_set = |field| after.get(field).map(|value| !matches!(value, Value::Null | Value::Bool(false)));
    let is_alone = is_single && names.len() == 1;
    match (is_set("trashed_at"), is_set("archived_at")) {
        (Some(true), _) => format!("Moved {what} to Trash"),
        (Some(false), _) => format!("Took {what} out of Trash"),
        _ if !is_single && names != ["folders"] && names != ["pin"] => format!("Changed {what}"),
        _ if after.contains_key("saved_at") => format!("Saved {what} again"),
        (_, Some(true)) if is_alone => format!("Archived {what}"),
        (_, Some(false)) if is_alone => format!("Took {what} out of Archive"),
        _ if is_alone && after.contains_key("schedule") => format!("Answered {what}"),
        _ if is_alone && is_set("is_favorited") == Some(true) => format!("Made {what} a favorite"),
        _ if names.is_empty() => format!("Changed {what}"),
        _ => format!("Changed the {} of {what}", listed(names)),
    }
}

/// What a tag operation did, as its first card shows.
fn retagging(change: &Change, what: &str) -> Option<String> {
    let (before, after) = change.before.as_ref().zip(change.after.as_ref())?;
    let moved = |from: &Fields, to: &Fields| {
        ["tags", "ai_tags"].iter().find_map(|list| {
            fields::beyond(fields::get(from, list), fields::get(to, list)).next()?.as_str().map(quoted)
        })
    };
    Some(match (moved(before, after)?, moved(after, before)) {
        (old, Some(new)) => format!("Turned the tag {old} into {new} on {what}"),
        (old, None) => format!("Took the tag {old} off {what}"),
    })
}

pub(super) async fn of(db: &mut Db, entry: &Entry) -> Result<String> {
    let counts =
        sql!("SELECT kind, count(DISTINCT subject) FROM journal_changes WHERE ? GROUP BY kind", entry.changes());
    let counts = counts.rows::<(Text, BigInt), (String, i64)>(db).await?;
    let mut counts: Vec<(Kind, i64)> =
        counts.into_iter().filter_map(|(kind, count)| Some((Kind::of_table(&kind)?, count))).collect();
    let is_retagging = entry.action == "start_tag_operation";
    counts.sort_by_key(|&(kind, _)| (is_retagging && kind != Kind::Card, kind as usize));
    let Some(&(kind, count)) = counts.first() else {
        return Ok(match entry.action.as_str() {
            "delete_card" => "Deleted a card, which is now gone for good",
            "delete_book" => "Deleted a book, which is now gone for good",
            _ => "Changed something that has since been deleted for good",
        }
        .into());
    };
    let first =
        Change::load(db, sql!("? AND kind = ? ORDER BY place LIMIT 1", entry.changes(), kind.table())).await?.pop();
    let Some(first) = first else { return Ok(String::new()) };
    let what = if count == 1 { name(db, &first).await? } else { counted(kind, count) };
    let others: Vec<String> = counts[1..].iter().map(|&(kind, count)| counted(kind, count)).collect();
    let all = || listed([vec![what.clone()], others.clone()].concat());
    let said = match entry.action.as_str() {
        "start_import" => return Ok(format!("Imported {}", all())),
        UNDO => return Ok(format!("Undid changes to {}", all())),
        // The first card may be a hidden one, whose tags are its own business.
        _ if is_retagging && name(db, &first).await? != HIDDEN => retagging(&first, &what),
        "bulk_cards"
            if first.before.is_some()
                && count > 1
                && first.after.as_ref().is_some_and(|after| after.contains_key("saved_at")) =>
        {
            Some(format!("Saved {what}"))
        }
        _ => None,
    };
    let said = said.unwrap_or_else(|| sentence(&first, &what, count == 1));
    Ok(if others.is_empty() { said } else { format!("{said}, which also changed {}", listed(others)) })
}
