//! Which passages are given, and in what form.

use serde_json::{Value, json};
use teak_tests::{Stack, User, query};

use super::{distinct, passages, span, whole};
use crate::{
    books::{
        Book, publish,
        samples::{Epub, SLUGS, TITLE, harbour, leaflet, prose},
    },
    oauth::text,
    pins::{assert_holds, both_refuse, edit, restore, tool, trash},
};

#[test]
fn every_edge_gives_the_same_passages_with_urls_that_name_their_places() {
    let stack = Stack::start();
    let (user, edition) = (stack.user(), publish(&stack, &harbour()));
    let (book, slug) = (Book::harbour(&user), text(&edition, "slug"));
    let note = user.note("The ledger is \u{1b}[31mlost.");
    edit(&user, &note, json!({ "metadataTitle": "Accounts" }));

    let found = passages(&user, "ledger", &[]);

    let chapter = SLUGS[1];
    assert_eq!(found.len(), 3);
    for (source, id, title, kind, place) in [
        ("card", note.as_str(), "Accounts", "content", format!("?card={note}&kind=content&")),
        ("book", book.id.as_str(), TITLE, "chapter", format!("read/book/{}/{chapter}?", book.id)),
        ("catalog", slug, TITLE, "chapter", format!("read/catalog/{slug}/{chapter}?")),
    ] {
        let only = passages(&user, "ledger", &[("sources", source)]);
        assert_eq!(only.len(), 1, "{source}");
        let (start, end) = span(&only[0]);
        let expected = json!({
            "source": source, "id": id, "title": title, "kind": kind,
            "chapterSlug": (source != "card").then_some(chapter),
            "url": format!("{}/{place}start={start}&end={end}", stack.rest_url),
        });
        assert_holds(&only[0], expected);
        assert!(found.contains(&only[0]), "{source}");
    }
    for (q, sources) in [
        (r#"ledger "second ledger""#, vec!["book", "catalog"]),
        ("ledger -lighthouse", vec!["card"]),
        (r#""ledger second""#, vec![]),
    ] {
        assert_eq!(distinct(&passages(&user, q, &[]), "source"), sources, "{q}");
    }

    let reader = user.with_scope("read");
    let answer = tool(&reader, "search_passages", json!({ "q": "ledger" })).ok();
    assert_eq!(answer, json!({ "items": found, "searchMode": "keyword" }));
    assert_eq!(user.cli(&["search", "--passages", "ledger", "--json"]).json(), answer);
    let printed = user.cli(&["search", "--passages", "ledger", "--source", "card", "--source", "book"]).ok();
    for passage in &found {
        assert_eq!(printed.contains(text(passage, "url")), passage["source"] != "catalog", "{printed}");
    }
    assert!(printed.contains("lighthouse") && !printed.contains('\u{1b}'), "{printed}");

    let long = "x".repeat(1001);
    for (parameters, arguments) in [
        (vec![], json!({})),
        (vec![("q", " ")], json!({ "q": " " })),
        (vec![("q", long.as_str())], json!({ "q": long })),
        (vec![("q", "ledger"), ("limit", "0")], json!({ "q": "ledger", "limit": 0 })),
        (vec![("q", "ledger"), ("limit", "51")], json!({ "q": "ledger", "limit": 51 })),
        (vec![("q", "ledger"), ("sources", "film")], json!({ "q": "ledger", "sources": ["film"] })),
    ] {
        let (rest, mcp) =
            (user.get(&query("/v1/passages", &parameters)), tool(&user, "search_passages", arguments.clone()));
        both_refuse(rest, mcp, 400, "INVALID_INPUT", &arguments);
    }
}

#[test]
fn passages_are_whole_sentences_and_one_source_does_not_crowd_out_the_rest() {
    let stack = Stack::start();
    let user = stack.user();
    let sentence = |n: usize| {
        let words = prose(n, 3 + n * 7 % 23).replace('.', "").to_lowercase();
        format!("The lantern, that old lantern, lit {}{} ", words.trim(), ["?", ".", "!"][n % 3])
    };
    let book = Book::add(&user, "lit.epub", &leaflet("Lit", &(0..250).map(sentence).collect::<String>()));
    let note = user.note(&format!("Someone once spoke of a lantern, and then of {}.", prose(1, 40).to_lowercase()));

    let found = passages(&user, "lantern", &[("sources", "book")]);

    assert_eq!((found.len(), distinct(&found, "id")), (10, vec![book.id.as_str()]));
    let chapter: Vec<_> = whole(&user, &found[0]).chars().collect();
    for passage in &found {
        let (before, cited) = (String::from_iter(&chapter[..span(passage).0]), text(passage, "text"));
        let begins_well = before.is_empty() || before.trim_end_matches(' ').ends_with(['.', '?', '!', '\n']);
        assert!(begins_well && cited.trim_end().ends_with(['.', '?', '!']), "{passage}");
        assert!(cited.len() < 3000, "{passage} is more than a few sentences");
    }
    let few = passages(&user, "lantern", &[("limit", "4")]);
    assert!(few.len() == 4 && distinct(&few, "id").contains(&note.as_str()), "{few:?}");
}

#[test]
fn a_book_that_is_begun_and_not_finished_gives_nothing_past_the_frontier() {
    let stack = Stack::start();
    let chapters = ["One", "Two", "Three", "Four"].map(|title| (title, "<p>The butler came in.</p>"));
    let (bytes, slugs) = (Epub::of("Mystery", &chapters).bytes(), ["1-one", "2-two", "3-three", "4-four"]);
    let (user, stranger, edition) = (stack.user(), stack.user(), publish(&stack, &bytes));
    let book = Book::add(&user, "mystery.epub", &bytes);

    for (source, mut place) in [("book", json!({ "bookId": book.id })), ("catalog", json!({ "slug": edition["slug"] }))]
    {
        let shown = |user: &User, spoilers: &str| {
            distinct(&passages(user, "butler", &[("sources", source), ("spoilers", spoilers)]), "chapterSlug").join(" ")
        };
        assert_eq!(shown(&user, "false"), slugs.join(" "), "{source}: it is not begun");
        // Finishing a chapter reaches the next, and going back gives up nothing.
        for (finished, reached) in [(0, 2), (1, 3), (0, 3), (3, 4)] {
            place["chapterSlug"] = json!(slugs[finished]);
            user.call("set_book_progress", place.clone()).ok();

            assert_eq!(shown(&user, "false"), slugs[..reached].join(" "), "{place}");
            assert_eq!(shown(&user, "true"), slugs.join(" "), "{place}");
        }
    }

    stranger.call("set_book_progress", json!({ "slug": edition["slug"], "chapterSlug": slugs[0] })).ok();
    let count = |answer: Value| answer["items"].as_array().unwrap().len();
    assert_eq!(count(tool(&stranger, "search_passages", json!({ "q": "butler" })).ok()), 2);
    assert_eq!(count(tool(&stranger, "search_passages", json!({ "q": "butler", "spoilers": true })).ok()), 4);
    assert_eq!(count(stranger.cli(&["search", "--passages", "butler", "--spoilers", "--json"]).json()), 4);
    assert_eq!(passages(&user, "butler", &[]).len(), 8, "another reader's place hides nothing");
}

#[test]
fn hidden_cards_and_trash_are_never_cited_and_archived_cards_are() {
    let stack = Stack::start();
    let user = stack.user();
    let [archived, hidden, trashed] = [(); 3].map(|()| user.note("The walrus sleeps."));
    let book = Book::add(&user, "walrus.epub", &leaflet("Walrus", "The walrus wakes."));
    user.save(json!({ "content": "The walrus hides.", "tags": ["Secret"] }));
    stack.user().note("The walrus is a stranger's.");
    assert_eq!(passages(&user, "walrus", &[]).len(), 4);

    edit(&user, &archived, json!({ "isArchived": true }));
    edit(&user, &hidden, json!({ "tags": ["hidden"] }));
    trash(&user, &trashed);
    user.delete(&book.path("")).status(204);

    assert_eq!(distinct(&passages(&user, "walrus", &[("spoilers", "true")]), "id"), [archived.as_str()]);
    for q in ["walrus #hidden", "walrus tag:secret", "walrus is:trashed"] {
        assert!(passages(&user, q, &[]).iter().all(|passage| passage["id"] == archived), "{q}");
    }

    edit(&user, &hidden, json!({ "tags": [] }));
    restore(&user, &trashed);
    user.post(&book.path("/restore"), json!({})).ok();
    assert_eq!(passages(&user, "walrus", &[]).len(), 4);
}
