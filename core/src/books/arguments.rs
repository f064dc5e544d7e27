//! Checks on the arguments of the reading interface. Each refusal names its argument.

use std::ops::RangeInclusive;

use teak_proto::Reason;
use uuid::Uuid;

use crate::{
    error::{Error, Result, refuse},
    text,
};

pub fn bad(message: impl Into<String>) -> Error {
    refuse(Reason::BadArgument, message)
}

/// Said alike of what does not exist and of what is another account's.
pub fn missing(message: impl Into<String>) -> Error {
    refuse(Reason::Missing, message)
}

/// As it is stored.
pub fn uuid(name: &str, text: &str) -> Result<String> {
    let id = Uuid::try_parse(text.trim()).map_err(|_| bad(format!("{name}: must be a UUID")))?;
    Ok(id.to_string())
}

pub fn length<'a>(name: &str, text: &'a str, chars: RangeInclusive<usize>) -> Result<&'a str> {
    match (chars.contains(&text.chars().count()), chars.into_inner()) {
        (true, _) => Ok(text),
        (false, (0, most)) => Err(bad(format!("{name}: may have at most {most} characters"))),
        (false, (least, most)) => Err(bad(format!("{name}: must have {least} to {most} characters"))),
    }
}

/// Trimmed, or nothing when blank.
pub fn optional(name: &str, text: &str, max_chars: usize) -> Result<Option<String>> {
    Ok(text::non_blank(length(name, text, 0..=max_chars)?).map(Into::into))
}

/// Trimmed.
pub fn required(name: &str, text: &str, max_chars: usize) -> Result<String> {
    optional(name, text, max_chars)?.ok_or_else(|| bad(format!("{name}: may not be blank")))
}

pub fn slug<'a>(name: &str, text: &'a str) -> Result<&'a str> {
    length(name, text, 1..=300)
}

pub fn number(name: &str, value: Option<i64>, range: RangeInclusive<i64>) -> Result<Option<i64>> {
    match (value.is_none_or(|value| range.contains(&value)), range.into_inner()) {
        (true, _) => Ok(value),
        (false, (least, i64::MAX)) => Err(bad(format!("{name}: must be at least {least}"))),
        (false, (least, most)) => Err(bad(format!("{name}: must be from {least} to {most}"))),
    }
}
