//! Links between cards, written `[[Title|teak:<id>]]`.

use serde_json::{Value, json};
use teak_tests::{Stack, User, strings};

use crate::pins::{MALFORMED, UNKNOWN, assert_holds, copies, edit, restore, tool, trash};

fn token(id: &str) -> String {
    format!("[[As first written|teak:{id}]]")
}

fn shown(id: &str, title: &str, kind: &str) -> Value {
    json!({ "id": id, "title": title, "type": kind, "missing": false })
}

fn missing(id: &str) -> Value {
    json!({ "id": id, "title": null, "type": null, "missing": true })
}

/// What `get_card_links` answers, after checking that the card itself says the same on both edges.
#[track_caller]
fn links(user: &User, id: &str) -> Value {
    let answer = tool(user, "get_card_links", json!({ "cardId": id })).ok();
    for card in [user.card(id), tool(user, "get_card", json!({ "cardId": id })).ok()] {
        let expected = json!({
            "links": card["links"], "backlinks": card["backlinks"],
            "linksTruncated": card["linksTruncated"], "backlinksTruncated": card["backlinksTruncated"],
        });
        assert_eq!(answer, expected);
    }
    answer
}

#[track_caller]
fn backlinks(user: &User, id: &str) -> Vec<String> {
    strings(&links(user, id)["backlinks"], "id")
}

#[test]
fn links_stand_once_each_in_the_order_of_the_text() {
    let stack = Stack::start();
    let user = stack.user();
    let recipe = user.note("Plum jam");
    let saying = user.save(json!({ "content": "“Waste nothing”" }));
    let content = format!("Autumn\n\n{} and {}, then {} again", token(&saying), token(&recipe), token(&saying));

    let saved = user.post("/v1/cards", json!({ "content": content, "cardType": "text" })).ok();

    let id = saved["cardId"].as_str().unwrap();
    let expected = json!({
        "links": [shown(&saying, "Waste nothing", "quote"), shown(&recipe, "Plum jam", "text")],
        "backlinks": [], "linksTruncated": false, "backlinksTruncated": false,
    });
    user.settle();
    assert_eq!(links(&user, id), expected);
    assert_holds(&saved["card"], expected);
    assert_holds(&links(&user, &saying), json!({ "links": [], "backlinks": [shown(id, "Autumn", "text")] }));
}

#[test]
fn a_link_shows_the_current_title_and_the_text_stays_as_written() {
    let stack = Stack::start();
    let user = stack.user();
    let target = user.note("Plum jam");
    let source = user.note(&token(&target));

    for (change, title) in [
        (json!({ "content": "Damson jam\nwith less sugar" }), "Damson jam"),
        (json!({ "metadataTitle": "Preserves" }), "Preserves"),
        (json!({ "isArchived": true }), "Preserves"),
    ] {
        edit(&user, &target, change);
        assert_eq!(links(&user, &source)["links"], json!([shown(&target, title, "text")]));
    }
    edit(&user, &source, json!({ "metadataTitle": "Pantry" }));
    assert_eq!(links(&user, &target)["backlinks"], json!([shown(&source, "Pantry", "text")]));
    assert_eq!(user.card(&source)["content"], token(&target));
}

#[test]
fn only_a_whole_token_in_the_content_is_a_link() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.note("Plum jam");
    for content in [
        format!("teak:{id}"),
        format!("[[Jam|{id}]]"),
        format!("[Jam|teak:{id}]"),
        format!("[[Jam|teak:{id}"),
        format!("[Jam](teak:{id})"),
    ] {
        let source = user.save(json!({ "content": content, "cardType": "text", "notes": token(&id) }));
        assert_eq!(links(&user, &source)["links"], json!([]), "{content}");
    }
    assert!(backlinks(&user, &id).is_empty());
}

#[test]
fn links_follow_each_edit_of_the_text() {
    let stack = Stack::start();
    let user = stack.user();
    let [plum, pear, source] = ["Plum", "Pear", "Fruit"].map(|text| user.note(text));

    let card = tool(&user, "update_card", json!({ "cardId": source, "content": token(&plum) })).ok();
    assert_eq!(card["links"], json!([shown(&plum, "Plum", "text")]));
    assert_eq!(backlinks(&user, &plum), [source.as_str()]);

    let items = json!([{ "cardId": source, "content": token(&pear) }]);
    user.post("/v1/cards/bulk", json!({ "operation": "update", "items": items })).ok();
    assert!(backlinks(&user, &plum).is_empty());
    assert_eq!(backlinks(&user, &pear), [source.as_str()]);

    assert_eq!(edit(&user, &source, json!({ "content": "Fruit" }))["links"], json!([]));
    assert!(backlinks(&user, &pear).is_empty());
}

#[test]
fn a_link_to_a_card_that_is_gone_or_foreign_is_missing() {
    let stack = Stack::start();
    let (user, stranger) = (stack.user(), stack.user());
    let [trashed, deleted] = ["Plum", "Pear"].map(|text| user.note(text));
    let foreign = stranger.note("Theirs");
    let targets = [trashed.as_str(), &deleted, &foreign, UNKNOWN];
    let source = user.note(&targets.map(token).join("\n"));

    trash(&user, &trashed);
    trash(&user, &deleted);
    user.delete(&format!("/v1/cards/{deleted}?permanent=true")).status(204);

    assert_eq!(links(&user, &source)["links"], json!(targets.map(missing)));
    assert!(backlinks(&stranger, &foreign).is_empty());
    restore(&user, &trashed);
    assert_eq!(links(&user, &source)["links"][0], shown(&trashed, "Plum", "text"));
    assert_eq!(backlinks(&user, &trashed), [source]);
}

#[test]
fn backlinks_run_from_the_latest_edit_and_leave_out_hidden_cards_and_trash() {
    let stack = Stack::start();
    let user = stack.user();
    let target = user.note("Plum jam");
    let [first, second, archived, hidden, trashed] = [(); 5].map(|()| user.note(&token(&target)));
    trash(&user, &trashed);
    user.settle();

    for (id, change) in [
        (&second, json!({ "notes": "seen" })),
        (&archived, json!({ "isArchived": true })),
        (&hidden, json!({ "tags": ["Hidden"] })),
        (&first, json!({ "notes": "seen" })),
    ] {
        edit(&user, id, change);
        user.settle();
    }

    assert_eq!(backlinks(&user, &target), [first.as_str(), &archived, &second]);
    restore(&user, &trashed);
    user.settle();
    edit(&user, &hidden, json!({ "tags": [] }));
    assert_eq!(backlinks(&user, &target), [hidden, trashed, first, archived, second]);
}

#[test]
fn links_and_backlinks_are_each_cut_after_100() {
    let stack = Stack::start();
    let user = stack.user();
    let hub = user.note("Index");
    let mut spokes = copies(&user, 100, json!({ "content": token(&hub), "cardType": "text" }));

    for (links_cut, backlinks_cut) in [(false, false), (false, true), (true, true)] {
        if backlinks_cut {
            spokes.push(user.note(&token(&hub)));
        }
        let named: Vec<_> = spokes[..100 + usize::from(links_cut)].iter().map(|id| token(id)).collect();
        // A repeated link does not count twice.
        edit(&user, &hub, json!({ "content": named.join("\n").repeat(2) }));
        user.settle();

        let answer = links(&user, &hub);
        assert_eq!(strings(&answer["links"], "id"), &spokes[..100]);
        assert_eq!(strings(&answer["backlinks"], "id").len(), 100);
        assert_holds(&answer, json!({ "linksTruncated": links_cut, "backlinksTruncated": backlinks_cut }));
    }
}

#[test]
fn get_card_links_needs_an_own_card_outside_trash() {
    let stack = Stack::start();
    let user = stack.user();
    let [open, trashed] = ["open", "trashed"].map(|text| user.note(text));
    let foreign = stack.user().note("theirs");
    trash(&user, &trashed);

    for id in [trashed.as_str(), &foreign, UNKNOWN] {
        tool(&user, "get_card_links", json!({ "cardId": id })).refused(404, "NOT_FOUND");
    }
    for arguments in [json!({}), json!({ "cardId": MALFORMED }), json!({ "cardId": open, "limit": 5 })] {
        tool(&user, "get_card_links", arguments).refused(400, "INVALID_INPUT");
    }
    assert_eq!(links(&user.with_scope("read"), &open)["links"], json!([]));
}
