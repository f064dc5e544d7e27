//! Saving the paper of an arXiv link as a document. A site of our own stands in for arXiv.

use std::{
    io::{self, Read},
    thread,
};

use serde_json::json;
use teak_tests::{Answer, Reply, Signal, Site, Stack, StackBuilder, User, eventually};

use crate::{
    pages::{TIDES, link, read_link, story},
    pins::{UNKNOWN, assert_holds, both_refuse, copies, edit, tool, trash},
    samples::{pdf, stored},
};

const FINDING: &str = "We find that limpets return to the same hollow after every tide.";
pub const ABSTRACT: &str = "/abs/2401.01234v2";

fn paper() -> Answer {
    Answer::new(200, "application/pdf", pdf(&[FINDING]))
}

pub fn beside(arxiv: &Site) -> StackBuilder {
    Stack::builder().fetching(arxiv).env("TEAK_ARXIV_URL", &arxiv.url(""))
}

pub fn save_pdf(user: &User, id: &str) -> Reply {
    user.post(&format!("/v1/cards/{id}/save-pdf"), json!({}))
}

/// The id of the new document card.
#[track_caller]
fn saved(user: &User, id: &str) -> String {
    save_pdf(user, id).status(201)["cardId"].as_str().unwrap().into()
}

#[track_caller]
fn refuses(user: &User, id: &str, status: u16, code: &str) {
    both_refuse(save_pdf(user, id), tool(user, "save_card_pdf", json!({ "cardId": id })), status, code, &json!(id));
}

#[test]
fn a_paper_becomes_one_document_that_is_read_like_any_other() {
    let arxiv = Site::serve(|visit| match visit.path.as_str() {
        ABSTRACT => Answer::html(story("On the shore", TIDES)),
        "/pdf/2401.01234v2" => paper(),
        _ => Answer::status(404),
    });
    let stack = beside(&arxiv).with_reading().start();
    let user = stack.user();
    let id = read_link(&user, &arxiv, ABSTRACT);

    let made = tool(&user, "save_card_pdf", json!({ "cardId": id })).ok();
    user.settle();

    let document = made["cardId"].as_str().unwrap();
    assert_eq!(made["created"], true);
    let expected = json!({
        "type": "document", "metadataTitle": "On the shore", "sourceUrl": arxiv.url(ABSTRACT), "isHidden": false,
        "mimeType": "application/pdf", "filePreview": { "pageCount": 1 },
    });
    assert_holds(&user.card(document), expected);
    assert_eq!(user.find("limpets"), [document]);
    assert_eq!(save_pdf(&user, &id).ok(), json!({ "cardId": document, "created": false }));
    assert_eq!(arxiv.visits("/pdf/2401.01234v2"), 1);

    trash(&user, document);
    edit(&user, &id, json!({ "tags": ["secret"] }));
    let second = saved(&user, &id);
    assert!(second != document && user.card(&second)["isHidden"] == true);
}

#[test]
fn every_form_of_arxiv_link_has_a_paper_and_no_other_card_does() {
    let arxiv = Site::serve(|_| paper());
    // Reading is off, so these links are only parsed.
    let stack = beside(&arxiv).start();
    let user = stack.user();

    for (url, number) in [
        ("https://arxiv.org/abs/2401.00001", "2401.00001"),
        ("https://www.arxiv.org/pdf/2401.00002v3.pdf", "2401.00002v3"),
        ("http://export.arxiv.org/pdf/2401.00003", "2401.00003"),
        ("https://arxiv.org/html/2401.00004v1?view=wide#S2", "2401.00004v1"),
        ("https://arxiv.org/abs/hep-th/9901001", "hep-th/9901001"),
    ] {
        let card = user.card(&saved(&user, &user.save(json!({ "url": url }))));
        assert_holds(&card, json!({ "sourceUrl": url, "fileName": format!("arXiv-{}.pdf", number.replace('/', "-")) }));
        assert!(stored(&card, "fileUrl") == pdf(&[FINDING]));
        assert_eq!(arxiv.visits(&format!("/pdf/{number}")), 1, "{url}");
    }
    for card in [
        json!({ "url": "https://arxiv.org.example/abs/2401.00001" }),
        json!({ "url": arxiv.url("/list/hep-th/new") }),
        json!({ "url": arxiv.url("/abs/latest") }),
        json!({ "content": arxiv.url(ABSTRACT), "cardType": "text" }),
    ] {
        refuses(&user, &user.save(card), 400, "INVALID_INPUT");
    }
    let trashed = link(&user, &arxiv, ABSTRACT);
    trash(&user, &trashed);
    refuses(&user, &trashed, 409, "CONFLICT");
    refuses(&user, UNKNOWN, 404, "NOT_FOUND");
    assert_eq!(arxiv.history().len(), 5);
}

#[test]
fn a_failed_download_leaves_nothing_behind_and_can_be_asked_for_again() {
    let too_long: u64 = (100 << 20) + 1;
    let arxiv = Site::serve(move |visit| match visit.number {
        1 => Answer::hang_up(),
        2 => Answer::status(404),
        3 => Answer::status(503),
        4 => Answer::new(200, "application/pdf", "<p>Please come back later</p>"),
        5 => Answer::streamed(200, "application/pdf", move |out| {
            io::copy(&mut b"%PDF-".as_slice().chain(io::repeat(b' ')).take(too_long), out).map(drop)
        })
        .header("content-length", &too_long.to_string()),
        _ => paper(),
    });
    let mut stack = beside(&arxiv).start();
    let user = stack.user();
    let id = link(&user, &arxiv, ABSTRACT);

    let away = (503, "SERVICE_UNAVAILABLE");
    for (status, code) in [away, away, away, (415, "UNSUPPORTED_TYPE"), (413, "FILE_TOO_LARGE")] {
        save_pdf(&user, &id).refused(status, code);
    }
    user.settle();
    assert_eq!((user.list(&[]).len(), stack.stored_files()), (1, 0));
    saved(&user, &id);

    stack.restart(&[("TEAK_FETCH", "off")]);
    let user = stack.with_key(user.key.as_deref().unwrap());
    refuses(&user, &link(&user, &arxiv, "/abs/2401.00001"), 503, "SERVICE_UNAVAILABLE");
    assert_eq!(arxiv.history().len(), 6);
}

#[test]
fn a_second_save_is_refused_while_the_first_downloads() {
    let release = Signal::default();
    let released = release.clone();
    let arxiv = Site::serve(move |_| {
        released.wait();
        paper()
    });
    // Another core would download it too, and then find that it has been saved.
    let stack = beside(&arxiv).with_one_core().start();
    let user = stack.user();
    let id = link(&user, &arxiv, ABSTRACT);

    thread::scope(|scope| {
        scope.spawn(|| saved(&user, &id));
        eventually("the download", || arxiv.history().pop());
        refuses(&user, &id, 409, "IN_PROGRESS");
        release.give();
    });

    assert_eq!((user.list(&[]).len(), arxiv.history().len()), (2, 1));
}

#[test]
fn a_paper_counts_toward_the_card_limit() {
    let arxiv = Site::serve(|_| paper());
    let mut stack = beside(&arxiv).start();
    let user = stack.user();
    let [fits, too_many] = [ABSTRACT, "/abs/2401.00001"].map(|path| link(&user, &arxiv, path));
    copies(&user, 197, json!({ "content": "Filler" }));
    stack.restart(&[("TEAK_LIMITS", "hosted")]);
    let user = stack.with_key(user.key.as_deref().unwrap());

    saved(&user, &fits);

    refuses(&user, &too_many, 400, "CARD_LIMIT_REACHED");
    assert_eq!(save_pdf(&user, &fits).ok()["created"], false);
}
