//! The limits on a card's fields, which saving and editing share.

use teak_proto::Reason;

use super::web_url;
use crate::{
    error::{Result, refuse},
    text,
};

pub const MAX_CONTENT_BYTES: usize = 512 << 10;
const MAX_NOTES_BYTES: usize = 256 << 10;

fn within(name: &str, text: &str, max_bytes: usize) -> Result<()> {
    if text.len() > max_bytes {
        return Err(refuse(Reason::ContentTooLarge, format!("{name}: may hold at most {} KiB", max_bytes >> 10)));
    }
    Ok(())
}

pub fn check_content(content: &str) -> Result<()> {
    within("content", content, MAX_CONTENT_BYTES)
}

pub fn notes(notes: &str) -> Result<Option<String>> {
    within("notes", notes.trim(), MAX_NOTES_BYTES)?;
    Ok(text::non_blank(notes).map(Into::into))
}

/// An address alone becomes the content, so it has the same limit.
pub fn url(url: &str) -> Result<String> {
    within("url", url, MAX_CONTENT_BYTES)?;
    web_url::field("url", url, MAX_CONTENT_BYTES)
}
