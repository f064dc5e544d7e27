//! `teak login` and `teak logout`.

use anyhow::Result;
use serde_json::json;

use crate::{
    client::Client,
    output::{self, harmless},
    sign_in::device,
};

pub async fn login(client: &Client) -> Result<()> {
    let core = &client.saved.anonymous;
    let codes = device::start(core, "Teak CLI".into()).await?;
    output::ask(&format!(
        "To sign in, open {} and enter code {}\nor go straight to {}",
        codes.verification_uri, codes.user_code, codes.verification_uri_complete
    ));
    output::hint("Waiting for your approval…");
    let signed_in = device::wait(core, &codes).await?;
    client.saved.accept(signed_in.tokens.unwrap_or_default()).await?;
    mention_key(client);
    let email = signed_in.user.unwrap_or_default().email;
    client.show(&json!({ "email": email }), |_| format!("Signed in as {}.", harmless(&email)))
}

pub async fn logout(client: &Client) -> Result<()> {
    client.saved.sign_out().await?;
    mention_key(client);
    client.show(&json!({ "status": "signedOut" }), |_| format!("Signed out of {}.", client.origin))
}

fn mention_key(client: &Client) {
    if client.has_key {
        output::hint("Commands use TEAK_API_KEY for as long as it is set.");
    }
}
