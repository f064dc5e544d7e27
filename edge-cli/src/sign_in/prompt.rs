//! Signing in with no terminal: a refused call tells the person where to go, while one flow polls for all calls.

use std::sync::Arc;

use http::{Request, Response};
use teak_proto::{Core, Reason, Refusal};
use tokio::{sync::Mutex, task::JoinHandle};
use tonic::{Status, body::Body};
use tower::BoxError;

use super::{
    credential::{Credential, is_unauthorized},
    device::{self, Codes},
};
use crate::output;

struct Prompt {
    credential: Arc<Credential>,
    product: &'static str,
    flow: Mutex<Option<Flow>>,
}

struct Flow {
    message: String,
    polling: JoinHandle<()>,
}

/// Calls with `credential`, and asks the person to connect `product` when that is not enough.
pub fn core(credential: Arc<Credential>, product: &'static str) -> Core {
    let prompt = Arc::new(Prompt { credential, product, flow: Mutex::default() });
    Core::new(tower::service_fn(move |request| prompt.clone().send(request)))
}

impl Prompt {
    async fn send(self: Arc<Self>, request: Request<Body>) -> Result<Response<Body>, BoxError> {
        let response = self.credential.clone().send(request).await?;
        if !is_unauthorized(&response) {
            return Ok(response);
        }
        let message = self.message().await.map_err(Status::from)?;
        Err(Status::from(Reason::Unauthorized.because(message)).into())
    }

    async fn message(&self) -> Result<String, Refusal> {
        let mut flow = self.flow.lock().await;
        if let Some(waiting) = flow.as_ref().filter(|flow| !flow.polling.is_finished()) {
            return Ok(waiting.message.clone());
        }
        let codes = device::start(&self.credential.anonymous, format!("{} MCP (stdio)", self.product)).await?;
        let message = format!(
            "authentication required — open {} and enter code {} to connect {}, then retry.",
            codes.verification_uri, codes.user_code, self.product
        );
        output::hint(&output::harmless(&message));
        *flow = Some(Flow { message: message.clone(), polling: tokio::spawn(poll(self.credential.clone(), codes)) });
        Ok(message)
    }
}

async fn poll(credential: Arc<Credential>, codes: Codes) {
    let outcome = match device::wait(&credential.anonymous, &codes).await {
        Ok(signed_in) => match credential.accept(signed_in.tokens.unwrap_or_default()).await {
            Ok(()) => "signed in".into(),
            Err(fault) => format!("signed in until this process ends: {fault:#}"),
        },
        Err(refusal) => refusal.message,
    };
    output::hint(&output::harmless(&outcome));
}
