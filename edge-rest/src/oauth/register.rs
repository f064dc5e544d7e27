//! Dynamic client registration (RFC 7591).

use serde::Deserialize;
use serde_json::{Value, json};
use teak_proto::{Reason, Refusal, pb};

use super::metadata::GRANT_TYPES;
use crate::{
    api::{
        answers::{Answer, Json},
        inputs::Caller,
    },
    fields::{self, Fields},
};

/// Whatever else a client asks for, such as a secret, it is registered as a public client and told so.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Registration {
    client_name: String,
    #[serde(deserialize_with = "fields::list")]
    redirect_uris: Vec<String>,
}

pub async fn register(Caller(core): Caller, sent: Result<Fields<Registration>, Refusal>) -> Answer<Value, 201> {
    let Fields(Registration { client_name, redirect_uris }) =
        sent.map_err(|fault| Refusal { reason: Reason::InvalidClientMetadata, ..fault })?;
    let request = pb::RegisterClientRequest { client_name, redirect_uris };
    let client = core.oauth().register_client(request).await?.into_inner();
    Ok(Json(json!({
        "client_id": client.client_id,
        "client_id_issued_at": client.created_at / 1000,
        "client_name": client.client_name,
        "redirect_uris": client.redirect_uris,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    })))
}
