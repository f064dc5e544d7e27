//! Tags on cards, their list, and the two that hide a card.

use serde_json::json;
use teak_tests::{Stack, User};

#[track_caller]
fn tagged(user: &User, tags: &[&str]) -> String {
    user.save(json!({ "content": "A walk by the river", "tags": tags }))
}

/// The tag list as `name=count`.
fn counts(user: &User) -> Vec<String> {
    let listing = user.get("/v1/tags").ok();
    assert_eq!(listing["isComplete"], true);
    let tags = listing["items"].as_array().unwrap();
    tags.iter().map(|tag| format!("{}={}", tag["name"].as_str().unwrap(), tag["count"])).collect()
}

#[test]
fn tags_are_tidied_and_keep_their_first_spelling_and_order() {
    let stack = Stack::start();
    let user = stack.user();
    let edited = format!("/v1/cards/{}", tagged(&user, &["replaced"]));
    for (sent, stored) in [
        (json!([" Tea ", "", "  ", "tea", "TEA", "art"]), json!(["Tea", "art"])),
        (json!(["slow  food", "#idea", "a,b", "idea"]), json!(["slow  food", "#idea", "a,b", "idea"])),
        (json!(["Été", "ÉTÉ", "ete", "Чай", "чай"]), json!(["Été", "ete", "Чай"])),
        (json!([]), json!([])),
    ] {
        let id = user.save(json!({ "content": "A walk", "tags": sent }));
        assert_eq!(user.card(&id)["tags"], stored);
        assert_eq!(user.patch(&edited, json!({ "tags": sent })).ok()["tags"], stored);
    }
}

#[test]
fn a_card_has_up_to_100_tags_of_64_utf16_units() {
    let stack = Stack::start();
    let user = stack.user();
    let numbered = |count: usize| (0..count).map(|n| format!("tag{n}")).collect::<Vec<_>>();
    let id = tagged(&user, &[]);
    let path = format!("/v1/cards/{id}");

    for tags in [vec!["a".repeat(64), "é".repeat(64), "🌿".repeat(32)], numbered(100)] {
        assert_eq!(user.patch(&path, json!({ "tags": tags })).ok()["tags"], json!(tags));
    }
    for tags in [vec!["a".repeat(65)], vec!["🌿".repeat(33)], numbered(101)] {
        user.post("/v1/cards", json!({ "content": "A walk", "tags": tags })).refused(400, "INVALID_INPUT");
        user.patch(&path, json!({ "tags": tags })).refused(400, "INVALID_INPUT");
    }
    assert_eq!(user.card(&id)["tags"], json!(numbered(100)));
    assert_eq!(user.list(&[]), [id]);
}

#[test]
fn a_tag_matches_whole_and_in_any_case() {
    let stack = Stack::start();
    let user = stack.user();
    let id = tagged(&user, &["Été Chaud"]);
    tagged(&user, &["été"]);

    for tag in ["Été Chaud", "été chaud", "ÉTÉ CHAUD"] {
        assert_eq!(user.list(&[("tag", tag)]), [id.as_str()], "{tag}");
    }
    for tag in ["chaud", "ete chaud", "%"] {
        assert!(user.list(&[("tag", tag)]).is_empty(), "{tag}");
    }
}

#[test]
fn tags_are_listed_in_lower_case_by_count_then_name() {
    let stack = Stack::start();
    let user = stack.user();
    assert_eq!(user.get("/v1/tags").ok(), json!({ "items": [], "isComplete": true }));

    tagged(&user, &["Walks", "river", "Birds"]);
    tagged(&user, &["walks", "RIVER", "autumn"]);
    tagged(&user, &["WALKS"]);

    assert_eq!(counts(&user), ["walks=3", "river=2", "autumn=1", "birds=1"]);
}

#[test]
fn counts_follow_edits_and_leave_out_archive_and_trash() {
    let stack = Stack::start();
    let user = stack.user();
    let [edited, archived, trashed] =
        ["edited", "archived", "trashed"].map(|tag| format!("/v1/cards/{}", tagged(&user, &["walks", tag])));

    user.patch(&edited, json!({ "tags": ["walks", "new"] })).ok();
    user.patch(&archived, json!({ "isArchived": true })).ok();
    user.delete(&trashed).status(204);
    assert_eq!(counts(&user), ["new=1", "walks=1"]);

    user.patch(&archived, json!({ "isArchived": false })).ok();
    user.post(&format!("{trashed}/restore"), json!({})).status(204);
    assert_eq!(counts(&user), ["walks=3", "archived=1", "new=1", "trashed=1"]);
}

#[test]
fn a_hidden_card_shows_only_when_asked_for_by_id_or_by_the_tag_that_hides_it() {
    let stack = Stack::start();
    let user = stack.user();
    let open = tagged(&user, &["walks", "secrets"]);
    let secret = tagged(&user, &["walks", "gift", "Secret"]);
    let hidden = tagged(&user, &["HIDDEN"]);

    assert_eq!([&open, &secret, &hidden].map(|id| user.card(id)["isHidden"].clone()), [false, true, true]);
    assert_eq!(user.list(&[]), [open.as_str()]);
    assert_eq!(user.list(&[("tag", "walks")]), [open.as_str()]);
    assert_eq!(user.find("river"), [open.as_str()]);
    assert_eq!(user.find("#secret"), [secret.as_str()]);
    assert_eq!(user.list(&[("tag", "hidden")]), [hidden.as_str()]);
    assert_eq!(counts(&user), ["hidden=1", "secret=1", "secrets=1", "walks=1"]);

    assert_eq!(user.patch(&format!("/v1/cards/{secret}"), json!({ "tags": ["gift"] })).ok()["isHidden"], false);
    assert_eq!(user.patch(&format!("/v1/cards/{open}"), json!({ "tags": ["hidden"] })).ok()["isHidden"], true);
    assert_eq!(user.list(&[]), [secret]);
    assert_eq!(counts(&user), ["hidden=2", "gift=1"]);
}
