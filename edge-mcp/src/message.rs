//! JSON-RPC: a body in, an HTTP status and an answer out, whatever carried them.

use std::collections::BTreeMap;

use http::StatusCode;
use serde::Serialize;
use serde_json::{Value, value::RawValue};

use crate::{
    methods::{self, Caller, Outcome},
    revision::{self, Era, Headers},
};

const MAX_BATCH: usize = 100;

#[derive(Debug, Serialize)]
pub struct Fault {
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Value>,
    #[serde(skip)]
    status: StatusCode,
}

impl Fault {
    pub fn new(status: StatusCode, code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None, status }
    }

    pub fn with_data(self, data: Value) -> Self {
        Self { data: Some(data), ..self }
    }

    fn invalid_request() -> Self {
        Self::new(StatusCode::BAD_REQUEST, -32600, "Invalid Request")
    }
}

#[derive(Serialize)]
pub struct Answer<'a> {
    jsonrpc: &'static str,
    /// Raw, so that it is echoed exactly as sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Fault>,
}

impl<'a> Answer<'a> {
    fn new(id: Option<&'a RawValue>, headers: &Headers, outcome: Result<Outcome, Fault>) -> Self {
        // The modern schema has no null id.
        let id = id.or((!headers.say_modern()).then_some(RawValue::NULL));
        let (result, error) = outcome.map_or_else(|fault| (None, Some(fault)), |result| (Some(result), None));
        Self { jsonrpc: "2.0", id, result, error }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answers<'a> {
    One(Box<Answer<'a>>),
    Batch(Vec<Answer<'a>>),
}

impl Answers<'_> {
    /// For a body that was not read far enough to find an id.
    pub fn refusing(headers: &Headers, fault: Fault) -> Self {
        Self::One(Answer::new(None, headers, Err(fault)).into())
    }

    pub fn status(&self) -> StatusCode {
        match self {
            Self::One(answer) if let Some(fault) = &answer.error => fault.status,
            _ => StatusCode::OK,
        }
    }
}

/// `None` when the body held only notifications.
pub async fn answer<'a>(body: &'a [u8], headers: &Headers<'_>, caller: &Caller) -> Option<Answers<'a>> {
    let refuse = |fault| Some(Answers::refusing(headers, fault));
    let Ok(body) = serde_json::from_slice::<&RawValue>(body) else {
        return refuse(Fault::new(StatusCode::BAD_REQUEST, -32700, "Parse error"));
    };
    if !body.get().starts_with('[') {
        return one(body, Some(headers), caller).await.map(|answer| Answers::One(answer.into()));
    }
    let batch: Vec<&RawValue> = serde_json::from_str(body.get()).unwrap_or_default();
    if headers.say_modern() || !(1..=MAX_BATCH).contains(&batch.len()) {
        return refuse(Fault::invalid_request());
    }
    if let Err(fault) = revision::era("", &Value::Null, headers) {
        return refuse(fault);
    }
    let mut answers = Vec::new();
    for message in batch {
        answers.extend(one(message, None, caller).await);
    }
    (!answers.is_empty()).then_some(Answers::Batch(answers))
}

/// A message in a batch has no `headers`, and is always legacy.
async fn one<'a>(message: &'a RawValue, headers: Option<&Headers<'_>>, caller: &Caller) -> Option<Answer<'a>> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(message.get()).unwrap_or_default();
    let text = |name: &str| fields.get(name).and_then(|value| serde_json::from_str::<String>(value.get()).ok());
    let id = fields.get("id").copied().filter(|id| id.get().starts_with(|c: char| matches!(c, '"' | '-' | '0'..='9')));
    let answer = |outcome| Some(Answer::new(id, headers.unwrap_or(&Headers::default()), outcome));
    let is_well_formed = text("jsonrpc").as_deref() == Some("2.0") && id.is_some() == fields.contains_key("id");
    let Some(method) = text("method").filter(|_| is_well_formed) else { return answer(Err(Fault::invalid_request())) };
    id?;
    let params = match fields.get("params").map_or(Ok(Value::Null), |params| serde_json::from_str(params.get())) {
        Ok(params) => params,
        Err(fault) => {
            return answer(Err(Fault::new(StatusCode::BAD_REQUEST, -32602, format!("Invalid params: {fault}"))));
        }
    };
    let outcome = match headers.map_or(Ok(Era::Legacy), |headers| revision::era(&method, &params, headers)) {
        Ok(era) => methods::call(era, &method, params, caller).await,
        Err(fault) => Err(fault),
    };
    answer(outcome)
}
