//! Pinning cards, ordering the pins, and marking links done.

use std::{sync::Barrier, thread};

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack, ToolReply, User, strings};

pub const UNKNOWN: &str = "0123456789abcdefghijklmnopqrstuv";
pub const MALFORMED: &str = "not an id!";

/// Calls a tool by its name without `teak_v1_`.
#[track_caller]
pub fn tool(user: &User, name: &str, arguments: Value) -> ToolReply {
    user.call(&format!("teak_v1_{name}"), arguments)
}

/// `object` with one more field.
pub fn with(object: &Value, field: &str, value: &str) -> Value {
    let mut object = object.clone();
    object[field] = json!(value);
    object
}

#[track_caller]
pub fn assert_holds(object: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(object.get(field), Some(value), "{field} in {object}");
    }
}

/// One request, made over REST and over MCP, was refused alike.
#[track_caller]
pub fn both_refuse(rest: Reply, mcp: ToolReply, status: u16, code: &str, case: &Value) {
    let answers = json!([rest.status, rest.body["code"], mcp.is_error, mcp.data["status"], mcp.data["code"]]);
    assert_eq!(answers, json!([status, code, true, status, code]), "{case}");
}

/// Saves `count` copies of a card, and gives their ids.
#[track_caller]
pub fn copies(user: &User, count: usize, card: Value) -> Vec<String> {
    let mut ids = Vec::new();
    for batch in vec![card; count].chunks(100) {
        let saved = user.post("/v1/cards/bulk", json!({ "operation": "create", "items": batch })).ok();
        ids.extend(strings(&saved["results"], "cardId"));
    }
    ids
}

#[track_caller]
pub fn edit(user: &User, id: &str, change: Value) -> Value {
    user.patch(&format!("/v1/cards/{id}"), change).ok()
}

#[track_caller]
pub fn trash(user: &User, id: &str) {
    user.delete(&format!("/v1/cards/{id}")).status(204);
}

#[track_caller]
pub fn restore(user: &User, id: &str) {
    user.post(&format!("/v1/cards/{id}/restore"), json!({})).status(204);
}

pub fn updated_at(object: &Value) -> i64 {
    object["updatedAt"].as_i64().unwrap()
}

/// Sends `count` requests at once, and parts the answers into those accepted and those refused.
pub fn race(count: usize, send: impl Fn(usize) -> Reply + Sync) -> (Vec<Reply>, Vec<Reply>) {
    let start = Barrier::new(count);
    let run = &|n: usize| {
        start.wait();
        send(n)
    };
    let replies: Vec<Reply> = thread::scope(|scope| {
        let racers: Vec<_> = (0..count).map(|n| scope.spawn(move || run(n))).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    });
    replies.into_iter().partition(|reply| reply.status < 300)
}

fn pin(user: &User, id: &str, wanted: bool) -> Reply {
    user.patch(&format!("/v1/cards/{id}/pin"), json!({ "isPinned": wanted }))
}

#[track_caller]
fn pin_by_tool(user: &User, id: &str, wanted: bool) -> ToolReply {
    tool(user, "set_card_pinned", json!({ "cardId": id, "isPinned": wanted }))
}

#[track_caller]
fn pins(user: &User) -> Vec<String> {
    user.list(&[("pinned", "true")])
}

/// Saves notes and pins them so that they stand in this order.
fn pinned<const N: usize>(user: &User, texts: [&str; N]) -> [String; N] {
    let ids = texts.map(|text| user.note(text));
    for id in ids.iter().rev() {
        pin(user, id, true).ok();
    }
    ids
}

fn reorder(user: &User, ids: Value) -> Reply {
    user.send(Method::PUT, "/v1/cards/pinned/order", json!({ "cardIds": ids }))
}

fn mark(user: &User, id: &str, done: bool) -> Reply {
    Reply::to(user.request(if done { Method::POST } else { Method::DELETE }, &format!("/v1/cards/{id}/done")))
}

#[track_caller]
fn mark_by_tool(user: &User, id: &str, done: bool) -> ToolReply {
    tool(user, "set_card_done", json!({ "cardId": id, "done": done }))
}

#[test]
fn a_new_pin_goes_first_and_a_repeat_changes_nothing() {
    let stack = Stack::start();
    let user = stack.user();
    let [oak, elm, ash, loose] = ["oak tree", "elm tree", "ash tree", "yew tree"].map(|text| user.note(text));
    user.settle();
    let before = user.card(&elm);

    let card = pin(&user, &elm, true).ok();
    assert_holds(&card, json!({ "id": elm, "isPinned": true, "content": "elm tree", "savedAt": before["savedAt"] }));
    assert!(updated_at(&card) > updated_at(&before));
    assert_holds(&pin_by_tool(&user, &ash, true).ok(), json!({ "id": ash, "isPinned": true }));
    pin(&user, &oak, true).ok();
    assert_eq!(pins(&user), [oak.as_str(), &ash, &elm]);

    for (id, wanted) in [(&elm, true), (&loose, false)] {
        let before = user.card(id);
        assert_eq!(pin(&user, id, wanted).ok(), before);
        assert_eq!(pin_by_tool(&user, id, wanted).ok(), before);
    }
    let listed = tool(&user, "list_pinned_cards", json!({})).ok();
    assert_eq!(strings(&listed["items"], "content"), ["oak tree", "ash tree", "elm tree"]);
    assert_holds(&listed, json!({ "total": 3, "pageInfo": { "hasMore": false, "nextCursor": null } }));
    let narrowed = tool(&user, "list_pinned_cards", json!({ "q": "elm OR yew" })).ok();
    assert_eq!(strings(&narrowed["items"], "id"), [elm.as_str()]);
    assert_eq!(user.find("is:pinned"), [ash.as_str(), &elm, &oak]);
    assert_eq!(user.find("tree -is:pinned"), [loose]);

    assert_eq!(pin(&user, &oak, false).ok()["isPinned"], false);
    assert_eq!(pin_by_tool(&user, &elm, false).ok()["isPinned"], false);
    assert_eq!(pins(&user), [ash]);
}

#[test]
fn a_13th_pin_is_refused_until_one_is_freed() {
    let stack = Stack::start();
    let user = stack.user();
    let twelve = pinned(&user, ["acorn"; 12]);
    let extra = user.note("one too many");
    user.settle();
    let before = user.card(&extra);

    pin(&user, &extra, true).refused(400, "PIN_LIMIT_REACHED");
    pin_by_tool(&user, &extra, true).refused(400, "PIN_LIMIT_REACHED");

    assert_eq!(user.card(&extra), before);
    pin(&user, &twelve[5], true).ok();
    assert_eq!(pins(&user), twelve);
    pinned(&stack.user(), ["another account has its own twelve"]);
    edit(&user, &twelve[0], json!({ "tags": ["secret"] }));
    pin(&user, &extra, true).refused(400, "PIN_LIMIT_REACHED");
    pin(&user, &twelve[0], false).ok();
    pin(&user, &extra, true).ok();
    assert_eq!(pins(&user)[0], extra);
}

#[test]
fn racing_pins_never_make_a_13th() {
    let stack = Stack::start();
    let user = stack.user();
    let ids = copies(&user, 24, json!({ "content": "An acorn" }));

    let (accepted, refused) = race(ids.len(), |n| pin(&user, &ids[n], true));

    for reply in refused {
        reply.refused(400, "PIN_LIMIT_REACHED");
    }
    let listed = pins(&user);
    assert_eq!((accepted.len(), listed.len()), (12, 12));
    assert!(accepted.iter().all(|reply| listed.iter().any(|id| reply.body["id"] == id.as_str())));
}

#[test]
fn archiving_or_trashing_a_card_unpins_it_for_good() {
    let stack = Stack::start();
    let user = stack.user();
    let [archived, trashed, bulk_archived, bulk_trashed, kept] = pinned(&user, ["acorn"; 5]);

    assert_eq!(edit(&user, &archived, json!({ "isArchived": true }))["isPinned"], false);
    trash(&user, &trashed);
    for (operation, id) in [("archive", &bulk_archived), ("delete", &bulk_trashed)] {
        user.post("/v1/cards/bulk", json!({ "operation": operation, "items": [{ "cardId": id }] })).ok();
    }

    for id in [&archived, &trashed, &bulk_archived, &bulk_trashed] {
        restore(&user, id);
        assert_eq!(edit(&user, id, json!({ "isArchived": false }))["isPinned"], false);
    }
    assert_eq!(pins(&user), [kept]);
}

#[test]
fn only_an_own_card_in_the_library_can_be_pinned() {
    let stack = Stack::start();
    let user = stack.user();
    let [open, archived, trashed] = ["open", "archived", "trashed"].map(|text| user.note(text));
    let foreign = stack.user().note("theirs");
    edit(&user, &archived, json!({ "isArchived": true }));
    trash(&user, &trashed);

    both_refuse(pin(&user, &archived, true), pin_by_tool(&user, &archived, true), 409, "CONFLICT", &json!(archived));
    for id in [trashed.as_str(), &foreign, UNKNOWN] {
        both_refuse(pin(&user, id, true), pin_by_tool(&user, id, true), 404, "NOT_FOUND", &json!(id));
    }
    for body in [json!({}), json!({ "isPinned": [] }), json!({ "isPinned": true, "position": 1 })] {
        let rest = user.patch(&format!("/v1/cards/{open}/pin"), body.clone());
        both_refuse(rest, tool(&user, "set_card_pinned", with(&body, "cardId", &open)), 400, "INVALID_INPUT", &body);
    }
    pin_by_tool(&user, MALFORMED, true).refused(400, "INVALID_INPUT");
    pin_by_tool(&user.with_scope("read"), &open, true).refused(403, "FORBIDDEN");
    tool(&user, "list_pinned_cards", json!({ "limit": 0 })).refused(400, "INVALID_INPUT");
    assert!(user.list(&[("pinned", "true"), ("archived", "include")]).is_empty());
}

#[test]
fn pins_take_the_order_they_are_given() {
    let stack = Stack::start();
    let user = stack.user();
    assert_eq!(reorder(&user, json!([])).ok(), json!({ "items": [] }));
    let [oak, elm, ash] = pinned(&user, ["oak", "elm", "ash"]);
    user.settle();
    let before = user.card(&ash);

    let answer = reorder(&user, json!([ash, oak, elm])).ok();

    assert_eq!(strings(&answer["items"], "id"), [ash.as_str(), &oak, &elm]);
    assert_eq!(answer, json!({ "items": user.get("/v1/cards?pinned=true").ok()["items"] }), "base fields only");
    assert!(updated_at(&user.card(&ash)) > updated_at(&before));
    let answer = tool(&user, "reorder_pinned_cards", json!({ "cardIds": [elm, ash, oak] })).ok();
    assert_eq!(strings(&answer["items"], "content"), ["elm", "ash", "oak"]);
    let listed = user.get("/v1/cards?pinned=true&include=content,metadata").ok();
    assert_eq!(answer, json!({ "items": listed["items"], "total": 3 }));
    let [yew] = pinned(&user, ["yew"]);
    assert_eq!(pins(&user), [yew, elm, ash, oak]);
}

#[test]
fn an_order_must_name_each_pin_exactly_once() {
    let stack = Stack::start();
    let user = stack.user();
    let [oak, elm] = pinned(&user, ["oak", "elm"]);
    let [foreign] = pinned(&stack.user(), ["theirs"]);
    let loose = user.note("yew");

    for ids in [
        json!([]),
        json!([elm]),
        json!([elm, elm]),
        json!([elm, oak, oak]),
        json!([elm, loose]),
        json!([elm, oak, loose]),
        json!([elm, oak, foreign]),
        json!([elm, oak, UNKNOWN]),
        json!([elm, oak, MALFORMED]),
        json!(null),
    ] {
        let mcp = tool(&user, "reorder_pinned_cards", json!({ "cardIds": ids }));
        both_refuse(reorder(&user, ids.clone()), mcp, 400, "INVALID_INPUT", &ids);
    }
    tool(&user.with_scope("read"), "reorder_pinned_cards", json!({ "cardIds": [elm, oak] })).refused(403, "FORBIDDEN");
    assert_eq!(pins(&user), [oak, elm]);
}

#[test]
fn a_hidden_pin_left_out_of_an_order_goes_last_unseen() {
    let stack = Stack::start();
    let user = stack.user();
    let [diary, oak, elm] = pinned(&user, ["diary", "oak", "elm"]);
    edit(&user, &diary, json!({ "tags": ["secret"] }));
    assert_eq!(pins(&user), [oak.as_str(), &elm]);

    let answer = reorder(&user, json!([elm, oak])).ok();

    assert_eq!(strings(&answer["items"], "id"), [elm.as_str(), &oak]);
    edit(&user, &diary, json!({ "tags": [] }));
    assert_eq!(pins(&user), [elm, oak, diary]);
}

#[test]
fn a_link_remembers_when_it_was_first_marked_done() {
    let stack = Stack::start();
    let user = stack.user();
    let [tides, knots] =
        ["tides", "knots"].map(|page| user.save(json!({ "url": format!("https://example.com/{page}") })));
    user.settle();
    let before = user.card(&tides);

    let card = mark(&user, &tides, true).ok();

    assert!(card["completedAt"].as_i64().unwrap() >= updated_at(&before) && updated_at(&card) > updated_at(&before));
    assert_eq!(user.card(&tides), card);
    assert_eq!(mark(&user, &tides, true).ok(), card);
    assert_eq!(mark_by_tool(&user, &tides, true).ok(), card);
    assert_eq!(user.find("is:done"), [tides.as_str()]);
    assert_eq!(user.find("-is:done"), [knots.as_str()]);

    let cleared = mark(&user, &tides, false).ok();
    assert_holds(&cleared, json!({ "id": tides, "completedAt": null }));
    assert_eq!(mark(&user, &tides, false).ok(), cleared);
    assert!(mark_by_tool(&user, &knots, true).ok()["completedAt"].is_i64());
    assert_eq!(user.find("is:done"), [knots.as_str()]);
    assert_holds(&mark_by_tool(&user, &knots, false).ok(), json!({ "id": knots, "completedAt": null }));
    assert!(user.find("is:done").is_empty());
}

#[test]
fn only_an_own_link_outside_trash_can_be_marked_done() {
    let stack = Stack::start();
    let user = stack.user();
    let note = user.note("Not a link");
    let [link, trashed] =
        ["tides", "knots"].map(|page| user.save(json!({ "url": format!("https://example.com/{page}") })));
    let foreign = stack.user().save(json!({ "url": "https://example.com/theirs" }));
    trash(&user, &trashed);

    for (id, status, code) in [
        (note.as_str(), 400, "TYPE_MISMATCH"),
        (trashed.as_str(), 409, "CONFLICT"),
        (foreign.as_str(), 404, "NOT_FOUND"),
        (UNKNOWN, 404, "NOT_FOUND"),
    ] {
        for done in [true, false] {
            both_refuse(mark(&user, id, done), mark_by_tool(&user, id, done), status, code, &json!([id, done]));
        }
    }
    mark_by_tool(&user, MALFORMED, true).refused(400, "INVALID_INPUT");
    tool(&user, "set_card_done", json!({ "cardId": link })).refused(400, "INVALID_INPUT");
    mark_by_tool(&user.with_scope("read"), &link, true).refused(403, "FORBIDDEN");
    restore(&user, &trashed);
    assert!(user.find("is:done").is_empty());
}
