//! Marking passages in a link's article.

use serde_json::{Value, json};
use teak_tests::{Answer, Reply, Site, Stack, User, strings};

use crate::{
    pages::{FERRY, TIDES, page, read_link, reader_of, site_of, story},
    pins::{UNKNOWN, assert_holds, both_refuse, restore, tool, trash, updated_at, with},
    refresh::refresh,
};

const HARBOUR: &str = r#"<p>At dawn The Bell rings over the water, and the boats go out.</p>
    <p>At noon the bell is silent, and at dusk THE BELL calls them home.</p>
    <p>“It’s a well–known rule,” says the <strong>harbour master</strong> of <a href="/port">Northport</a>.</p>
    <p>Her cart is full of Art from 🌊 Café Ødegård, where 2*3 is six.</p>"#;

/// A Teak with one link, whose article is this HTML.
fn with_article(body: &str) -> (Stack, User, String) {
    let site = site_of(vec![("/".into(), page("", body))]);
    let (stack, user) = reader_of(&site);
    let id = read_link(&user, &site, "/");
    (stack, user, id)
}

fn create(user: &User, card: &str, body: Value) -> Reply {
    user.post(&format!("/v1/cards/{card}/highlights"), body)
}

pub fn mark(user: &User, card: &str, quote: &str) -> Reply {
    create(user, card, json!({ "quote": quote }))
}

#[track_caller]
pub fn highlights(user: &User, card: &str) -> Value {
    user.get(&format!("/v1/cards/{card}/highlights")).ok()["items"].take()
}

fn path_of(highlight: &Value) -> String {
    format!("/v1/highlights/{}", highlight["id"].as_str().unwrap())
}

#[track_caller]
fn refuses_create(user: &User, card: &str, body: Value, status: u16, code: &str) {
    let mcp = tool(user, "create_highlight", with(&body, "cardId", card));
    both_refuse(create(user, card, body.clone()), mcp, status, code, &body);
}

/// SQL that leaves a highlight as an import does: not yet anchored.
pub fn imported(card: &str, id: &str, quote: &str) -> String {
    let fields = format!(r#""id":"{id}","quote":"{quote}","source":"import","created_at":1,"updated_at":1"#);
    let key = "(key + 1000 + (SELECT count(*) FROM highlights))";
    format!(
        r#"INSERT INTO highlights (key, owner, id, card, body)
        SELECT {key}, owner, '{id}', key, '{{"key":' || {key} || ',"card":' || key || ',{fields}}}'
        FROM cards WHERE id = '{card}';"#
    )
}

/// Words that differ, of eight characters each.
fn stones(count: usize) -> Vec<String> {
    (0..count).map(|n| format!("stone{n:03}")).collect()
}

#[test]
fn an_assistant_makes_lists_annotates_and_deletes_highlights() {
    let (_stack, user, id) = with_article(HARBOUR);
    let before = user.card(&id);

    let late = tool(&user, "create_highlight", json!({ "cardId": id, "quote": "them home", "note": "Curfew" })).ok();
    let early = mark(&user, &id, "the boats go out").status(201);

    let expected = json!({ "cardId": id, "quote": "them home", "note": "Curfew", "anchored": true, "source": "api" });
    assert_holds(&late, expected);
    assert!(late["createdAt"].is_i64() && early["note"].is_null());
    assert_eq!(tool(&user, "list_highlights", json!({ "cardId": id })).ok(), json!({ "items": [early, late] }));
    let card = user.card(&id);
    assert!(card["highlightCount"] == 2 && updated_at(&card) > updated_at(&before), "{card}");
    assert_eq!(user.find("curfew"), [id.as_str()]);

    let named = json!({ "highlightId": late["id"] });
    let changed = tool(&user, "update_highlight", with(&named, "note", "Supper")).ok();
    assert!(changed["note"] == "Supper" && updated_at(&changed) > updated_at(&late), "{changed}");
    assert_eq!((user.find("curfew").len(), user.find("supper").len()), (0, 1));
    tool(&user, "delete_highlight", named).refused(400, "INVALID_INPUT");
    let deleted = tool(&user, "delete_highlight", json!({ "highlightId": late["id"], "confirm": true })).ok();
    assert_eq!(deleted, json!({ "status": "deleted", "highlightId": late["id"] }));
    assert_eq!(highlights(&user, &id), json!([early]));
    assert!(user.card(&id)["highlightCount"] == 1 && user.find("supper").is_empty());
    user.delete(&path_of(&late)).refused(404, "NOT_FOUND");
}

#[test]
fn a_note_is_cleared_only_when_that_is_asked_for() {
    let (_stack, user, id) = with_article(HARBOUR);
    let highlight = mark(&user, &id, "at dawn").status(201);
    let (path, longest) = (path_of(&highlight), "é".repeat(2000));

    for blank in [Value::Null, json!(" ")] {
        assert_eq!(user.patch(&path, json!({ "note": longest })).ok()["note"], longest);
        let cleared = tool(&user, "update_highlight", json!({ "highlightId": highlight["id"], "note": blank })).ok();
        assert_eq!(cleared["note"], Value::Null);
    }
    for body in [json!({}), json!({ "note": 7 }), json!({ "note": format!("{longest}!") })] {
        let mcp = tool(&user, "update_highlight", with(&body, "highlightId", highlight["id"].as_str().unwrap()));
        both_refuse(user.patch(&path, body.clone()), mcp, 400, "INVALID_INPUT", &body);
    }
}

#[test]
fn a_quote_is_found_however_it_is_typed_and_kept_in_the_wording_of_the_article() {
    let (_stack, user, id) = with_article(HARBOUR);

    for (body, wording) in [
        (json!({ "quote": " RINGS\n over  thewater " }), "rings over the water"),
        (json!({ "quote": "\"it's a well-known rule,\"" }), "“It’s a well–known rule,”"),
        (json!({ "quote": "the harbour master of Northport" }), "the harbour master of Northport"),
        (json!({ "quote": "says the **harbour master** of" }), "says the harbour master of"),
        (json!({ "quote": "go out. At noon" }), "go out. At noon"),
        (json!({ "quote": "🌊 CAFÉ ØDEGÅRD" }), "🌊 Café Ødegård"),
        (json!({ "quote": "2*3 is six" }), "2*3 is six"),
        // From here on, the case of the wording shows which match was taken.
        (json!({ "quote": "art" }), "Art"),
        (json!({ "quote": "the bell" }), "The Bell"),
        (json!({ "quote": "The Bell", "prefix": "at NOON" }), "the bell"),
        (json!({ "quote": "the bell", "suffix": " calls them" }), "THE BELL"),
    ] {
        let highlight = create(&user, &id, body.clone()).status(201);
        let quote: Vec<_> = highlight["quote"].as_str().unwrap().split_whitespace().collect();
        assert_eq!(quote.join(" "), wording, "{body}");
        user.delete(&path_of(&highlight)).status(204);
    }
}

#[test]
fn overlapping_highlights_merge_into_the_oldest_and_neighbours_stay_apart() {
    let (_stack, user, id) = with_article(HARBOUR);
    let noted = |quote: &str, note: &str| create(&user, &id, json!({ "quote": quote, "note": note }));
    let oldest = noted("At dawn The", "Early").status(201);
    noted("rings over", "Loud").status(201);
    mark(&user, &id, "the water").status(201);

    for quote in ["At dawn The", "dawn"] {
        assert_holds(
            &noted(quote, "Early").ok(),
            json!({ "id": oldest["id"], "quote": "At dawn The", "note": "Early" }),
        );
    }
    let merged = mark(&user, &id, "The Bell rings").ok();

    assert_holds(&merged, json!({ "id": oldest["id"], "createdAt": oldest["createdAt"], "note": "Early\n\nLoud" }));
    assert_eq!(strings(&highlights(&user, &id), "quote"), ["At dawn The Bell rings over", "the water"]);
    assert_eq!(user.card(&id)["highlightCount"], 2);
}

#[test]
fn quotes_and_notes_have_limits_that_a_merge_cannot_pass() {
    let text = stones(700).join(" ");
    let (_stack, user, id) = with_article(&format!("<p>{text}</p>"));
    let longest = create(&user, &id, json!({ "quote": &text[..5000], "note": "é".repeat(2000) })).status(201);

    for body in [
        json!({}),
        json!({ "quote": " \n" }),
        json!({ "quote": &text[..5001] }),
        json!({ "quote": "stone699", "note": "é".repeat(2001) }),
        json!({ "quote": &text[4500..5400] }),
        json!({ "quote": "stone001", "note": "One more" }),
    ] {
        refuses_create(&user, &id, body, 400, "INVALID_INPUT");
    }
    refuses_create(&user, &id, json!({ "quote": "stone001 stone003" }), 422, "QUOTE_NOT_FOUND");
    assert_eq!(highlights(&user, &id), json!([longest]));
}

#[test]
fn a_card_holds_200_highlights_which_can_still_grow() {
    let words = stones(202);
    let (_stack, user, id) = with_article(&format!("<p>{}</p>", words.join(" ")));
    for word in &words[..200] {
        mark(&user, &id, word).status(201);
    }

    refuses_create(&user, &id, json!({ "quote": "stone201" }), 409, "HIGHLIGHT_LIMIT");
    mark(&user, &id, "stone007").ok();
    mark(&user, &id, "stone199 stone200").ok();
    assert_eq!(user.card(&id)["highlightCount"], 200);
}

#[test]
fn highlights_need_an_article_outside_trash_and_pin_down_its_url() {
    let site = site_of(vec![("/".into(), page("", HARBOUR))]);
    let (stack, user) = reader_of(&site);
    let [id, unread] = ["/", "/gone"].map(|path| read_link(&user, &site, path));
    let highlight = mark(&user, &id, "at dawn").status(201);
    let path = path_of(&highlight);
    user.patch(&format!("/v1/cards/{id}"), json!({ "url": site.url("/other") })).refused(409, "CONFLICT");

    trash(&user, &id);
    for card in [&id, &unread, &user.note("At dawn")] {
        refuses_create(&user, card, json!({ "quote": "at dawn" }), 409, "NO_ARTICLE");
    }
    refuses_create(&user, UNKNOWN, json!({ "quote": "at dawn" }), 404, "NOT_FOUND");
    tool(&user, "list_highlights", json!({ "cardId": id })).refused(404, "NOT_FOUND");
    user.patch(&path, json!({ "note": "Late" })).refused(404, "NOT_FOUND");
    user.delete(&path).refused(404, "NOT_FOUND");
    restore(&user, &id);
    assert_eq!((highlights(&user, &id), highlights(&user, &unread)), (json!([highlight]), json!([])));

    trash(&user, &id);
    user.delete(&format!("/v1/cards/{id}?permanent=true")).status(204);
    assert_eq!(stack.rows_in("highlights"), 0);
}

#[test]
fn an_imported_highlight_is_anchored_when_the_article_arrives() {
    let site = Site::serve(|visit| match visit.number {
        1 => Answer::status(404),
        _ => Answer::html(story("Tides", &format!("{TIDES} {FERRY}"))),
    });
    let (mut stack, user) = reader_of(&site);
    let id = read_link(&user, &site, "/tides");
    let rows = [("absent", "a lighthouse"), ("late", "the last ferry"), ("early", "A hut on stilts")];
    stack.tamper(&rows.map(|(name, quote)| imported(&id, name, quote)).concat());
    let user = stack.with_key(user.key.as_deref().unwrap());
    let anchored = || [0, 1, 2].map(|n| highlights(&user, &id)[n]["anchored"].take());
    assert_eq!(anchored(), [false; 3]);

    refresh(&user, &id).status(202);
    user.settle();

    assert_eq!(anchored(), [true, true, false]);
    assert_eq!(strings(&highlights(&user, &id), "id"), ["early", "late", "absent"]);
    assert_holds(&mark(&user, &id, "on stilts").ok(), json!({ "id": "early", "source": "import" }));
}
