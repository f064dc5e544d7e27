//! Signing in at an identity provider. An identity is its issuer and subject, and never its e-mail address.

mod provider;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hmac::Mac;
pub use provider::Provider;
use provider::{Binding, Discovered, Identity};
use serde::{Deserialize, Serialize};
use teak_proto::{Reason, pb};

use super::{
    links,
    pending::{Pending, State},
    throttle::{BROWSER, GUESSES},
    tokens,
};
use crate::{
    Library,
    accounts::{
        Actor, Visitor,
        credential::{Credential, WEB},
        users,
    },
    error::{Result, invalid, not_found, refuse},
    ids::{self, MINUTE},
    store::{Db, sql},
    text,
};

/// Found by its state and its browser's secret together. With an owner, it links the identity to that account.
#[derive(Serialize, Deserialize)]
struct Visit {
    /// What allowed the linking, which must still hold at the end.
    warrant: Option<Warrant>,
}

#[derive(Serialize, Deserialize)]
enum Warrant {
    Credential(String),
    Link { expires_at: i64 },
}

impl State for Visit {
    const KIND: &str = "visit";
    const LIFETIME: i64 = 10 * MINUTE;
}

fn provider(library: &Library) -> Result<&Provider> {
    library.config.sign_in.provider.as_ref().ok_or_else(|| not_found("identity provider"))
}

async fn discover(library: &Library) -> Result<Discovered> {
    provider(library)?.discover(format!("{}/auth/oidc/callback", library.config.public_url)).await.map_err(|cause| {
        tracing::warn!(error = format!("{cause:#}"), "the identity provider cannot be used");
        refuse(Reason::ServiceUnavailable, "the identity provider cannot be reached; the server's log has the cause")
    })
}

/// Derived, so that nothing stored can finish a visit.
fn binding(library: &Library, state: &str, browser_secret: &str) -> Binding {
    let derived = |purpose| hex::encode(library.signer(purpose).chain_update(browser_secret).finalize().into_bytes());
    Binding { state: state.into(), nonce: derived("oidc nonce"), verifier: derived("oidc verifier") }
}

async fn begin(library: &Library, next: String, linking: Option<(i64, Warrant)>) -> Result<pb::ProviderVisit> {
    if next.len() > 2048 {
        return Err(invalid("next: may have at most 2,048 bytes"));
    }
    // `next` may hold a device's code, so the browser keeps it.
    let browser_secret = format!("{}.{}", ids::new_secret(""), BASE64_URL_SAFE_NO_PAD.encode(next));
    let (state, (owner, warrant)) = (ids::new_secret(""), linking.unzip());
    let url = discover(library).await?.visit_url(binding(library, &state, &browser_secret));
    let visit = Pending::new(&format!("{state} {browser_secret}"), owner, Visit { warrant });
    library.store.transact(async |db| visit.insert(db, None).await).await?;
    Ok(pb::ProviderVisit { url, browser_secret })
}

pub async fn start(
    library: &Library,
    visitor: &Visitor,
    request: pb::StartSingleSignOnRequest,
) -> Result<pb::StartSingleSignOnResponse> {
    BROWSER.spend(library, visitor.address).await?;
    let mut linking = None;
    if !request.link_token.is_empty() {
        let attempt = library.store.read(async |db| links::find(db, &request.link_token).await);
        let (owner, expires_at) = GUESSES.unless_right(library, visitor.address, attempt).await?;
        linking = Some((owner, Warrant::Link { expires_at }));
    }
    Ok(pb::StartSingleSignOnResponse { visit: Some(begin(library, request.next, linking).await?) })
}

pub async fn start_linking(
    library: &Library,
    actor: &Actor,
    request: pb::StartLinkingIdentityRequest,
) -> Result<pb::StartLinkingIdentityResponse> {
    // An identity gives a web sign-in, which has the full scope.
    actor.require(library.store.read(async |db| users::by_key(db, actor.owner).await).await?.full_scope())?;
    BROWSER.spend(library, actor.address).await?;
    let linking = (actor.owner, Warrant::Credential(actor.client_id().into()));
    Ok(pb::StartLinkingIdentityResponse { visit: Some(begin(library, request.next, Some(linking)).await?) })
}

pub async fn finish(
    library: &Library,
    visitor: &Visitor,
    request: pb::FinishSingleSignOnRequest,
) -> Result<pb::FinishSingleSignOnResponse> {
    let provider = provider(library)?;
    BROWSER.spend(library, visitor.address).await?;
    let unproven = |why| refuse(Reason::Unauthorized, why);
    let visit = library.store.transact(async |db| {
        let visit = Pending::<Visit>::find(db, &format!("{} {}", request.state, request.browser_secret)).await?;
        let visit = visit.ok_or_else(|| unproven("this sign-in has expired, or was not started in this browser"))?;
        visit.remove(db).await.map(|()| visit)
    });
    let visit = visit.await?;
    if !request.error.is_empty()
        || request.code.is_empty()
        || !["", provider.issuer.as_str()].contains(&request.iss.as_str())
    {
        return Err(unproven("the identity provider did not sign you in"));
    }
    let binding = binding(library, &request.state, &request.browser_secret);
    let identity = discover(library).await?.identify(request.code, binding).await.map_err(|cause| {
        tracing::warn!(error = format!("{cause:#}"), "the identity provider's answer was refused");
        unproven("the identity provider's answer could not be verified")
    })?;
    let session = library.store.transact(async |db| {
        let owner = account_for(db, provider, &identity, &visit).await?;
        tokens::session(db, owner, WEB).await
    });
    let next = request.browser_secret.split_once('.').and_then(|(_, next)| BASE64_URL_SAFE_NO_PAD.decode(next).ok());
    let next = String::from_utf8(next.unwrap_or_default()).unwrap_or_default();
    Ok(pb::FinishSingleSignOnResponse { session: Some(session.await?), next })
}

async fn account_for(db: &mut Db, provider: &Provider, identity: &Identity, visit: &Pending<Visit>) -> Result<i64> {
    db.lock_server().await?;
    let is_warranted = match (visit.owner, &visit.state.warrant) {
        (_, Some(Warrant::Credential(id))) => Credential::live(db, id).await?.is_some(),
        (Some(owner), Some(Warrant::Link { expires_at })) => links::use_up(db, (owner, *expires_at)).await?,
        _ => true,
    };
    if !is_warranted {
        return Err(refuse(Reason::Unauthorized, "the sign-in or link that began this has ended"));
    }
    let subject = text::storable(&identity.subject);
    let linked = sql!("SELECT owner FROM identities WHERE issuer = ? AND subject = ?", &provider.issuer, &subject);
    let owner = match (linked.integer(db).await?, visit.owner) {
        (Some(linked), Some(owner)) if linked != owner => {
            return Err(refuse(Reason::Conflict, "this identity belongs to another account"));
        }
        (Some(linked), _) => return Ok(linked),
        (None, Some(owner)) => {
            let replaced = sql!("DELETE FROM identities WHERE owner = ? AND issuer = ?", owner, &provider.issuer);
            // Or a stolen cookie could leave a way in that nobody sees.
            if replaced.execute(db).await? > 0 && matches!(visit.state.warrant, Some(Warrant::Credential(_))) {
                return Err(refuse(
                    Reason::Conflict,
                    "this account has an identity already; a sign-in link can replace it",
                ));
            }
            owner
        }
        (None, None) if provider.is_open => sign_up(db, identity).await?,
        (None, None) => {
            return Err(refuse(
                Reason::Forbidden,
                "this identity has no account here; ask an admin for a sign-in link",
            ));
        }
    };
    sql!("INSERT INTO identities (issuer, subject, owner) VALUES (?, ?, ?)", &provider.issuer, subject, owner)
        .execute(db)
        .await?;
    Ok(owner)
}

async fn sign_up(db: &mut Db, identity: &Identity) -> Result<i64> {
    let email = identity.email.as_deref().and_then(|email| users::checked_email(email).ok());
    let name = identity.name.as_deref().and_then(|name| text::label(&text::storable(name), users::MAX_NAME_CHARS));
    Ok(users::insert(db, &email.unwrap_or_else(|| format!("{}@sso.invalid", ids::new_id())), name, false).await?.key)
}
