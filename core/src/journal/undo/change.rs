//! Puts one change back, unless that would overwrite something later.

use std::collections::{HashMap, HashSet};

use crate::{
    cards::{Card, Facet, storage},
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
    /// By id, whether each folder that it has changed would be there.
    folders: HashMap<String, bool>,
}

impl Rehearsal {
    /// Whether a card would by now be in a folder. `None` if that is as the database says.
    fn is_in(&self, card: i64, folder: &str) -> Option<bool> {
        let folders = fields::get(self.things.get(&card)?.as_ref()?, "folders").as_array()?;
        Some(folders.iter().any(|id| id.as_str() == Some(folder)))
    }

    fn cards_in(&self, folder: &str) -> Vec<i64> {
        self.things.keys().copied().filter(|&card| self.is_in(card, folder) == Some(true)).collect()
    }
}

/// What an undo has read already, and need not read again for each change.
#[derive(Default)]
pub struct Known {
    /// By key, those that the next changes are made to. Each is taken out when it is used.
    cards: HashMap<i64, Card>,
    /// By key, a place and the changes to that thing that stand after it.
    later: HashMap<i64, (i64, Vec<Change>)>,
    /// The time of the undo's last step.
    as_of: i64,
}

impl Known {
    /// Any write since the last step may have changed what stands.
    pub fn begin_step(&mut self, tx: &Tx<'_>) {
        if tx.tally.clock != self.as_of {
            self.later.clear();
        }
        self.as_of = tx.now;
    }

    /// Not among changes to other things, since putting a highlight back changes its card.
    pub async fn load_cards(&mut self, tx: &mut Tx<'_>, changes: &[Change]) -> Result<()> {
        self.cards.clear();
        if changes.iter().all(|change| change.subject.kind == Kind::Card) {
            let keys: Vec<i64> = changes.iter().map(|change| change.subject.key).collect();
            let cards = storage::by_keys(tx.db, &keys).await?;
            self.cards.extend(cards.into_iter().map(|card| (card.key, card)));
        }
        Ok(())
    }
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
    let folder = fields::get(now, "id").as_str().filter(|_| change.subject.kind == Kind::Folder);
    let contents = match folder {
        Some(id) => sql!(
            "owner = ? AND entry IN (SELECT at FROM journal WHERE owner = ? AND at > ? AND client_id <> ?)
                 AND (after LIKE ? OR (before IS NULL AND (subject IN (?) OR subject IN (?))))",
            entry.owner,
            entry.owner,
            entry.at,
            &entry.client_id,
            format!("%\"{id}\"%"),
            Facet::Folder.holders(entry.owner, id),
            Sql::keys(rehearsal.map(|rehearsal| rehearsal.cards_in(id)).unwrap_or_default())
        ),
        None => sql!("parent = ?", key),
    };
    for about in [sql!("subject = ?", key), contents] {
        let mut others = standing(tx, rehearsal, change, about, sql!("client_id <> ?", &entry.client_id)).await?;
        if let Some((rehearsal, id)) = rehearsal.zip(folder) {
            others.retain(|other| other.before.is_some() || rehearsal.is_in(other.subject.key, id) != Some(false));
        }
        if !others.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn has_folder(tx: &mut Tx<'_>, rehearsal: Option<&Rehearsal>, id: &str) -> bool {
    let imagined = rehearsal.and_then(|rehearsal| rehearsal.folders.get(id).copied());
    match imagined {
        Some(is_there) => is_there,
        None => folders::find(tx.db, tx.actor.owner, id).await.is_ok(),
    }
}

/// The fields with an edit taken out, and why some of it stays.
async fn without_edit(
    tx: &mut Tx<'_>,
    rehearsal: Option<&Rehearsal>,
    entry: &Entry,
    change: &Change,
    edit: (&Fields, &Fields),
    now: &Fields,
    later: &[Change],
) -> Result<(Fields, Option<String>)> {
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
            && !has_folder(tx, rehearsal, id).await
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
    known: &mut Known,
    entry: &Entry,
    change: &Change,
) -> Result<(bool, Option<String>)> {
    let subject = change.subject;
    let thing = match rehearsal.as_ref().and_then(|rehearsal| rehearsal.things.get(&subject.key)) {
        Some(imagined) => imagined.clone().map(|fields| Thing { fields, card: None }),
        None => match known.cards.remove(&subject.key) {
            Some(card) => Some(Thing::of_card(card)?),
            None => things::load(tx.db, subject.kind, subject.key).await?,
        },
    };
    // The changes of a long job may lie among those of newer entries, and so come out of order.
    let seen = known.later.remove(&subject.key).filter(|(place, _)| *place > change.place);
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
            let (last_unseen, mut later) = seen.unwrap_or((i64::MAX, Vec::new()));
            let unseen = sql!("subject = ? AND place <= ?", subject.key, last_unseen);
            let mut found = standing(tx, rehearsal.as_deref(), change, unseen, sql!("TRUE")).await?;
            later.append(&mut found);
            let (wanted, conflict) =
                without_edit(tx, rehearsal.as_deref(), entry, change, (before, after), now, &later).await?;
            // Undoing an undo makes other changes stand again.
            if change.reverts.is_none() {
                known.later.insert(subject.key, (change.place, later));
            }
            (Some(wanted), conflict)
        }
    };
    let mut is_undone = conflict.is_none() || wanted != now;
    if let Some(rehearsal) = rehearsal {
        rehearsal.places.extend(is_undone.then_some(change.place));
        let folder = wanted.as_ref().or(now.as_ref()).filter(|_| subject.kind == Kind::Folder);
        if let Some(id) = folder.and_then(|folder| fields::get(folder, "id").as_str()) {
            rehearsal.folders.insert(id.to_owned(), wanted.is_some());
        }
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
