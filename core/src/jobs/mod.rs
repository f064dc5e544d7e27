//! Slow work, as rows that are claimed with a lease. A job may run twice, so a second run must be harmless.

mod housekeeping;
mod queue;
pub mod report;
mod worker;

pub use housekeeping::keep_house;
pub use queue::{Job, Next, queue_all, release_abandoned};
pub use worker::work;

use crate::{Library, error::Result, search};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Gives a card's passages their vectors. The subject is the card.
    Embed,
    /// Rebuilds what is derived from an account's cards. The subject is the account.
    Reindex,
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
    pub const ALL: [Self; 2] = [Self::Embed, Self::Reindex];

    pub fn name(self) -> &'static str {
        match self {
            Self::Embed => "embed",
            Self::Reindex => "reindex",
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
        }
    }
}
