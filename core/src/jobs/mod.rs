//! Slow work, as rows that are claimed with a lease. A job may run twice, so a second run must be harmless.

mod housekeeping;
mod queue;
pub mod report;
mod walk;
mod worker;

pub use housekeeping::keep_house;
pub use queue::{Job, Next, queue_all, release_abandoned};
pub use walk::walk;
pub use worker::work;

use crate::{Library, error::Result, folders, search, tags};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Gives a card's passages their vectors. The subject is the card.
    Embed,
    /// Rebuilds what is derived from an account's cards. The subject is the account.
    Reindex,
    /// Carries out the tag operation that is its subject.
    Tags,
    /// Carries out, or undoes, the rule run that is its subject.
    RuleRun,
    /// Takes the cards out of the deleted folder that is its subject.
    EmptyFolder,
}

/// Lower goes first.
#[derive(Clone, Copy)]
pub enum Priority {
    /// Someone has just saved this, and may look for it next.
    Fresh,
    /// One of many saved at once.
    Batch,
    Backlog,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Embed, Self::Reindex, Self::Tags, Self::RuleRun, Self::EmptyFolder];

    pub fn name(self) -> &'static str {
        match self {
            Self::Embed => "embed",
            Self::Reindex => "reindex",
            Self::Tags => "tags",
            Self::RuleRun => "rule-run",
            Self::EmptyFolder => "empty-folder",
        }
    }

    fn can_run(self, library: &Library) -> bool {
        self != Self::Embed || library.meaning.model().is_some()
    }

    /// Does one step, short enough for its lease, and records it through [`Job::step`].
    async fn run(self, library: &Library, job: &Job) -> Result<()> {
        match self {
            Self::Embed => search::meaning::embed_card(library, job).await,
            Self::Reindex => search::reindex::step(library, job).await,
            Self::Tags => job.step(library, async |tx| tags::operations::step(tx, job).await).await,
            Self::RuleRun => job.step(library, async |tx| folders::runs::step(tx, job).await).await,
            Self::EmptyFolder => job.step(library, async |tx| folders::members::empty(tx, job).await).await,
        }
    }
}
