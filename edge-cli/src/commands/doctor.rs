//! `teak doctor`.

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;
use teak_proto::pb::{self, SemanticState};

use crate::{client::Client, output};

#[derive(Serialize)]
struct Check {
    name: String,
    ok: bool,
    detail: String,
}

pub async fn run(client: &Client) -> Result<()> {
    let mut checks = Vec::new();
    let reached = examine(client, &mut checks).await;
    let ok = reached.is_ok() && checks.iter().all(|check| check.ok);
    let line = |Check { name, ok, detail }: &Check| {
        format!("{}  {name:9}  {}\n", if *ok { "ok  " } else { "FAIL" }, output::one_line(detail, 200))
    };
    client.show(&json!({ "ok": ok, "checks": checks }), |_| checks.iter().map(line).collect())?;
    reached?;
    ensure!(ok, "Teak needs attention");
    Ok(())
}

/// Each check needs the ones before it, so the first call that fails ends them.
async fn examine(client: &Client, checks: &mut Vec<Check>) -> Result<()> {
    let mut note = |name: &str, ok, detail: String| checks.push(Check { name: name.into(), ok, detail });
    let mut accounts = client.core.accounts();
    let server = accounts.get_server_info(pb::GetServerInfoRequest {}).await?.into_inner();
    note("server", true, format!("Teak {} at {}, known as {}", server.version, client.origin, server.public_url));
    accounts.check_ready(pb::CheckReadyRequest {}).await?;
    note("database", true, "answers".into());
    let scope = accounts.authenticate(pb::AuthenticateRequest::default()).await?.into_inner().scope();
    let me = accounts.get_me(pb::GetMeRequest {}).await?.into_inner().data.unwrap_or_default();
    note("account", true, format!("{}, with the {scope} scope; cards: {}", me.email, me.card_count));
    let status = accounts.get_status(pb::GetStatusRequest {}).await?.into_inner();
    let meaning = match status.semantic() {
        SemanticState::Ready => "ready",
        SemanticState::Loading => "the model is loading; searching by words meanwhile",
        SemanticState::Off => "turned off by TEAK_EMBEDDING_MODEL",
        _ => "the model cannot be loaded, and the server's log says why; searching by words meanwhile",
    };
    note("meaning", status.semantic() != SemanticState::Unavailable, meaning.into());
    // Teak is well without any of these.
    for ability in client.core.reading().list_abilities(pb::ListAbilitiesRequest {}).await?.into_inner().items {
        note(&ability.name, true, ability.detail);
    }
    let advice = if status.failed_jobs > 0 { "; see `teak admin jobs`" } else { "" };
    note(
        "jobs",
        status.failed_jobs == 0,
        format!("{} pending, {} failed{advice}", status.pending_jobs, status.failed_jobs),
    );
    Ok(())
}
