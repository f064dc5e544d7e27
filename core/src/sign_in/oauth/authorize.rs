//! The browser's part: an app asks, and a person answers.

use anyhow::Context;
use serde::{Deserialize, Serialize};
use teak_proto::{Reason, pb};
use url::Url;

use super::{SCOPE, Terms, are_own_resources, clients, grants, redirects};
use crate::{
    Library,
    accounts::{Actor, Visitor},
    error::{Result, not_found, refuse},
    ids::{self, MINUTE},
    sign_in::{
        pending::{Pending, State},
        throttle::BROWSER,
    },
    store::{Db, sql},
};

const MAX_STATE_BYTES: usize = 4096;

#[derive(Serialize, Deserialize)]
struct Request {
    terms: Terms,
    state: String,
    is_approved: Option<bool>,
}

impl State for Request {
    const KIND: &str = "request";
    const LIFETIME: i64 = 10 * MINUTE;
}

/// Every answer names its issuer, so that a client of several servers cannot mix them up (RFC 9207).
fn back_to_client(library: &Library, redirect_uri: &str, state: &str, answer: &[(&str, &str)]) -> Result<String> {
    let mut url = Url::parse(redirect_uri).context("an allowed redirect is not a URL")?;
    let state = Some(("state", state)).filter(|_| !state.is_empty());
    url.query_pairs_mut().extend_pairs(answer).extend_pairs(state).append_pair("iss", &library.config.public_url);
    Ok(url.into())
}

pub async fn authorize(
    library: &Library,
    visitor: &Visitor,
    request: pb::AuthorizeRequest,
) -> Result<pb::AuthorizeResponse> {
    BROWSER.spend(library, visitor.address).await?;
    if request.state.len() > MAX_STATE_BYTES {
        return Err(refuse(Reason::InvalidRequest, format!("state: may have at most {MAX_STATE_BYTES} bytes")));
    }
    let client = clients::find(library, &request.client_id).await?;
    let redirect_uri = client.redirect(library, &request.redirect_uri).map(String::from);
    let redirect_uri = redirect_uri
        .ok_or_else(|| refuse(Reason::InvalidRedirectUri, "redirect_uri: this app may not be answered there"))?;
    if let Some((error, description)) = fault_in(library, &request) {
        let answer = [("error", error), ("error_description", description)];
        return Ok(pb::AuthorizeResponse {
            redirect: back_to_client(library, &redirect_uri, &request.state, &answer)?,
        });
    }
    let terms = Terms {
        client_id: client.id,
        client_name: client.name,
        is_built_in: client.is_built_in,
        redirect_uri,
        redirect_was_named: !request.redirect_uri.is_empty(),
        code_challenge: request.code_challenge,
    };
    let id = hex::encode(rand::random::<[u8; 16]>());
    let waiting = Pending::new(&id, None, Request { terms, state: request.state, is_approved: None });
    library.store.transact(async |db| waiting.insert(db, None).await).await?;
    Ok(pb::AuthorizeResponse { redirect: format!("{}/en/oauth/consent?req={id}", library.config.public_url) })
}

fn fault_in(library: &Library, request: &pb::AuthorizeRequest) -> Option<(&'static str, &'static str)> {
    let is_challenge = request.code_challenge.len() == 43 && ids::is_id(&request.code_challenge);
    match request.response_type.as_str() {
        "" => Some(("invalid_request", "response_type is required")),
        "code" if !is_challenge || request.code_challenge_method != "S256" => {
            Some(("invalid_request", "PKCE with S256 is required"))
        }
        "code" if !are_own_resources(library, &request.resources) => {
            Some(("invalid_target", "resource is not this server"))
        }
        "code" => None,
        _ => Some(("unsupported_response_type", "response_type must be code")),
    }
}

async fn find(db: &mut Db, id: &str) -> Result<Pending<Request>> {
    Pending::find(db, id).await?.ok_or_else(|| not_found("request, or it has expired; connect the app again"))
}

pub async fn describe(
    library: &Library,
    visitor: &Visitor,
    request: pb::GetAuthorizationRequest,
) -> Result<pb::GetAuthorizationResponse> {
    BROWSER.spend(library, visitor.address).await?;
    let Request { terms, is_approved, .. } =
        library.store.read(async |db| find(db, &request.request_id).await).await?.state;
    Ok(pb::GetAuthorizationResponse {
        redirect_host: terms.redirect_host(),
        scope: SCOPE.into(),
        scope_description: "Read, add to and change your library. It cannot manage your account or its keys.".into(),
        status: is_approved.map_or("pending", |is_approved| if is_approved { "approved" } else { "denied" }).into(),
        client_host: clients::document_url(&terms.client_id).and_then(|url| url.host_str().map(Into::into)),
        is_loopback: Url::parse(&terms.redirect_uri).is_ok_and(|url| redirects::is_loopback(&url)),
        is_assistant: !terms.is_built_in,
        client_name: terms.client_name,
    })
}

pub async fn answer(
    library: &Library,
    actor: &Actor,
    request: pb::AnswerAuthorizationRequest,
) -> Result<pb::AnswerAuthorizationResponse> {
    BROWSER.spend(library, actor.address).await?;
    let redirect = library.store.transact(async |db| {
        let mut waiting = find(db, &request.request_id).await?;
        if waiting.state.is_approved.replace(request.approves).is_some() {
            return Err(refuse(Reason::Conflict, "this request has been answered already"));
        }
        waiting.save(db).await?;
        let Request { terms, state, .. } = &waiting.state;
        if !request.approves {
            return back_to_client(library, &terms.redirect_uri, state, &[("error", "access_denied")]);
        }
        sql!("UPDATE oauth_clients SET approved_at = ? WHERE id = ?", ids::now(), &terms.client_id).execute(db).await?;
        back_to_client(
            library,
            &terms.redirect_uri,
            state,
            &[("code", &grants::new_code(db, actor.owner, terms).await?)],
        )
    });
    Ok(pb::AnswerAuthorizationResponse { redirect: redirect.await? })
}
