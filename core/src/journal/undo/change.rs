//! Puts one change back, unless that would overwrite something later.

use std::collections::{HashMap, HashSet};

use crate::{
    cards::Facet,
    error::{Error, Result},
    folders,
    journal::{
        Change, Entry, Kind, UNDO,
        fields::{self, Clash, Fields},
        summary,
        things::{self, Thing},
    },
    store::{Sql, sql},
    write::Tx,
};

/// What a dry run would have done so far.
#[derive(Default)]
pub struct Rehearsal {
    /// By key, for the things that it has changed.
    things: HashMap<i64, Option<Fields>>,
    places: HashSet<i64>,
}

/// The later changes that `about` selects and that still stand. An undo only takes others back, so it is not one.
async fn standing(
    tx: &mut Tx<'_>,
    rehearsal: Option<&Rehearsal>,
    change: &Change,
    about: Sql,
    by: Sql,
) -> Result<Vec<Change>> {
    let later = sql!(
        "? AND place > ? AND NOT is_undone AND EXISTS (
             SELECT 1 FROM journal j WHERE j.owner = journal_changes.owner AND j.at = entry AND action <> ? AND ?
         )",
        about,
        change.place,
        UNDO,
        by
    );
    let mut later = Change::load(tx.db, later).await?;
    later.retain(|later| rehearsal.is_none_or(|rehearsal| !rehearsal.places.contains(&later.place)));
    Ok(later)
}

/// Whether another client has since changed a thing, or put something in it.
async fn is_adopted(
    tx: &mut Tx<'_>,
    rehearsal: Option<&Rehearsal>,
    entry: &Entry,
    change: &Change,
    now: &Fields,
) -> Result<bool> {
    let key = change.subject.key;
    let contents = match fields::get(now, "id").as_str().filter(|_| change.subject.kind == Kind::Folder) {
        Some(id) => sql!(
            "owner = ? AND entry > ? AND (after LIKE ? OR (before IS NULL AND subject IN (?)))",
            entry.owner,
            entry.at,
            format!("%\"{id}\"%"),
            Facet::Folder.holders(entry.owner, id)
        ),
        None => sql!("parent = ?", key),
    };
    for about in [sql!("subject = ?", key), contents] {
        if !standing(tx, rehearsal, change, about, sql!("client_id <> ?", &entry.client_id)).await?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The fields with an edit taken out, and why some of it stays.
async fn without_edit(
    tx: &mut Tx<'_>,
    rehearsal: Option<&Rehearsal>,
    entry: &Entry,
    change: &Change,
    edit: (&Fields, &Fields),
    now: &Fields,
) -> Result<(Fields, Option<String>)> {
    let later = standing(tx, rehearsal, change, sql!("subject = ?", change.subject.key), sql!("TRUE")).await?;
    let later: Vec<_> = later.iter().filter_map(|later| later.before.as_ref().zip(later.after.as_ref())).collect();
    let mut wanted = now.clone();
    let clashes = fields::revert(&mut wanted, edit, &later);
    // Another review would take away questions that have been answered since.
    let is_answered = change.subject.kind == Kind::Insight && is_adopted(tx, rehearsal, entry, change, now).await?;
    if is_answered || (change.subject.kind.is_whole() && !clashes.is_empty()) {
        return Ok((now.clone(), Some("it has been changed since".into())));
    }
    let mut names = Vec::new();
    for Clash { field, member } in clashes {
        let member = member.as_ref().and_then(|member| member.as_str());
        // A folder that is gone has let its cards go, which is all that was wanted.
        if let Some(id) = member.filter(|_| field == "folders")
            && fields::beyond(fields::get(edit.1, &field), fields::get(edit.0, &field)).any(|added| added == id)
            && folders::find(tx.db, tx.actor.owner, id).await.is_err()
        {
            continue;
        }
        names.extend(summary::field_name(&field).map(str::to_owned).filter(|name| !names.contains(name)));
    }
    let mut reasons =
        Vec::from_iter((!names.is_empty()).then(|| format!("its {} changed again later", summary::listed(names))));
    // With the time that it first went there, Trash could erase it at once.
    if fields::get(now, "trashed_at").is_null() && !fields::get(&wanted, "trashed_at").is_null() {
        wanted.insert("trashed_at".into(), tx.now.into());
    }
    let thumbnail = fields::get(now, "thumbnail");
    if fields::get(&wanted, "url") != fields::get(now, "url")
        && !fields::get(&wanted, "thumbnail").is_null()
        && !thumbnail.is_null()
    {
        wanted.insert("url".into(), fields::get(now, "url").clone());
        reasons.push("its address stays, since it has been given an image".into());
    }
    if wanted.get("thumbnail").is_some_and(|old| !old.is_null() && old != thumbnail) {
        wanted.insert("thumbnail".into(), thumbnail.clone());
        reasons.push("the image that it had is no longer stored".into());
    }
    Ok((wanted, (!reasons.is_empty()).then(|| reasons.join(", and "))))
}

/// Says whether any of the change was put back, and why any of it was not.
pub async fn put_back(
    tx: &mut Tx<'_>,
    rehearsal: Option<&mut Rehearsal>,
    entry: &Entry,
    change: &Change,
) -> Result<(bool, Option<String>)> {
    let subject = change.subject;
    let thing = match rehearsal.as_ref().and_then(|rehearsal| rehearsal.things.get(&subject.key)) {
        Some(imagined) => imagined.clone().map(|fields| Thing { fields, card: None }),
        None => things::load(tx.db, subject.kind, subject.key).await?,
    };
    let now = thing.as_ref().map(|thing| thing.fields.clone());
    let stays = |reason: &str| (now.clone(), Some(reason.to_owned()));
    let (wanted, mut conflict) = match (&change.before, &change.after, &now) {
        (Some(before), None, None) => (Some(before.clone()), None),
        (_, None, _) => stays("it is there again already"),
        (None, _, None) => (None, None),
        (_, _, None) => stays("it has been deleted since"),
        (None, _, Some(now)) if is_adopted(tx, rehearsal.as_deref(), entry, change, now).await? => {
            stays("another client has changed it or added to it since")
        }
        (None, _, Some(now)) if subject.kind.has_trash() => {
            let (mut trashed, at) = (now.clone(), fields::get(now, "trashed_at").as_i64().unwrap_or(tx.now));
            trashed.insert("trashed_at".into(), at.into());
            (Some(trashed), None)
        }
        (None, ..) => (None, None),
        (Some(before), Some(after), Some(now)) => {
            let (wanted, conflict) =
                without_edit(tx, rehearsal.as_deref(), entry, change, (before, after), now).await?;
            (Some(wanted), conflict)
        }
    };
    let mut is_undone = conflict.is_none() || wanted != now;
    if let Some(rehearsal) = rehearsal {
        rehearsal.places.extend(is_undone.then_some(change.place));
        rehearsal.things.insert(subject.key, wanted);
    } else if wanted != now {
        tx.journal.reverts = Some(change.place);
        match things::store(tx, subject, thing, wanted).await {
            Err(Error::Refused(refusal)) => (is_undone, conflict) = (false, Some(refusal.message)),
            stored => stored?,
        }
        tx.journal.reverts = None;
    }
    Ok(match conflict {
        Some(reason) => (is_undone, Some(format!("{}: {reason}", summary::name(tx.db, change).await?))),
        None => (is_undone, None),
    })
}
