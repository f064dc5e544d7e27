//! Arguments that many tools take.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}

/// An id that Teak gave out.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Id(pub String);

impl TryFrom<String> for Id {
    type Error = &'static str;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        teak_proto::is_id(&id).then_some(Self(id)).ok_or("must be an id that Teak gave: letters, digits, _ and -")
    }
}

/// Must be true. Ask the person first.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "bool")]
#[schemars(with = "bool")]
pub struct Confirmed;

impl TryFrom<bool> for Confirmed {
    type Error = &'static str;

    fn try_from(confirm: bool) -> Result<Self, Self::Error> {
        confirm.then_some(Self).ok_or("must be true")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CardRef {
    /// The card's id.
    pub card_id: Id,
}
