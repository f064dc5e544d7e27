//! The protocol's methods.

use http::StatusCode;
use serde::Serialize;
use serde_json::{Map, Value, json};
use teak_proto::{Core, VERSION, pb::Scope};

use crate::{
    Server, instructions,
    message::Fault,
    revision::{self, Era},
    tools::{self, ToolResult, Toolset},
};

pub struct Caller {
    pub server: Server,
    pub core: Core,
    pub scope: Scope,
    pub toolsets: Vec<Toolset>,
}

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    tool: Option<ToolResult>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

pub async fn call(era: Era, method: &str, mut params: Value, caller: &Caller) -> Result<Outcome, Fault> {
    let capabilities = json!({ "tools": {}, "resources": {} });
    let server = json!({ "name": caller.server.name, "title": caller.server.title, "version": VERSION });
    let mut tool = None;
    let result = match (era, method) {
        (_, "tools/call") => {
            let invalid = |message| Fault::new(StatusCode::OK, -32602, message);
            let name = params["name"].as_str().ok_or_else(|| invalid("`name` must be the name of a tool".into()))?;
            let unknown = || invalid(format!("Unknown tool: {name:.200}"));
            let found = tools::of(&caller.toolsets, true).find(|tool| tool.name == name).ok_or_else(unknown)?;
            // If core cannot be asked, the call itself says so.
            if found.is_v2() && caller.server.has_v2(&caller.core).await == Ok(false) {
                return Err(unknown());
            }
            tool = Some(found.call(caller.core.clone(), params["arguments"].take()).await);
            json!({})
        }
        (_, "tools/list") => {
            let has_v2 = caller.server.has_v2(&caller.core).await.unwrap_or(false);
            let offered =
                tools::of(&caller.toolsets, has_v2).filter(|tool| tool.only_reads() || caller.scope >= Scope::Write);
            json!({ "tools": offered.map(|tool| tool.listing()).collect::<Vec<_>>() })
        }
        (_, "resources/list") => json!({ "resources": [] }),
        (_, "resources/templates/list") => json!({ "resourceTemplates": [] }),
        (_, "resources/read") => {
            let code = if era == Era::Modern { -32602 } else { -32002 };
            return Err(
                Fault::new(StatusCode::OK, code, "Resource not found").with_data(json!({ "uri": params["uri"] }))
            );
        }
        (Era::Legacy, "ping") => json!({}),
        (Era::Legacy, "initialize") => json!({
            "protocolVersion": revision::agreed(&params["protocolVersion"]),
            "capabilities": capabilities,
            "serverInfo": server,
            "instructions": instructions::of(&caller.toolsets),
        }),
        (Era::Modern, "server/discover") => json!({
            "supportedVersions": revision::ALL,
            "capabilities": capabilities,
            "instructions": instructions::of(&caller.toolsets),
        }),
        (Era::Legacy, _) => return Err(Fault::new(StatusCode::OK, -32601, "Method not found")),
        (Era::Modern, _) => return Err(Fault::new(StatusCode::NOT_FOUND, -32601, "Method not found")),
    };
    let Value::Object(mut fields) = result else { unreachable!("every result is an object") };
    if era == Era::Modern {
        fields.insert("resultType".into(), "complete".into());
        fields.insert("_meta".into(), json!({ "io.modelcontextprotocol/serverInfo": server }));
        if tool.is_none() {
            fields.extend([("ttlMs".into(), 300_000.into()), ("cacheScope".into(), "private".into())]);
        }
    }
    Ok(Outcome { tool, fields })
}
