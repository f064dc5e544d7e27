//! The tools. Each is one declaration: a name, a description, and a function from a typed input to a reply.

mod account;
mod cards;
mod chatgpt;
mod folders;
mod highlights;
mod inputs;
mod lists;
mod marks;
mod reading;
mod reply;
mod tags;
mod toolsets;
mod uploads;

use std::sync::LazyLock;

use futures_util::{FutureExt, future::BoxFuture};
pub use reply::ToolResult;
use reply::{Outcome, Reply};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use teak_proto::{Core, json::decode};
pub use toolsets::Toolset;

use crate::{arguments, schema};

/// The most useful come first, since some clients keep only the start of the list.
pub fn of(toolsets: &[Toolset]) -> impl Iterator<Item = &'static Tool> {
    static CARDS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        let nouns = [
            lists::tools,
            cards::tools,
            chatgpt::tools,
            marks::tools,
            highlights::tools,
            tags::tools,
            folders::tools,
            uploads::tools,
            reading::tools,
            account::tools,
        ];
        nouns.into_iter().flat_map(|tools| tools()).collect()
    });
    toolsets.contains(&Toolset::Cards).then(|| CARDS.iter()).into_iter().flatten()
}

/// What a call does to the library, from which its annotations follow.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Reads,
    /// Every call adds something.
    Adds,
    /// A second call changes nothing more.
    Sets,
    Removes,
    /// Removes something, and a second call nothing more.
    Resets,
}

type Run = Box<dyn Fn(Core, Value) -> BoxFuture<'static, Outcome> + Send + Sync>;

pub struct Tool {
    pub name: &'static str,
    title: &'static str,
    effect: Effect,
    description: &'static str,
    schema: Value,
    run: Run,
}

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
    let run = Box::new(move |core, arguments| async move { run(core, decode(&arguments)?).await }.boxed());
    Tool { name, title, effect, description, schema: schema::of::<I>(), run }
}

impl Tool {
    pub fn only_reads(&self) -> bool {
        self.effect == Effect::Reads
    }

    pub fn listing(&self) -> Value {
        json!({
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.schema,
            "annotations": {
                "title": self.title,
                "readOnlyHint": self.only_reads(),
                "destructiveHint": matches!(self.effect, Effect::Removes | Effect::Resets),
                "idempotentHint": matches!(self.effect, Effect::Reads | Effect::Sets | Effect::Resets),
                "openWorldHint": false,
            },
        })
    }

    pub async fn call(&self, core: Core, arguments: Value) -> ToolResult {
        let outcome = async { (self.run)(core, arguments::prepare(&self.schema, arguments)?).await };
        outcome.await.unwrap_or_else(Reply::refused).into()
    }
}
