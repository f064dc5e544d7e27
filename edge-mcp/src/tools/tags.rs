//! Tags.

use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{
    Core,
    json::{TagDeletion, TagMerge, TagRename},
    pb,
};

use super::{
    Effect::{Adds, Reads, Removes},
    Outcome, Reply, Tool,
    inputs::{Confirmed, Id, Nothing},
    reply::counted,
    tool,
};

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "teak_v1_list_tags",
            "List tags",
            Reads,
            list,
            "Every tag in use with its number of cards, most used first. Look here before making up a new tag.",
        ),
        tool(
            "teak_v1_rename_tag",
            "Rename a tag",
            Adds,
            start::<TagRename>,
            "Renames a tag on every card, in Archive and Trash too. If the new name is in use (TAG_EXISTS), merge \
             instead. It finishes in the background: follow it with teak_v1_get_tag_operation.",
        ),
        tool(
            "teak_v1_merge_tags",
            "Merge two tags",
            Removes,
            start::<TagMerge>,
            "Replaces one tag by another on every card, in Archive and Trash too. It finishes in the background.",
        ),
        tool(
            "teak_v1_delete_tag",
            "Delete a tag",
            Removes,
            delete,
            "Takes a tag off every card, in the background, and keeps the cards. Needs `confirm: true`.",
        ),
        tool(
            "teak_v1_get_tag_operation",
            "Get a tag operation",
            Reads,
            operation,
            "How far a rename, merge or deletion has got. Only one runs at a time, so wait for it before the next.",
        ),
    ]
}

async fn list(core: Core, _: Nothing) -> Outcome {
    let tags = core.tags().list_tags(pb::ListTagsRequest {}).await?.into_inner();
    Reply::saying(format!("Fetched {}", counted(tags.items.len(), "tag")), &tags)
}

async fn start<T: Into<pb::StartTagOperationRequest>>(core: Core, operation: T) -> Outcome {
    let started = core.tags().start_tag_operation(operation.into()).await?.into_inner();
    Reply::saying(format!("Started: {}", started.operation_id), &started)
}

#[derive(Deserialize, JsonSchema)]
struct Delete {
    #[serde(flatten)]
    tag: TagDeletion,
    confirm: Confirmed,
}

async fn delete(core: Core, Delete { tag, confirm: Confirmed }: Delete) -> Outcome {
    start(core, tag).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OperationRef {
    /// From the call that started it.
    operation_id: Id,
}

async fn operation(core: Core, OperationRef { operation_id: Id(operation_id) }: OperationRef) -> Outcome {
    let found = core.tags().get_tag_operation(pb::GetTagOperationRequest { operation_id }).await?;
    let operation = found.into_inner().operation.unwrap_or_default();
    Reply::saying(format!("The operation is {}", operation.status()), &operation)
}
