//! The parts of a request, read into types that also describe themselves in the OpenAPI document.

use std::convert::Infallible;

use aide::{
    OperationInput,
    generate::GenContext,
    openapi::{MediaType, Operation, Parameter, ReferenceOr, RequestBody, SchemaObject},
    operation::{self, ParamLocation},
};
use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use headers::{ContentLength, HeaderMapExt};
use http::{StatusCode, request::Parts};
use schemars::{JsonSchema, json_schema};
use serde::de::DeserializeOwned;
use teak_proto::{Core, Reason, Refusal, edge, json, pb};

use super::answers::{self, Refused};
use crate::files;

/// Core, called as whoever sent the request.
pub struct Caller(pub Core);

impl FromRequestParts<Core> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, core: &Core) -> Result<Self, Infallible> {
        Ok(Self(core.for_request(request)))
    }
}

impl OperationInput for Caller {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        operation.security.push([("bearerAuth".into(), Vec::new())].into());
    }
}

/// As `Caller`, for a route that needs no credential.
pub struct Anyone(pub Core);

impl FromRequestParts<Core> for Anyone {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, core: &Core) -> Result<Self, Infallible> {
        Ok(Self(core.for_request(request)))
    }
}

impl OperationInput for Anyone {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        // In OpenAPI, an empty requirement is one that every caller meets.
        operation.security.push(Default::default());
    }
}

/// A bad credential or a spent rate is reported before a bad request, so core is asked about it first.
async fn unless_unauthorized(caller: Core, fault: Refusal) -> Refused {
    match caller.accounts().authenticate(pb::AuthenticateRequest { counts_as_request: true }).await {
        Ok(_) => fault.into(),
        Err(status) => status.into(),
    }
}

/// An empty body is read as `if_empty`.
async fn read_json<T: DeserializeOwned>(request: Request, core: &Core, if_empty: &[u8]) -> Result<T, Refused> {
    let (head, body) = request.into_parts();
    let not_json = |fault| Reason::BadRequest.because(format!("the body is not JSON: {fault}"));
    let parse = |bytes: &[u8]| json::decode(&serde_json::from_slice(bytes).map_err(not_json)?);
    let fault =
        match edge::read_body(body).await.and_then(|sent| parse(if sent.is_empty() { if_empty } else { &sent[..] })) {
            Ok(input) => return Ok(input),
            Err(fault) => fault,
        };
    Err(unless_unauthorized(core.for_request(&head), fault).await)
}

fn describe_json<T: JsonSchema>(context: &mut GenContext, operation: &mut Operation, required: bool) {
    let content = [answers::json_content::<T>(context)].into();
    operation::set_body(context, operation, RequestBody { content, required, ..Default::default() });
}

pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Core> for Body<T> {
    type Rejection = Refused;

    async fn from_request(request: Request, core: &Core) -> Result<Self, Refused> {
        read_json(request, core, b"").await.map(Self)
    }
}

impl<T: JsonSchema> OperationInput for Body<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        describe_json::<T>(context, operation, true);
    }
}

/// A body whose every field is optional, and which may be left out.
pub struct OptionalBody<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Core> for OptionalBody<T> {
    type Rejection = Refused;

    async fn from_request(request: Request, core: &Core) -> Result<Self, Refused> {
        read_json(request, core, b"{}").await.map(Self)
    }
}

impl<T: JsonSchema> OperationInput for OptionalBody<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        describe_json::<T>(context, operation, false);
    }
}

/// A body that is a file, still to be streamed.
pub struct FileBody {
    pub size: u64,
    pub bytes: axum::body::Body,
}

impl FromRequest<Core> for FileBody {
    type Rejection = Refused;

    async fn from_request(request: Request, core: &Core) -> Result<Self, Refused> {
        let (head, bytes) = request.into_parts();
        if let Some(ContentLength(size)) = head.headers.typed_get() {
            return Ok(Self { size, bytes });
        }
        let fault = Reason::BadRequest.because("send the file as the body, with its size in Content-Length");
        Err(unless_unauthorized(core.for_request(&head), fault.with_status(StatusCode::LENGTH_REQUIRED)).await)
    }
}

impl OperationInput for FileBody {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        let json_schema = json_schema!({ "type": "string", "format": "binary" });
        let schema = Some(SchemaObject { json_schema, example: None, external_docs: None });
        let content = [(files::ANY_TYPE.to_owned(), MediaType { schema, ..Default::default() })].into();
        operation::set_body(context, operation, RequestBody { content, required: true, ..Default::default() });
    }
}

/// The query string.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Core> for Query<T> {
    type Rejection = Refused;

    async fn from_request_parts(request: &mut Parts, core: &Core) -> Result<Self, Refused> {
        let fault = match super::query_string::read(&request.uri) {
            Ok(input) => return Ok(Self(input)),
            Err(fault) => fault,
        };
        Err(unless_unauthorized(core.for_request(request), fault).await)
    }
}

impl<T: JsonSchema> OperationInput for Query<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        let schema = T::json_schema(&mut context.schema);
        for mut parameter in operation::parameters_from_schema(context, schema, ParamLocation::Query) {
            if let Parameter::Query { parameter_data, .. } = &mut parameter {
                parameter_data.explode =
                    Some(!super::query_string::WITH_COMMAS.contains(&parameter_data.name.as_str()));
            }
            operation.parameters.push(ReferenceOr::Item(parameter));
        }
    }
}

/// As `Query`, for a route that needs no credential.
pub struct PublicQuery<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Core> for PublicQuery<T> {
    type Rejection = Refused;

    async fn from_request_parts(request: &mut Parts, _: &Core) -> Result<Self, Refused> {
        Ok(Self(super::query_string::read(&request.uri)?))
    }
}

impl<T: JsonSchema> OperationInput for PublicQuery<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Query::<T>::operation_input(context, operation);
    }
}

/// The parameters in the path, in order and decoded, since a slug can be in any script.
pub struct Slugs<const N: usize>(pub [String; N]);

impl<const N: usize> FromRequestParts<Core> for Slugs<N> {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, core: &Core) -> Result<Self, Infallible> {
        let found = RawPathParams::from_request_parts(request, core).await;
        let mut slugs = found.iter().flatten().map(|(_, slug)| slug.to_owned());
        Ok(Self(std::array::from_fn(|_| slugs.next().unwrap_or_default())))
    }
}

impl<const N: usize> OperationInput for Slugs<N> {}

/// The ids in the path, in order. One that is not plain text stays encoded, so core finds nothing by it.
pub struct Ids<const N: usize>(pub [String; N]);

impl<const N: usize> FromRequestParts<Core> for Ids<N> {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, core: &Core) -> Result<Self, Infallible> {
        let Slugs(ids) = Slugs::<N>::from_request_parts(request, core).await?;
        Ok(Self(ids.map(|id| form_urlencoded::byte_serialize(id.as_bytes()).collect())))
    }
}

impl<const N: usize> OperationInput for Ids<N> {}

/// Empty when the request has none.
pub struct IdempotencyKey(pub String);

impl FromRequestParts<Core> for IdempotencyKey {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &Core) -> Result<Self, Infallible> {
        let key = request.headers.get("idempotency-key").map(|key| String::from_utf8_lossy(key.as_bytes()));
        Ok(Self(key.unwrap_or_default().into()))
    }
}

impl OperationInput for IdempotencyKey {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        let description = "For 24 hours, the same key and body give the first answer again.";
        describe_header(context, operation, "Idempotency-Key", description);
    }
}

pub const RESPOND_ASYNC: &str = "respond-async";

/// Whether the caller would rather not wait for long work (RFC 7240).
pub struct PrefersAsync(pub bool);

impl FromRequestParts<Core> for PrefersAsync {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &Core) -> Result<Self, Infallible> {
        let headers = request.headers.get_all("prefer").iter().filter_map(|header| header.to_str().ok());
        let mut preferences = headers.flat_map(|header| header.split([',', ';']));
        Ok(Self(preferences.any(|preference| preference.trim().eq_ignore_ascii_case(RESPOND_ASYNC))))
    }
}

impl OperationInput for PrefersAsync {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        describe_header(context, operation, "Prefer", "With `respond-async`, the answer is 202 and does not wait.");
    }
}

fn describe_header(context: &mut GenContext, operation: &mut Operation, name: &str, description: &str) {
    let schema = json_schema!({ "properties": { name: { "type": "string", "description": description } } });
    let header = operation::parameters_from_schema(context, schema, ParamLocation::Header);
    operation::add_parameters(context, operation, header);
}
