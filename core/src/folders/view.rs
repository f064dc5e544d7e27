//! A folder, as callers see it.

use std::collections::HashMap;

use diesel::sql_types::{BigInt, Text};
use teak_proto::pb::{self, FolderColor, FolderKind};

use super::{Folder, all, find};
use crate::{
    Library,
    accounts::Actor,
    cards::Facet,
    error::Result,
    store::{Db, Sql, sql},
};

/// How many cards a list of each folder would show.
async fn counts(db: &mut Db, owner: i64, which: Sql) -> Result<HashMap<String, i64>> {
    let counts = sql!(
        "SELECT f.value, count(*) FROM card_facets f JOIN cards c ON c.key = f.card WHERE f.owner = ? AND f.facet = ? AND ?
             AND c.trashed_at IS NULL AND c.archived_at IS NULL AND NOT c.is_hidden GROUP BY f.value",
        owner,
        Facet::Folder,
        which,
    );
    Ok(counts.rows::<(Text, BigInt), (String, i64)>(db).await?.into_iter().collect())
}

fn shown(folder: Folder, counts: &HashMap<String, i64>) -> pb::Folder {
    let is_manual = folder.query.is_none();
    let auto_tags = folder.auto_tags();
    let auto_file = folder.auto_file_query.map(|query| pb::AutoFile { query, enabled: folder.auto_file_enabled });
    pb::Folder {
        card_count: is_manual.then(|| counts.get(&folder.id).map_or(0, |&count| count as u64)),
        id: folder.id,
        name: folder.name,
        color: folder.color.and_then(|color| color.parse::<FolderColor>().ok()).map(Into::into),
        kind: if is_manual { FolderKind::Manual } else { FolderKind::Smart }.into(),
        query: folder.query,
        rules: is_manual.then_some(pb::FolderRules { auto_tags, auto_file }),
        rule_run_id: folder.rule_run_id,
        created_at: folder.created_at,
        updated_at: folder.updated_at,
    }
}

pub async fn single(library: &Library, folder: Folder) -> Result<Option<pb::Folder>> {
    let counts = library.store.read(async |db| counts(db, folder.owner, sql!("f.value = ?", &folder.id)).await).await?;
    Ok(Some(shown(folder, &counts)))
}

pub async fn get(library: &Library, actor: &Actor, request: pb::GetFolderRequest) -> Result<pb::GetFolderResponse> {
    let folder = library.store.read(async |db| find(db, actor.owner, &request.folder_id).await).await?;
    Ok(pb::GetFolderResponse { folder: single(library, folder).await? })
}

pub async fn list(library: &Library, actor: &Actor, _: pb::ListFoldersRequest) -> Result<pb::ListFoldersResponse> {
    let listed = library.store.read(async |db| {
        let counts = counts(db, actor.owner, sql!("TRUE")).await?;
        Ok(all(db, actor.owner).await?.into_iter().map(|folder| shown(folder, &counts)).collect())
    });
    Ok(pb::ListFoldersResponse { items: listed.await? })
}
