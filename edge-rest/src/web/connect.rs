//! How to connect an assistant, and the visitor's connect keys.

use askama::Template;
use axum::{Extension, Router, routing::get};
use serde::Deserialize;
use teak_proto::{
    Core,
    pb::{self, KeyKind},
};

use super::{
    Shown,
    clients::{self, Client},
    page::Page,
    see_other,
    visit::Visit,
};
use crate::{api::keys, fields::Fields};

pub fn routes(locale: &str) -> Router<Core> {
    Router::new().route(&format!("/{locale}/mcp"), get(show).post(change_keys))
}

#[derive(Template)]
#[template(path = "connect.html")]
struct Connect<'a> {
    page: &'a Page,
    url: String,
    clients: Vec<Client>,
    keys: Vec<pb::Key>,
    new_key: Option<NewKey>,
    typed_name: &'a str,
}

/// The two ways to send a key that has just been made.
struct NewKey {
    url: String,
    header: String,
}

async fn render(visit: &Visit, secret: Option<String>, typed_name: &str) -> Shown {
    let keys = match visit.profile {
        Some(_) => keys::list(visit.core.clone(), KeyKind::Connect).await?.items,
        None => Vec::new(),
    };
    let (page, origin) = (&visit.page, &visit.server.public_url);
    let url = format!("{origin}/mcp");
    let new_key =
        secret.map(|key| NewKey { url: format!("{url}/k/{key}"), header: format!("Authorization: Bearer {key}") });
    Ok(page.show(Connect { page, url, clients: clients::all(page, origin), keys, new_key, typed_name }))
}

async fn show(Extension(visit): Extension<Visit>) -> Shown {
    render(&visit, None, "").await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Change {
    /// Of a key to make.
    name: String,
    /// The id of a key to revoke instead.
    revoke: Option<String>,
}

async fn change_keys(Extension(mut visit): Extension<Visit>, Fields(sent): Fields<Change>) -> Shown {
    visit.signed_in()?;
    if let Some(key_id) = sent.revoke {
        keys::revoke(visit.core.clone(), KeyKind::Connect, key_id).await?;
        return Ok(see_other(&format!("/{}/mcp?done=revoked", visit.page.locale.tag)));
    }
    let request = pb::CreateKeyRequest { kind: KeyKind::Connect.into(), name: sent.name.clone(), ..Default::default() };
    let outcome = visit.core.keys().create_key(request).await;
    match outcome {
        // No redirect, which would have to carry the secret.
        Ok(created) => render(&visit, Some(created.into_inner().key), "").await,
        Err(status) => {
            visit.page.refuse(status.into(), &[]);
            render(&visit, None, &sent.name).await
        }
    }
}
