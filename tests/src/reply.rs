//! Answers, and the assertions that most tests make of them.

use reqwest::{blocking::RequestBuilder, header::HeaderMap};
use serde_json::Value;

use crate::secrets;

/// One string field of each object in an array.
#[track_caller]
pub fn strings(items: &Value, field: &str) -> Vec<String> {
    let items = items.as_array().unwrap_or_else(|| panic!("not an array: {items}"));
    items.iter().map(|item| item[field].as_str().unwrap_or_else(|| panic!("no {field} in {item}")).into()).collect()
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// `Null` when the body is not JSON.
    pub body: Value,
}

impl Reply {
    pub fn to(request: RequestBuilder) -> Self {
        let response = request.send().expect("the server answers");
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        // These issue no secret, and are the answers that are large and that benchmarks time.
        let is_of_cards = ["/v1/cards", "/mcp"].iter().any(|path| response.url().path().starts_with(path));
        let text = response.text().expect("the body arrives");
        if !is_of_cards {
            headers.values().for_each(|value| secrets::notice(value.as_bytes()));
            secrets::notice(text.as_bytes());
        }
        Self { status, headers, body: serde_json::from_str(&text).unwrap_or_default(), text }
    }

    /// A header's value, or `""`.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or("")
    }

    /// Every `Set-Cookie` line.
    pub fn set_cookies(&self) -> Vec<&str> {
        self.headers.get_all("set-cookie").iter().filter_map(|line| line.to_str().ok()).collect()
    }

    /// The `Location` of a redirect that a browser follows with a GET.
    #[track_caller]
    pub fn redirect(self) -> String {
        assert!(matches!(self.status, 302 | 303), "{}: {:.2000}", self.status, self.text);
        self.header("location").into()
    }

    /// Checks for a refusal with this status and OAuth error, which sends the browser nowhere.
    #[track_caller]
    pub fn oauth_error(self, status: u16, error: &str) {
        assert_eq!((self.status, self.body["error"].as_str()), (status, Some(error)), "{:.2000}", self.text);
        assert_eq!(self.header("location"), "");
    }

    /// The body of an answer with this status.
    #[track_caller]
    pub fn status(self, expected: u16) -> Value {
        assert_eq!(self.status, expected, "{:.2000}", self.text);
        self.body
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        self.status(200)
    }

    /// The message of a refusal with this status and code.
    #[track_caller]
    pub fn refused(self, status: u16, code: &str) -> String {
        let body = self.status(status);
        assert_eq!(body["code"], code, "{body}");
        body["error"].as_str().expect("a refusal has a message").into()
    }
}

#[derive(Debug)]
pub struct ToolReply {
    pub is_error: bool,
    /// `structuredContent`.
    pub data: Value,
    /// The text blocks.
    pub texts: Vec<String>,
}

impl From<Value> for ToolReply {
    #[track_caller]
    fn from(mut answer: Value) -> Self {
        assert!(answer["result"].is_object(), "not a tool result: {answer}");
        let result = &mut answer["result"];
        Self {
            is_error: result["isError"] == true,
            texts: strings(&result["content"], "text"),
            data: result["structuredContent"].take(),
        }
    }
}

impl ToolReply {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(!self.is_error, "{:?}", self.texts);
        self.data
    }

    /// The message of a tool error with this status and code.
    #[track_caller]
    pub fn refused(self, status: u16, code: &str) -> String {
        assert!(self.is_error, "expected {code}, got {}", self.data);
        assert_eq!((&self.data["status"], &self.data["code"]), (&status.into(), &code.into()), "{}", self.data);
        let message = self.data["error"].as_str().expect("a refusal has a message");
        assert_eq!(self.texts, [format!("{code}: {message}")]);
        message.into()
    }
}
