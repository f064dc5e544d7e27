//! Starting a tag operation.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::pb::{StartTagOperationRequest, TagOperationKind};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TagRename {
    /// The tag as it is now, in any case.
    from: String,
    /// Its new name, of 1 to 64 characters.
    to: String,
}

impl From<TagRename> for StartTagOperationRequest {
    fn from(TagRename { from, to }: TagRename) -> Self {
        Self { kind: TagOperationKind::Rename.into(), from, to }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TagMerge {
    /// The tag that goes, in any case.
    from: String,
    /// The tag that takes its place.
    into: String,
}

impl From<TagMerge> for StartTagOperationRequest {
    fn from(TagMerge { from, into }: TagMerge) -> Self {
        Self { kind: TagOperationKind::Merge.into(), from, to: into }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TagDeletion {
    /// The tag, in any case.
    tag: String,
}

impl From<TagDeletion> for StartTagOperationRequest {
    fn from(TagDeletion { tag }: TagDeletion) -> Self {
        Self { kind: TagOperationKind::Delete.into(), from: tag, to: String::new() }
    }
}
