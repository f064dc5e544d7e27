//! What a route answers with, in types that also describe themselves in the OpenAPI document.

use aide::{
    OperationOutput,
    generate::GenContext,
    openapi::{self, MediaType, Operation, SchemaObject},
};
use axum::response::{IntoResponse, Response};
use http::StatusCode;
use schemars::JsonSchema;
use serde::Serialize;
use teak_proto::{Refusal, edge};

pub type Answer<T, const STATUS: u16 = 200> = Result<Json<T, STATUS>, Refused>;

pub type Described = Vec<(Option<openapi::StatusCode>, openapi::Response)>;

pub fn json_content<T: JsonSchema>(context: &mut GenContext) -> (String, MediaType) {
    let schema = SchemaObject { json_schema: context.schema.subschema_for::<T>(), example: None, external_docs: None };
    ("application/json".into(), MediaType { schema: Some(schema), ..Default::default() })
}

pub fn described(status: Option<u16>, description: &str, content: Option<(String, MediaType)>) -> Described {
    let content = content.into_iter().collect();
    let response = openapi::Response { description: description.into(), content, ..Default::default() };
    vec![(status.map(openapi::StatusCode::Code), response)]
}

pub struct Json<T, const STATUS: u16 = 200>(pub T);

impl<T: Serialize, const STATUS: u16> IntoResponse for Json<T, STATUS> {
    fn into_response(self) -> Response {
        edge::json_response(StatusCode::from_u16(STATUS).expect("routes name valid statuses"), &self.0)
    }
}

impl<T: JsonSchema, const STATUS: u16> OperationOutput for Json<T, STATUS> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, _: &mut Operation) -> Described {
        described(Some(STATUS), "Success", Some(json_content::<T>(context)))
    }
}

/// 201 for what is new, and 200 for what was there already.
pub struct MaybeNew<T> {
    pub is_new: bool,
    pub body: T,
}

impl<T: Serialize> IntoResponse for MaybeNew<T> {
    fn into_response(self) -> Response {
        edge::json_response(if self.is_new { StatusCode::CREATED } else { StatusCode::OK }, &self.body)
    }
}

impl<T: JsonSchema> OperationOutput for MaybeNew<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, _: &mut Operation) -> Described {
        let both = [(200, "It was there already"), (201, "It is new")];
        both.map(|(status, meaning)| described(Some(status), meaning, Some(json_content::<T>(context)))).concat()
    }
}

pub struct NoContent;

impl IntoResponse for NoContent {
    fn into_response(self) -> Response {
        StatusCode::NO_CONTENT.into_response()
    }
}

impl OperationOutput for NoContent {
    type Inner = ();

    fn inferred_responses(_: &mut GenContext, _: &mut Operation) -> Described {
        described(Some(204), "Done", None)
    }
}

pub struct Refused(pub Refusal);

impl<T: Into<Refusal>> From<T> for Refused {
    fn from(refusal: T) -> Self {
        Self(refusal.into())
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        self.0.into_response()
    }
}

impl OperationOutput for Refused {
    type Inner = Refusal;

    fn inferred_responses(context: &mut GenContext, _: &mut Operation) -> Described {
        described(None, "A refusal, with a stable `code`", Some(json_content::<Refusal>(context)))
    }
}
