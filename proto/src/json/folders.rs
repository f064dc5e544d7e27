//! Making and editing a folder.

use schemars::JsonSchema;
use serde::Deserialize;

use super::clearable;
use crate::pb;

/// A folder to make.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewFolder {
    /// 1 to 300 characters, and unlike every other folder's in any case.
    name: String,
    /// Its colour.
    color: Option<pb::FolderColor>,
    /// A `manual` folder (the default) holds the cards put in it. A `smart` one holds whatever `query` matches.
    kind: Option<pb::FolderKind>,
    /// Smart folders only: a search, written as `q` is, of up to 500 characters.
    query: Option<String>,
    /// Manual folders only: tags for every card that joins.
    #[schemars(length(max = 10))]
    auto_tags: Option<Vec<String>>,
    /// Manual folders only: a search, without `like:` and `mood:`, whose cards are filed here now and from now on.
    auto_file_query: Option<String>,
    /// False sets `autoFileQuery` up paused.
    auto_file_enabled: Option<bool>,
}

impl From<NewFolder> for pb::CreateFolderRequest {
    fn from(folder: NewFolder) -> Self {
        let settings = pb::FolderChanges {
            name: Some(folder.name),
            color: folder.color.map(Into::into),
            query: folder.query,
            auto_tags: folder.auto_tags.map(Into::into),
            auto_file_query: folder.auto_file_query,
            auto_file_enabled: folder.auto_file_enabled,
        };
        Self { kind: folder.kind.unwrap_or_default().into(), settings: Some(settings) }
    }
}

/// Changes to a folder. What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FolderEdits {
    /// A new name. Saved queries that name the folder follow it.
    name: Option<String>,
    /// A new colour; null clears it.
    #[serde(default, deserialize_with = "clearable")]
    #[schemars(extend("x-clearable" = true))]
    color: Option<Option<pb::FolderColor>>,
    /// Smart folders only: a new search.
    query: Option<String>,
    /// Manual folders only: replaces the tags for every card that joins. An empty list clears them.
    #[schemars(length(max = 10))]
    auto_tags: Option<Vec<String>>,
    /// Manual folders only: a search, without `like:` and `mood:`, whose cards are filed here; null clears it.
    #[serde(default, deserialize_with = "clearable")]
    #[schemars(extend("x-clearable" = true))]
    auto_file_query: Option<Option<String>>,
    /// False pauses the filing, and true resumes it.
    auto_file_enabled: Option<bool>,
}

impl From<FolderEdits> for pb::FolderChanges {
    fn from(edits: FolderEdits) -> Self {
        Self {
            name: edits.name,
            color: edits.color.map(|color| color.unwrap_or_default().into()),
            query: edits.query,
            auto_tags: edits.auto_tags.map(Into::into),
            auto_file_query: edits.auto_file_query.map(Option::unwrap_or_default),
            auto_file_enabled: edits.auto_file_enabled,
        }
    }
}
