//! The tools. Each is one declaration: a name, a description, and a function from a typed input to a reply.

mod account;
mod cards;
mod chatgpt;
mod inputs;
mod lists;
mod reply;
mod tags;

use std::sync::LazyLock;

use futures_util::{FutureExt, future::BoxFuture};
pub use reply::ToolResult;
use reply::{Outcome, Reply};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use teak_proto::{Core, json::decode};

use crate::{arguments, schema};

/// The most useful come first, since some clients keep only the start of the list.
pub fn all() -> &'static [Tool] {
    static ALL: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        [lists::tools(), cards::tools(), chatgpt::tools(), tags::tools(), account::tools()]
            .into_iter()
            .flatten()
            .collect()
    });
    &ALL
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
                "destructiveHint": self.effect == Effect::Removes,
                "idempotentHint": matches!(self.effect, Effect::Reads | Effect::Sets),
                "openWorldHint": false,
            },
        })
    }

    pub async fn call(&self, core: Core, arguments: Value) -> ToolResult {
        let outcome = async { (self.run)(core, arguments::prepare(&self.schema, arguments)?).await };
        outcome.await.unwrap_or_else(Reply::refused).into()
    }
}
