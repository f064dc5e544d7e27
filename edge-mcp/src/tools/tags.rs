//! Tags.

use teak_proto::{Core, pb};

use super::{Effect::Reads, Outcome, Reply, Tool, inputs::Nothing, reply::counted, tool};

pub fn tools() -> Vec<Tool> {
    vec![tool(
        "teak_v1_list_tags",
        "List tags",
        Reads,
        list,
        "Every tag in use with its number of cards, most used first. Look here before making up a new tag.",
    )]
}

async fn list(core: Core, _: Nothing) -> Outcome {
    let tags = core.tags().list_tags(pb::ListTagsRequest {}).await?.into_inner();
    Reply::saying(format!("Fetched {}", counted(tags.items.len(), "tag")), &tags)
}
