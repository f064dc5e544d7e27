//! `teak search --passages`.

use anyhow::Result;
use clap::Args;
use teak_proto::pb::{self, PassageSource, SearchMode};

use super::{list, one_of};
use crate::{
    client::Client,
    output::{self, bold, dim, one_line},
};

#[derive(Args)]
pub struct Passages {
    /// Find the sentences that answer a question, in cards and books
    #[arg(short, long, conflicts_with_all = list::CARD_FILTERS)]
    pub passages: bool,
    /// Only passages from here
    #[arg(
        long = "source",
        value_name = "SOURCE",
        value_delimiter = ',',
        value_parser = one_of::<PassageSource>(PassageSource::WORDS),
        requires = "passages",
        conflicts_with_all = list::CARD_FILTERS
    )]
    sources: Vec<PassageSource>,
    /// Also passages from chapters that you have not reached
    #[arg(long, requires = "passages", conflicts_with_all = list::CARD_FILTERS)]
    spoilers: bool,
}

impl Passages {
    pub async fn run(self, client: &Client, q: String, mode: SearchMode, limit: Option<u32>) -> Result<()> {
        let request = pb::SearchPassagesRequest {
            q,
            limit: limit.map(Into::into),
            sources: self.sources.into_iter().map(Into::into).collect(),
            spoilers: self.spoilers,
            mode: mode.into(),
        };
        let found = client.core.passages().search_passages(request).await?.into_inner();
        client.show(&found, |found| found.items.iter().map(shown).collect::<Vec<_>>().join("\n"))?;
        if !client.json {
            let nothing = found.items.is_empty().then_some("No passages found.");
            nothing.into_iter().chain(list::fallback_hint(mode, found.search_mode())).for_each(output::hint);
        }
        Ok(())
    }
}

fn shown(passage: &pb::Passage) -> String {
    let place = one_line(passage.chapter_slug.as_deref().unwrap_or(&passage.kind), 100);
    let (title, url) = (one_line(&passage.title, 100), one_line(&passage.url, usize::MAX));
    format!("{}  {}\n{}{}\n", bold(title), dim(place), output::quoted(&passage.text), dim(url))
}
