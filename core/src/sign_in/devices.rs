//! The device flow (RFC 8628).

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hmac::Mac;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use teak_proto::{
    Reason,
    pb::{self, Scope},
    words::DEVICE_GRANT_TYPE,
};

use super::{
    pending::{Pending, State},
    throttle::{DEVICE_CODES, DEVICE_POLLS, DEVICE_REFRESHES, USER_CODES},
    tokens::{self, ACCESS_LIFETIME, REFRESH},
};
use crate::{
    Library,
    accounts::{
        Actor, Visitor,
        credential::{Credential, DEVICE},
        profile,
    },
    error::{Error, Result, refuse},
    ids::{self, DAY, MINUTE, SECOND},
    store::Db,
    text,
};

/// Without the letters and digits that look alike.
const ALPHABET: &[u8] = b"ABCDEFGHJKMNPQRSTVWXYZ23456789";
const REFRESH_LIFETIME: i64 = 30 * DAY;

#[derive(Serialize, Deserialize)]
struct Device {
    name: String,
    answer: Answer,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Answer {
    Awaited,
    Approved(Scope),
    Denied,
    Collected,
}

impl State for Device {
    const KIND: &str = "device";
    const LIFETIME: i64 = 10 * MINUTE;
}

/// An assistant may not begin what could give it a stronger credential.
fn not_an_assistant(visitor: &Visitor) -> Result<()> {
    if visitor.is_assistant { Err(refuse(Reason::Forbidden, "an app's token cannot sign a device in")) } else { Ok(()) }
}

/// As `XXXX-XXXX`, however it was typed.
fn tidy(user_code: &str) -> String {
    let characters = || user_code.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase());
    characters().take(4).chain(['-']).chain(characters().skip(4).take(5)).collect()
}

pub async fn start(
    library: &Library,
    visitor: &Visitor,
    request: pb::StartDeviceSignInRequest,
) -> Result<pb::StartDeviceSignInResponse> {
    not_an_assistant(visitor)?;
    DEVICE_CODES.spend(library, visitor.address).await?;
    let device_code = BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 64]>());
    let name = text::shown_name(&request.client_name).unwrap_or_else(|| "Device".into());
    let device = Pending::new(&device_code, None, Device { name, answer: Answer::Awaited });
    let user_code = library.store.transact(async |db| {
        loop {
            let code =
                tidy(&(0..8).map(|_| char::from(ALPHABET[rand::random_range(..ALPHABET.len())])).collect::<String>());
            if device.insert(db, Some(&code)).await? {
                return Ok(code);
            }
        }
    });
    let (user_code, verification_uri) = (user_code.await?, format!("{}/device", library.config.public_url));
    Ok(pb::StartDeviceSignInResponse {
        verification_uri_complete: format!("{verification_uri}?code={user_code}"),
        device_code,
        user_code,
        verification_uri,
        expires_in: (Device::LIFETIME / SECOND) as u32,
        interval: 5,
    })
}

async fn waiting(db: &mut Db, user_code: &str) -> Result<Pending<Device>> {
    if user_code.trim().is_empty() {
        return Err(refuse(Reason::InvalidRequest, "user_code: is required"));
    }
    match Pending::<Device>::by_alias(db, &tidy(user_code)).await? {
        None => Err(refuse(Reason::InvalidUserCode, "no device is waiting with this code")),
        Some(device) if device.state.answer != Answer::Awaited => {
            Err(refuse(Reason::UserCodeAlreadyUsed, "this code has been used"))
        }
        Some(device) if device.has_expired() => Err(refuse(Reason::ExpiredUserCode, "this code has expired")),
        Some(device) => Ok(device),
    }
}

pub async fn describe(
    library: &Library,
    actor: &Actor,
    request: pb::DescribeDeviceRequest,
) -> Result<pb::DescribeDeviceResponse> {
    USER_CODES.spend(library, actor.address).await?;
    let device = library.store.read(async |db| waiting(db, &request.user_code).await).await?;
    Ok(pb::DescribeDeviceResponse { user_code: tidy(&request.user_code), client_name: device.state.name })
}

pub async fn answer(
    library: &Library,
    actor: &Actor,
    request: pb::AnswerDeviceRequest,
) -> Result<pb::AnswerDeviceResponse> {
    let scope = if request.scope() == Scope::Unspecified { Scope::Write } else { request.scope() };
    actor.require(scope)?;
    USER_CODES.spend(library, actor.address).await?;
    let answered = library.store.transact(async |db| {
        let mut device = waiting(db, &request.user_code).await?;
        (device.owner, device.state.answer) =
            (Some(actor.owner), if request.approves { Answer::Approved(scope) } else { Answer::Denied });
        device.save(db).await
    });
    answered.await.map(|()| pb::AnswerDeviceResponse {})
}

pub async fn poll(
    library: &Library,
    visitor: &Visitor,
    request: pb::PollDeviceSignInRequest,
) -> Result<pb::PollDeviceSignInResponse> {
    not_an_assistant(visitor)?;
    DEVICE_POLLS.spend(library, visitor.address).await.map_err(|fault| match fault {
        Error::Refused(_) => refuse(Reason::SlowDown, "poll less often"),
        broken => broken,
    })?;
    if !["", DEVICE_GRANT_TYPE].contains(&request.grant_type.as_str()) {
        return Err(refuse(Reason::UnsupportedGrantType, format!("grant_type: must be {DEVICE_GRANT_TYPE}")));
    }
    if request.grant_type.is_empty() || request.device_code.is_empty() {
        return Err(refuse(Reason::InvalidRequest, "send `grant_type` and `device_code`"));
    }
    let collected = library.store.transact(async |db| {
        let expired = || refuse(Reason::ExpiredToken, "the code has expired or has been used; start again");
        let mut device = Pending::<Device>::find(db, &request.device_code).await?.ok_or_else(expired)?;
        let (owner, scope) = match (device.owner, &device.state.answer) {
            (Some(owner), Answer::Approved(scope)) => (owner, *scope),
            (_, Answer::Awaited) => {
                return Err(refuse(Reason::AuthorizationPending, "the code has not been approved yet"));
            }
            (_, Answer::Denied) => return Err(refuse(Reason::AccessDenied, "the code was denied")),
            _ => return Err(expired()),
        };
        device.state.answer = Answer::Collected;
        device.save(db).await?;
        let credential = Credential::new(owner, DEVICE, &device.state.name, scope).insert(db).await?;
        issue(library, db, &credential).await
    });
    let (tokens, user) = collected.await?;
    Ok(pb::PollDeviceSignInResponse { tokens: Some(tokens), user: Some(user) })
}

/// A second use ends nothing, since several processes may share one cache.
pub async fn refresh(
    library: &Library,
    visitor: &Visitor,
    request: pb::RefreshDeviceRequest,
) -> Result<pb::RefreshDeviceResponse> {
    not_an_assistant(visitor)?;
    DEVICE_REFRESHES.spend(library, visitor.address).await?;
    let refreshed =
        library.store.transact(async |db| match tokens::find(db, REFRESH, &request.refresh_token).await? {
            Some((credential, _))
                if credential.kind == DEVICE && tokens::use_up(db, &request.refresh_token).await? =>
            {
                issue(library, db, &credential).await
            }
            _ => Err(refuse(Reason::Unauthorized, "the refresh token has expired, has been used or has been revoked")),
        });
    let (tokens, user) = refreshed.await?;
    Ok(pb::RefreshDeviceResponse { tokens: Some(tokens), user: Some(user) })
}

/// The access token is a JWT, since clients read their expiry from it.
async fn issue(library: &Library, db: &mut Db, credential: &Credential) -> Result<(pb::Tokens, pb::Profile)> {
    let (user, now) = (profile::of(db, credential.owner, &credential.id).await?, ids::now() / SECOND);
    let claims = json!({
        "iss": library.config.public_url, "aud": "textstack-user", "sub": user.id,
        "iat": now, "exp": now + ACCESS_LIFETIME / SECOND, "jti": ids::new_secret(""),
    });
    let encode = |part: Value| BASE64_URL_SAFE_NO_PAD.encode(part.to_string());
    let signed = format!("{}.{}", encode(json!({ "alg": "HS256", "typ": "JWT" })), encode(claims));
    let signature =
        BASE64_URL_SAFE_NO_PAD.encode(library.signer("device").chain_update(&signed).finalize().into_bytes());
    let secrets = [format!("{signed}.{signature}"), ids::new_secret("tsd_")];
    Ok((tokens::pair(db, credential, secrets, REFRESH_LIFETIME).await?, user))
}
