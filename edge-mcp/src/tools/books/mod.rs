//! The `reading` toolset: books, by the names and shapes of TextStack's tools.

mod catalog;
mod checkpoints;
mod failures;
mod highlights;
mod inputs;
mod insights;
mod progress;
mod reviews;
mod uploads;
mod vocabulary;

pub use failures::reworded;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use teak_proto::{Core, Reason, Refusal};

use super::{Effect, Interface, Outcome, Reply, Tool};
use crate::schema;

/// In TextStack's order, which has one highlight tool apart from the rest.
pub fn tools() -> Vec<Tool> {
    let nouns = [
        catalog::tools(),
        uploads::tools(),
        vec![highlights::catalog_list()],
        vocabulary::tools(),
        highlights::tools(),
        insights::tools(),
        progress::tools(),
        reviews::tools(),
        checkpoints::tools(),
    ];
    nouns.into_iter().flatten().collect()
}

/// Its schema tells a model the limits, and core enforces them.
fn tool<I, F>(
    name: &'static str,
    title: &'static str,
    effect: Effect,
    run: fn(Core, I) -> F,
    description: &'static str,
) -> Tool
where
    I: DeserializeOwned + JsonSchema + Send + 'static,
    F: Future<Output = Outcome> + Send + 'static,
{
    let declared = super::tool(name, title, effect, run, description);
    Tool { interface: Interface::Books, enforced: schema::of_types::<I>(), ..declared }
}

/// An object with those of `keys` that `data` has. The rest of it is for reading apps.
fn only(data: &impl Serialize, keys: &[&str]) -> Result<Value, Refusal> {
    let mut all = serde_json::to_value(data).map_err(|fault| Reason::InternalError.because(fault.to_string()))?;
    Ok(keys.iter().filter_map(|&key| Some((key, all.get_mut(key)?.take()))).collect())
}
