//! Choosing entries of the journal, to list or to undo.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

use crate::pb;

/// Which entries to list.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ActivityQuery {
    /// Entries at or after this time, in Unix milliseconds or RFC 3339.
    #[serde(deserialize_with = "time")]
    #[schemars(extend("x-verbatim" = true))]
    since: Option<i64>,
    /// Only this client's entries.
    client_id: Option<String>,
    /// Only the entries of the clients with this name, in any case.
    #[schemars(extend("x-rest-only" = true))]
    client_name: Option<String>,
    /// `pageInfo.nextCursor` of the page before.
    cursor: Option<String>,
    /// The most entries on a page. 50 by default.
    #[schemars(range(min = 1, max = 100))]
    limit: Option<i64>,
}

impl From<ActivityQuery> for pb::ListActivityRequest {
    fn from(ActivityQuery { since, client_id, client_name, cursor, limit }: ActivityQuery) -> Self {
        Self { since, client_id, client_name, cursor: cursor.unwrap_or_default(), limit }
    }
}

/// Which entries to undo: either `ids`, or those from `since` on.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Undo {
    /// The ids of the entries. Give either this or `since`.
    #[schemars(length(max = 1000))]
    ids: Option<Vec<String>>,
    /// Every entry at or after this time, in Unix milliseconds or RFC 3339.
    #[serde(deserialize_with = "time")]
    #[schemars(extend("x-verbatim" = true))]
    since: Option<i64>,
    /// With `since`: only entries at or before this time.
    #[serde(deserialize_with = "time")]
    #[schemars(extend("x-verbatim" = true))]
    until: Option<i64>,
    /// With `since`: only this client's entries.
    client_id: Option<String>,
    /// With `since`: only the entries of the clients with this name, in any case.
    #[schemars(extend("x-rest-only" = true))]
    client_name: Option<String>,
    /// True says what would be undone, and changes nothing.
    dry_run: Option<bool>,
    /// The tool needs this to be true, unless it is a dry run. Ask the person first.
    pub confirm: Option<bool>,
}

impl From<Undo> for pb::UndoActivityRequest {
    fn from(Undo { ids, since, until, client_id, client_name, dry_run, confirm: _ }: Undo) -> Self {
        let (ids, dry_run) = (ids.unwrap_or_default(), dry_run.unwrap_or_default());
        Self { ids, since, until, client_id, client_name, dry_run }
    }
}

/// Unix milliseconds, which a query string has as text, or RFC 3339.
fn time<'de, D: Deserializer<'de>>(input: D) -> Result<Option<i64>, D::Error> {
    let milliseconds = match Value::deserialize(input)? {
        Value::Null => return Ok(None),
        Value::String(text) => text.parse().ok().or_else(|| text.parse().ok().map(Timestamp::as_millisecond)),
        // Some clients write every number with a fraction.
        other => other.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64),
    };
    let expected = "must be Unix milliseconds, or an RFC 3339 time such as 2026-03-01T09:30:00Z";
    milliseconds.map(Some).ok_or_else(|| D::Error::custom(expected))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::decode;

    #[test]
    fn a_time_is_milliseconds_or_rfc_3339() {
        let since = |time: Value| decode::<Undo>(&json!({ "since": time })).map(|undo| undo.since);
        for time in [json!(60_000), json!(60_000.0), json!("60000"), json!("1970-01-01T01:01:00+01:00")] {
            assert_eq!(since(time).unwrap(), Some(60_000));
        }
        for time in [json!("yesterday"), json!("1970-01-01T00:01:00"), json!(0.5), json!(true)] {
            assert!(since(time).unwrap_err().message.starts_with("since: must be"));
        }
    }
}
