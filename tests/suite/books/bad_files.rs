//! Files that are refused, or that become a `Failed` book and harm nothing else.

use serde_json::json;
use teak_tests::{Stack, User};

use super::{
    Book, file,
    samples::{CHAPTERS, Epub, TITLE, harbour, outlined_pdf, page},
    stored,
};
use crate::{
    bad_files::with_bomb,
    oauth::text,
    pins::assert_holds,
    samples::{RED, encrypted_pdf, png, zipped},
    uploads::store,
};

/// The reason, in lower case, for which a file makes no book.
#[track_caller]
fn failure(user: &User, name: &str, bytes: &[u8]) -> String {
    let book = user.add_book(name, bytes);
    assert_eq!(book["status"], "Failed", "{name}: {book}");
    let seen = user.call("get_my_book", json!({ "bookId": book["bookId"] })).ok();
    assert_holds(&seen, json!({ "status": "Failed", "chapters": [] }));
    let reason = text(&book, "error");
    assert!(reason.contains(' ') && !reason.contains("panicked"), "{name} has no reason for people: {reason}");
    user.settle();
    reason.to_lowercase()
}

#[test]
fn a_wrong_ending_size_or_key_is_refused_at_once() {
    let stack = Stack::start();
    let user = stack.user();
    let reserve = |name: &str, size: u64| user.post("/me/books/uploads", json!({ "fileName": name, "fileSize": size }));

    reserve("a.mobi", 5).refused(400, "UNSUPPORTED_TYPE");
    reserve("a.epub", 0).refused(400, "INVALID_INPUT");
    reserve("a.epub", (100 << 20) + 1).refused(400, "FILE_TOO_LARGE");
    reserve("A.EPUB", 100 << 20).ok();
    user.send_book("a.docx", b"12345").refused(400, "UNSUPPORTED_TYPE");
    user.send_book("a.txt", b"").refused(400, "INVALID_INPUT");
    let (used, picture) = (stored(&user, "a.txt", b"A thought."), store(&user, "a.png", "image/png", &png(&[RED])));
    user.post("/me/books", json!({ "fileKey": used })).status(202);
    user.post("/me/books", json!({ "fileKey": used })).refused(409, "CONFLICT");
    for key in [text(&picture, "fileKey"), "nonsense"] {
        user.post("/me/books", json!({ "fileKey": key })).status(400);
    }
    assert_eq!(user.get("/me/books").ok()["items"].as_array().unwrap().len(), 1);
}

#[test]
fn what_is_no_book_or_is_cut_short_fails_with_a_reason() {
    let stack = Stack::start();
    let user = stack.user();
    let (junk, whole) = (b"\x00\x01\x02\xfe\x00\x9f".repeat(200), harbour());

    for name in ["junk.epub", "junk.pdf", "junk.txt", "junk.md"] {
        failure(&user, name, &junk);
    }
    failure(&user, "archive.epub", &zipped(&[("notes.txt", "Not a book")]));
    failure(&user, "blank.txt", b" \r\n\r\n ");
    failure(&user, "wordless.epub", &Epub::new("Wordless", "en").bytes());
    failure(&user, "half.epub", &whole[..whole.len() / 2]);
    failure(&user, "start.pdf", &outlined_pdf()[..60]);

    Book::harbour(&user);
}

#[test]
fn drm_and_passwords_are_named_and_an_obfuscated_font_is_neither() {
    let stack = Stack::start();
    let user = stack.user();
    let encrypted = |algorithm: &str, path: &str| {
        let list = format!(
            r#"<encryption xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
            <EncryptedData xmlns="http://www.w3.org/2001/04/xmlenc#"><EncryptionMethod Algorithm="{algorithm}"/>
            <CipherData><CipherReference URI="{path}"/></CipherData></EncryptedData></encryption>"#
        );
        let font = Epub::of(TITLE, &CHAPTERS).item("face.otf", r#"id="face" media-type="font/otf""#, [7_u8; 64]);
        font.file("META-INF/encryption.xml", list).bytes()
    };

    let reason = failure(&user, "drm.epub", &encrypted("http://www.w3.org/2001/04/xmlenc#aes128-cbc", "OPS/0.xhtml"));
    assert!(reason.contains("drm"), "{reason}");
    let reason = failure(&user, "locked.pdf", &encrypted_pdf());
    assert!(reason.contains("password") || reason.contains("encrypted"), "{reason}");
    let book = Book::add(&user, "font.epub", &encrypted("http://www.idpf.org/2008/embedding", "OPS/face.otf"));
    assert_eq!(book.texts().len(), 4);
}

#[test]
fn a_bomb_and_a_path_that_leaves_the_book_fail() {
    let stack = Stack::start();
    let user = stack.user();
    let book = || Epub::of(TITLE, &CHAPTERS);
    let neighbour = file(&stack, "neighbour.xhtml", page("<p>A walrus lives next door.</p>").as_bytes());
    let (upwards, planted) = ("../".repeat(12), stack.home().join("planted.xhtml"));

    for stated_size in [None, Some(4000)] {
        let (archive, ends) = (book().naming("bomb.xhtml").archive(), ["<html><body><p>", "</p></body></html>"]);
        failure(&user, "bomb.epub", &with_bomb(archive, "OPS/bomb.xhtml", ends, stated_size));
    }
    failure(&user, "reads.epub", &book().naming(&format!("{upwards}{}", &neighbour[1..])).bytes());
    let entry = format!("{upwards}{}", &planted.to_str().unwrap()[1..]);
    failure(&user, "writes.epub", &book().file(&entry, page("<p>Planted</p>")).bytes());

    assert!(!planted.exists());
    assert_eq!(user.call("search_my_library", json!({ "query": "walrus" })).ok()["results"], json!([]));
    Book::harbour(&user);
}
