//! Who an OAuth client is: built in, registered, or described by a document of its own.

use std::{collections::BTreeMap, time::Duration};

use diesel::sql_types::{BigInt, Text};
use serde::Deserialize;
use teak_proto::{Reason, pb};
use url::Url;

use super::redirects;
use crate::{
    Library,
    accounts::Visitor,
    error::{Result, refuse},
    fetch::{Fault, Limit},
    ids::{self, DAY},
    sign_in::throttle::SERVER,
    store::sql,
    text,
};

const MAX_REDIRECTS: usize = 10;
/// Strangers can register, so beyond this many that nobody has approved the oldest go.
const MAX_UNAPPROVED: i64 = 10_000;
const DOCUMENT: Limit = Limit { bytes: 64 << 10, time: Duration::from_secs(5) };
const DOCUMENT_KEPT_FOR: i64 = DAY;

/// A short name, a name for people, and exact redirects. The extensions have ids, since clients look for all five.
const BUILT_IN: [(&str, &str, &[&str]); 5] = [
    ("cli", "Teak CLI", &["http://127.0.0.1:14210/oauth/callback", "http://127.0.0.1:24210/oauth/callback"]),
    (
        "raycast",
        "Teak for Raycast",
        &[
            "https://raycast.com/redirect?packageName=Extension",
            "https://raycast.com/redirect/extension",
            "https://raycast.com/redirect",
            "raycast://oauth?package_name=teak",
        ],
    ),
    ("chrome", "Teak for Chrome", &[]),
    ("firefox", "Teak for Firefox", &[]),
    ("safari", "Teak for Safari", &[]),
];

pub fn built_in_ids() -> BTreeMap<String, String> {
    BUILT_IN.iter().map(|(short, ..)| ((*short).into(), format!("client_teak_{short}"))).collect()
}

/// An older built-in id as today's, and any other as it is.
pub fn current_id(id: &str) -> String {
    id.strip_prefix("teak-").map_or_else(|| id.into(), |short| format!("client_teak_{short}"))
}

pub struct Client {
    pub id: String,
    pub name: String,
    pub is_built_in: bool,
    redirect_uris: Vec<String>,
}

impl Client {
    /// The redirect to use, if `asked` is one of the client's and Teak allows it.
    pub fn redirect<'a>(&'a self, library: &Library, asked: &'a str) -> Option<&'a str> {
        let uri = if let ("", [only]) = (asked, &self.redirect_uris[..]) { only } else { asked };
        let fits = |own: &String| match self.is_built_in {
            true => own == uri,
            false => redirects::matches(own, uri) && redirects::is_allowed(&library.config.sign_in, uri),
        };
        self.redirect_uris.iter().any(fits).then_some(uri)
    }

    async fn store(&self, library: &Library, now: i64) -> Result<()> {
        let oldest_kept = sql!(
            "SELECT created_at FROM oauth_clients WHERE approved_at IS NULL ORDER BY created_at DESC LIMIT 1 OFFSET ?",
            MAX_UNAPPROVED - 1
        );
        let upsert = sql!(
            "INSERT INTO oauth_clients (id, name, redirect_uris, created_at) VALUES (?, ?, ?, ?) ON CONFLICT (id)
             DO UPDATE SET name = excluded.name, redirect_uris = excluded.redirect_uris, created_at = excluded.created_at",
            &self.id,
            &self.name,
            serde_json::json!(self.redirect_uris).to_string(),
            now,
        );
        let stored = library.store.transact(async |db| {
            sql!("DELETE FROM oauth_clients WHERE approved_at IS NULL AND created_at <= (?)", oldest_kept)
                .execute(db)
                .await?;
            upsert.execute(db).await
        });
        stored.await.map(drop)
    }
}

pub async fn register(
    library: &Library,
    visitor: &Visitor,
    request: pb::RegisterClientRequest,
) -> Result<pb::RegisterClientResponse> {
    SERVER.spend(library, visitor.address).await?;
    if !(1..=MAX_REDIRECTS).contains(&request.redirect_uris.len()) {
        return Err(refuse(Reason::InvalidRedirectUri, format!("redirect_uris: send 1 to {MAX_REDIRECTS}")));
    }
    if let Some(uri) = request.redirect_uris.iter().find(|uri| !redirects::is_allowed(&library.config.sign_in, uri)) {
        let why = "is neither on loopback nor https at a host in TEAK_OAUTH_REDIRECT_HOSTS";
        return Err(refuse(Reason::InvalidRedirectUri, format!("redirect_uris: {} {why}", text::cut(uri, 200))));
    }
    let (name, created_at) =
        (text::shown_name(&request.client_name).unwrap_or_else(|| "Unnamed app".into()), ids::now());
    let client = Client { id: ids::new_id(), name, is_built_in: false, redirect_uris: request.redirect_uris };
    client.store(library, created_at).await?;
    Ok(pb::RegisterClientResponse {
        client_id: client.id,
        created_at,
        client_name: client.name,
        redirect_uris: client.redirect_uris,
    })
}

/// The address of a client's metadata document, if its id is one.
pub fn document_url(id: &str) -> Option<Url> {
    let url = Url::parse(id).ok().filter(|url| url.as_str() == id && id.len() <= 512)?;
    (url.path() != "/" && url.fragment().is_none() && url.username().is_empty() && url.password().is_none())
        .then_some(url)
}

pub async fn find(library: &Library, id: &str) -> Result<Client> {
    let id = current_id(id);
    if let Some((_, name, uris)) = BUILT_IN.iter().find(|(short, ..)| id.strip_prefix("client_teak_") == Some(short)) {
        return Ok(Client {
            id,
            name: (*name).into(),
            is_built_in: true,
            redirect_uris: uris.iter().map(|&uri| uri.into()).collect(),
        });
    }
    let row = sql!("SELECT name, redirect_uris, created_at FROM oauth_clients WHERE id = ?", text::cut(&id, 513));
    let row = library.store.read(async |db| row.row::<(Text, Text, BigInt), (String, String, i64)>(db).await).await?;
    match (row, document_url(&id)) {
        (Some((name, uris, at)), url) if url.is_none() || ids::now() - at < DOCUMENT_KEPT_FOR => {
            Ok(Client { id, name, is_built_in: false, redirect_uris: serde_json::from_str(&uris).unwrap_or_default() })
        }
        (_, Some(url)) => {
            let read = tokio::time::timeout(DOCUMENT.time, from_document(library, &url)).await;
            let client = read.unwrap_or_else(|_| Err(Fault::Lasting("it took too long".into())));
            let client = client.map_err(|fault| {
                refuse(Reason::InvalidClient, format!("client_id: its metadata document cannot be used: {fault}"))
            })?;
            client.store(library, ids::now()).await.map(|()| client)
        }
        _ => Err(refuse(Reason::InvalidClient, "client_id: no such client; remove Teak from the app and add it again")),
    }
}

#[derive(Deserialize)]
struct Document {
    client_id: String,
    client_name: Option<String>,
    redirect_uris: Vec<String>,
    token_endpoint_auth_method: Option<String>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

async fn from_document(library: &Library, url: &Url) -> Result<Client, Fault> {
    let mut bytes = Vec::new();
    library.fetcher.open_exactly(url, "application/json", DOCUMENT.time).await?.copy_to(&mut bytes, DOCUMENT).await?;
    let unusable = |why: &str| Fault::Lasting(why.into());
    let document: Document =
        serde_json::from_slice(&bytes).map_err(|_| unusable("it is not JSON with `client_id` and `redirect_uris`"))?;
    if document.client_id != url.as_str() {
        return Err(unusable("its `client_id` is not its own address"));
    }
    let preferred = document.token_endpoint_auth_method.as_deref().unwrap_or("none");
    if preferred != "none"
        && !document.token_endpoint_auth_methods_supported.iter().flatten().any(|method| method == "none")
    {
        return Err(unusable("it is not that of a public client"));
    }
    let name = text::shown_name(document.client_name.as_deref().unwrap_or(""))
        .unwrap_or_else(|| url.host_str().unwrap_or("").into());
    let allowed = document.redirect_uris.into_iter().filter(|uri| redirects::is_allowed(&library.config.sign_in, uri));
    Ok(Client {
        id: document.client_id,
        name,
        is_built_in: false,
        redirect_uris: allowed.take(MAX_REDIRECTS).collect(),
    })
}
