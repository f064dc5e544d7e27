//! Cuts a gRPC-Web response at the ends of its messages.

use axum::body::Bytes;
use http_body_util::BodyExt;

/// A flag, and the length of what follows.
const HEADER_BYTES: usize = 5;

/// `tonic-web` passes nothing on while the last message that it holds is incomplete. In a long stream, reads seldom end
/// where a message does, so most of it would pile up in memory.
pub fn in_whole_messages(body: reqwest::Body) -> reqwest::Body {
    let mut held = Vec::new();
    reqwest::Body::wrap(body.map_frame(move |frame| frame.map_data(|read| complete(&mut held, &read))))
}

/// Gives the messages that `read` completes, and keeps the rest in `held`.
fn complete(held: &mut Vec<u8>, read: &[u8]) -> Bytes {
    held.extend_from_slice(read);
    let mut end = 0;
    while let Some((&[_, length @ ..], rest)) = held[end..].split_first_chunk::<HEADER_BYTES>() {
        let length = u32::from_be_bytes(length) as usize;
        if rest.len() < length {
            break;
        }
        end += HEADER_BYTES + length;
    }
    let whole = Bytes::copy_from_slice(&held[..end]);
    held.drain(..end);
    whole
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_message_does_not_wait_for_the_next() {
        let mut held = Vec::new();
        assert!(complete(&mut held, b"\0\0\0\0\x02a").is_empty());
        assert_eq!(complete(&mut held, b"b\0\0\0\0\x01"), "\0\0\0\0\x02ab");
        assert_eq!(complete(&mut held, b"c\0\0"), "\0\0\0\0\x01c");
    }
}
