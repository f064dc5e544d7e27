//! `teak tags`.

use anyhow::Result;
use teak_proto::pb;

use crate::{client::Client, output};

pub async fn list(client: &Client) -> Result<()> {
    let tags = client.core.tags().list_tags(pb::ListTagsRequest {}).await?.into_inner();
    client.show(&tags, |tags| {
        output::table(["CARDS", "TAG"], tags.items.iter().map(|tag| [tag.count.to_string(), tag.name.clone()]))
    })
}
