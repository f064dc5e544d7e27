//! Fields whose JSON differs from their protobuf type. `build.rs` names these functions.

use jiff::Timestamp;
use serde::{Serialize, Serializer, ser::Error};
use serde_json::value::RawValue;

/// Unix milliseconds as RFC 3339, in UTC.
pub fn time<S: Serializer>(at: &(impl Copy + Into<Option<i64>>), out: S) -> Result<S::Ok, S::Error> {
    let at = (*at).into().map(Timestamp::from_millisecond).transpose().map_err(S::Error::custom)?;
    at.map(|at| format!("{at:.3}")).serialize(out)
}

/// A text that holds JSON, as that JSON.
pub fn embedded<S: Serializer>(json: &(impl Clone + Into<Option<String>>), out: S) -> Result<S::Ok, S::Error> {
    json.clone().into().map(RawValue::from_string).transpose().map_err(S::Error::custom)?.serialize(out)
}
