//! Calling with what is saved: the cached tokens, refreshed as needed, or else the saved key.

use std::sync::Arc;

use anyhow::{Context, Result};
use http::{Request, Response};
use http_body_util::{BodyExt, Full};
use teak_proto::{Core, Reason, Refusal, pb};
use tokio::sync::Mutex;
use tonic::{Code, Status, body::Body};
use tower::{BoxError, ServiceExt};

use super::{TokenCache, in_time, saved_key, token_cache::Tokens};
use crate::output;

/// The files are read for each call, so a long run follows a sign-in or sign-out made elsewhere.
pub struct Credential {
    /// Sends no bearer.
    pub anonymous: Core,
    /// The server whose saved key is used when there are no tokens.
    key_of: Option<String>,
    cache: TokenCache,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// Tokens that the cache would not take.
    unsaved: Option<Tokens>,
    /// A refresh token that was refused. Sending it or its access token again would only meet a rate limit.
    ended: Option<String>,
}

impl Credential {
    pub fn new(anonymous: Core, key_of: Option<String>, cache: TokenCache) -> Arc<Self> {
        Arc::new(Self { anonymous, key_of, cache, memory: Mutex::default() })
    }

    pub fn core(self: Arc<Self>) -> Core {
        Core::new(tower::service_fn(move |request| self.clone().send(request)))
    }

    /// After a 401, which means that nothing was done, it refreshes and tries once more.
    pub async fn send(self: Arc<Self>, request: Request<Body>) -> Result<Response<Body>, BoxError> {
        let (head, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        let request = Request::from_parts(head, Full::new(body));
        let first = self.bearer(None).await.map_err(Status::from)?;
        let response = self.send_with(first.as_deref(), request.clone().map(Body::new)).await?;
        if !is_unauthorized(&response) {
            return Ok(response);
        }
        let second = self.bearer(first.as_deref()).await.map_err(Status::from)?;
        if second.is_none() || second == first {
            return Ok(response);
        }
        self.send_with(second.as_deref(), request.map(Body::new)).await
    }

    async fn send_with(&self, bearer: Option<&str>, request: Request<Body>) -> Result<Response<Body>, BoxError> {
        let core = bearer.into_iter().fold(self.anonymous.clone(), Core::with_bearer);
        core.oneshot(request).await
    }

    /// A sign-in that has ended gives `None`, and not the saved key, which may be another account's and do more.
    async fn bearer(&self, refused: Option<&str>) -> Result<Option<String>, Refusal> {
        let mut memory = self.memory.lock().await;
        let Some(tokens) = self.tokens(&memory) else {
            let key = self.key_of.as_deref().map_or(Ok(None), saved_key::get);
            return key.map_err(|fault| Reason::InternalError.because(format!("{fault:#}")));
        };
        if memory.ended.as_ref() == Some(&tokens.refresh_token) {
            return Ok(None);
        }
        if tokens.are_usable(refused) {
            return Ok(Some(tokens.access_token));
        }
        // A refresh token works once, and another process may have just used this one.
        let _lock = self.cache.lock().await;
        let Some(tokens) = self.tokens(&memory) else { return Ok(None) };
        if tokens.are_usable(refused) {
            return Ok(Some(tokens.access_token));
        }
        let request = pb::RefreshDeviceRequest { refresh_token: tokens.refresh_token.clone() };
        let fresh = match in_time(self.anonymous.devices().refresh_device(request)).await {
            Ok(answer) => Tokens::from(answer.tokens.unwrap_or_default()),
            Err(refusal) if refusal.status == 401 => {
                memory.ended = Some(tokens.refresh_token);
                return Ok(None);
            }
            Err(refusal) => return Err(refusal),
        };
        if let Err(fault) = self.store(&mut memory, &fresh) {
            output::hint(&format!("{fault:#}"));
        }
        Ok(Some(fresh.access_token))
    }

    fn tokens(&self, memory: &Memory) -> Option<Tokens> {
        memory.unsaved.clone().or_else(|| self.cache.read())
    }

    fn store(&self, memory: &mut Memory, tokens: &Tokens) -> Result<()> {
        let written = self.cache.write(tokens);
        memory.unsaved = written.is_err().then(|| tokens.clone());
        written
    }

    /// Takes up a new sign-in, and ends the one it replaces. If it cannot be saved, this process still uses it.
    pub async fn accept(&self, tokens: pb::Tokens) -> Result<()> {
        let replaced = {
            let mut memory = self.memory.lock().await;
            let _lock = self.cache.lock().await;
            let replaced = self.tokens(&memory);
            self.store(&mut memory, &tokens.into())?;
            replaced
        };
        // At worst it stays among the connected apps until it expires.
        let _ = self.revoke(replaced).await;
        Ok(())
    }

    /// Forgets first, so that nothing is left here even when the server is away.
    pub async fn sign_out(&self) -> Result<()> {
        let lock = self.cache.lock().await;
        let tokens = self.cache.read();
        self.cache.remove()?;
        drop(lock);
        let forgotten = self.key_of.as_deref().map_or(Ok(()), |origin| saved_key::set(origin, None));
        let revoked = self.revoke(tokens).await.map_err(|refusal| anyhow::Error::msg(refusal.message));
        forgotten?;
        revoked.context("signed out here, but disconnect this device in Teak's settings too")
    }

    async fn revoke(&self, tokens: Option<Tokens>) -> Result<(), Refusal> {
        if let Some(Tokens { refresh_token: token, .. }) = tokens {
            in_time(self.anonymous.oauth().revoke_token(pb::RevokeTokenRequest { token })).await?;
        }
        Ok(())
    }
}

/// A refused call has no body, so its status is among the headers.
pub fn is_unauthorized(response: &Response<Body>) -> bool {
    let status = response.headers().get("grpc-status");
    status.is_some_and(|code| Code::from_bytes(code.as_bytes()) == Code::Unauthenticated)
}
