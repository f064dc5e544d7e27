//! An approved app's life: its code, its tokens and its end.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use serde::{Deserialize, Serialize};
use teak_proto::{
    Reason,
    pb::{self, Scope},
};

use super::{SCOPE, Terms, are_own_resources, clients};
use crate::{
    Library,
    accounts::{
        Actor, Visitor,
        credential::{self, APP, BUILT_IN_APP, Credential, DEVICE},
    },
    error::{Error, Result, not_found, refuse},
    ids::{self, DAY, MINUTE, SECOND},
    sign_in::{
        pending::{Pending, State},
        throttle::SERVER,
        tokens::{self, REFRESH},
    },
    store::{Db, Sql, schema::credentials, sql},
};

const KINDS: [&str; 3] = [APP, BUILT_IN_APP, DEVICE];
const REFRESH_LIFETIME: i64 = 90 * DAY;
/// A code sent again this soon is a client's own retry. Later, it is a sign of theft.
const RETRY_WITHIN: i64 = 10 * SECOND;

#[derive(Serialize, Deserialize)]
struct Code {
    terms: Terms,
    /// The grant that it was redeemed for, and when.
    redeemed: Option<(String, i64)>,
}

impl State for Code {
    const KIND: &str = "code";
    const LIFETIME: i64 = 10 * MINUTE;
}

pub(super) async fn new_code(db: &mut Db, owner: i64, terms: &Terms) -> Result<String> {
    let code = ids::new_secret("tsc_");
    Pending::new(&code, Some(owner), Code { terms: terms.clone(), redeemed: None }).insert(db, None).await?;
    Ok(code)
}

fn invalid_grant(why: &str) -> Error {
    refuse(Reason::InvalidGrant, why)
}

pub async fn exchange(
    library: &Library,
    visitor: &Visitor,
    request: pb::ExchangeTokenRequest,
) -> Result<pb::ExchangeTokenResponse> {
    SERVER.spend(library, visitor.address).await?;
    let required = match request.grant_type.as_str() {
        "authorization_code" => {
            vec![("code", &request.code), ("code_verifier", &request.code_verifier), ("client_id", &request.client_id)]
        }
        "refresh_token" => vec![("refresh_token", &request.refresh_token)],
        "" => vec![("grant_type", &request.grant_type)],
        _ => {
            return Err(refuse(
                Reason::UnsupportedGrantType,
                "grant_type: must be authorization_code or refresh_token",
            ));
        }
    };
    if let Some((name, _)) = required.iter().find(|(_, value)| value.is_empty()) {
        return Err(refuse(Reason::InvalidRequest, format!("{name}: is required")));
    }
    if !are_own_resources(library, &request.resources) {
        return Err(refuse(Reason::InvalidTarget, "resource: is not this server"));
    }
    // A refusal would roll back, so a replay, whose revocation must stay, comes out as `None`.
    let tokens = library.store.transact(async |db| {
        let grant = match request.grant_type.as_str() {
            "refresh_token" => renew(library, db, &request).await?,
            _ => redeem(db, &request).await?,
        };
        let Some(grant) = grant else { return Ok(None) };
        tokens::pair(db, &grant, ["tso_", "tsr_"].map(ids::new_secret), REFRESH_LIFETIME).await.map(Some)
    });
    let tokens = tokens.await?.ok_or_else(|| invalid_grant("this has been used already; connect the app again"))?;
    Ok(pb::ExchangeTokenResponse { tokens: Some(tokens), scope: SCOPE.into() })
}

async fn redeem(db: &mut Db, request: &pb::ExchangeTokenRequest) -> Result<Option<Credential>> {
    let code = Pending::<Code>::find(db, &request.code).await?.and_then(|code| Some((code.owner?, code)));
    let (owner, mut code) = code.ok_or_else(|| invalid_grant("the code is unknown or has expired"))?;
    let terms = &code.state.terms;
    if clients::current_id(&request.client_id) != terms.client_id {
        return Err(invalid_grant("the code is another client's"));
    }
    if request.redirect_uri != terms.redirect_uri && (terms.redirect_was_named || !request.redirect_uri.is_empty()) {
        return Err(invalid_grant("redirect_uri is not the one that the code was sent to"));
    }
    if BASE64_URL_SAFE_NO_PAD.encode(ids::sha256(&request.code_verifier)) != terms.code_challenge {
        return Err(invalid_grant("code_verifier does not fit the challenge"));
    }
    if let Some((grant, at)) = &code.state.redeemed {
        if ids::now() - at > RETRY_WITHIN {
            credential::revoke(db, sql!("id = ?", grant)).await?;
        }
        return Ok(None);
    }
    let (kind, host) = (if terms.is_built_in { BUILT_IN_APP } else { APP }, terms.redirect_host());
    credential::revoke(
        db,
        sql!("owner = ? AND kind = ? AND name = ? AND redirect_host = ?", owner, kind, &terms.client_name, &host),
    )
    .await?;
    let grant = Credential::new(owner, kind, &terms.client_name, Scope::Write);
    let grant =
        Credential { client_id: Some(terms.client_id.clone()), redirect_host: Some(host), ..grant }.insert(db).await?;
    code.state.redeemed = Some((grant.id.clone(), ids::now()));
    code.save(db).await?;
    Ok(Some(grant))
}

async fn renew(library: &Library, db: &mut Db, request: &pb::ExchangeTokenRequest) -> Result<Option<Credential>> {
    let is_own = |id: &String| request.client_id.is_empty() || clients::current_id(&request.client_id) == *id;
    let found = tokens::find(db, REFRESH, &request.refresh_token)
        .await?
        .filter(|(grant, _)| grant.client_id.as_ref().is_some_and(is_own));
    let (grant, used_at) =
        found.ok_or_else(|| invalid_grant("the refresh token is unknown, has expired or has been revoked"))?;
    let since_use = used_at.map_or(0, |at| (ids::now() - at).max(0));
    if tokens::use_up(db, &request.refresh_token).await?
        || since_use < library.config.sign_in.refresh_grace.as_millis() as i64
    {
        return Ok(Some(grant));
    }
    credential::revoke(db, sql!("id = ?", &grant.id)).await.map(|_| None)
}

pub async fn revoke_token(
    library: &Library,
    visitor: &Visitor,
    request: pb::RevokeTokenRequest,
) -> Result<pb::RevokeTokenResponse> {
    SERVER.spend(library, visitor.address).await?;
    let revoked = library.store.transact(async |db| {
        let holder = sql!("SELECT credential FROM tokens WHERE hash = ?", ids::sha256(&request.token));
        let id = holder.row::<diesel::sql_types::Text, String>(db).await?.unwrap_or_default();
        credential::revoke(db, sql!("id = ? AND kind IN (?)", id, Sql::join(KINDS, ", "))).await
    });
    revoked.await.map(|_| pb::RevokeTokenResponse {})
}

pub async fn list(library: &Library, actor: &Actor, _: pb::ListGrantsRequest) -> Result<pb::ListGrantsResponse> {
    let live = credentials::table.filter(credentials::owner.eq(actor.owner)).filter(credentials::revoked_at.is_null());
    let live = live.order((credentials::created_at.desc(), credentials::id));
    let live: Vec<Credential> = library.store.read(async |db| Ok(live.load(db).await?)).await?;
    let shown = |grant: Credential| pb::Grant {
        scope: grant.scope().into(),
        id: grant.id,
        client_name: grant.name,
        redirect_host: grant.redirect_host,
        created_at: grant.created_at,
        last_used_at: grant.last_used_at,
    };
    Ok(pb::ListGrantsResponse {
        items: live.into_iter().filter(|grant| KINDS.contains(&grant.kind.as_str())).map(shown).collect(),
    })
}

pub async fn revoke(
    library: &Library,
    actor: &Actor,
    request: pb::RevokeGrantRequest,
) -> Result<pb::RevokeGrantResponse> {
    let own = sql!("id = ? AND owner = ? AND kind IN (?)", &request.grant_id, actor.owner, Sql::join(KINDS, ", "));
    match library.store.transact(async |db| credential::revoke(db, own).await).await? {
        0 => Err(not_found("app or device")),
        _ => Ok(pb::RevokeGrantResponse {}),
    }
}
