//! A query string, read into a type. A list is a repeated parameter, and unknown parameters are ignored.

use std::collections::BTreeMap;

use http::Uri;
use serde::{
    Deserializer,
    de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor, value},
    forward_to_deserialize_any,
};
use teak_proto::{Refusal, json};

pub const WITH_COMMAS: [&str; 2] = ["include", "sources"];

pub fn read<T: DeserializeOwned>(uri: &Uri) -> Result<T, Refusal> {
    let is_for_cards = uri.path().starts_with("/v1/cards");
    let mut parameters: BTreeMap<String, Values> = BTreeMap::new();
    for (name, value) in form_urlencoded::parse(uri.query().unwrap_or("").as_bytes()) {
        let Values(values) = parameters.entry(name.to_string()).or_default();
        // Some parameters have their own spelling: two lists have commas, and a card list's `limit` is never refused.
        match &*name {
            name if WITH_COMMAS.contains(&name) => {
                values.extend(value.split(',').map(str::trim).filter(|one| !one.is_empty()).map(Into::into))
            }
            "limit" if is_for_cards => {
                *values = value.parse::<i128>().iter().map(|limit| limit.clamp(&1, &100).to_string()).collect()
            }
            _ => values.push(value.into()),
        }
    }
    json::read(value::MapDeserializer::new(parameters.into_iter().filter(|(_, Values(values))| !values.is_empty())))
}

/// All that was sent under one name.
#[derive(Default)]
struct Values(Vec<String>);

impl Values {
    fn one<T: std::str::FromStr>(self, expected: &str) -> Result<T, value::Error> {
        let [text] = &self.0[..] else { return Err(value::Error::custom("may be sent only once")) };
        text.parse().map_err(|_| value::Error::custom(format!("must be {expected}")))
    }
}

impl<'de> IntoDeserializer<'de> for Values {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Values {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_string(self.one("text")?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_bool(self.one("true or false")?)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_i64(self.one("a whole number")?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        self.deserialize_i64(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        self.0.into_deserializer().deserialize_seq(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        i8 i16 i32 u8 u16 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct
        map struct enum identifier
    }
}
