//! The summaries and tags that Teak makes with no key.

use serde_json::{Value, json};
use teak_tests::{Stack, User, strings};

use crate::{
    folders::folder,
    pins::{assert_holds, edit},
    samples::{assert_completed, read, reader},
};

const BREAD: &str = "Feed the sourdough starter every morning. A lively starter makes lighter sourdough.";
const GARDEN: &str = "Compost and mulch keep the soil damp. Good compost feeds the soil, and mulch shades the soil. \
    Even the tomatoes agree that gardening is easier so.";
const BEES: [&str; 9] = [
    "Honey bees keep their hive warm through the winter by huddling around the queen.",
    "The bees on the outside of the cluster slowly trade places with those in the middle.",
    "A strong hive eats about twenty kilograms of honey before the first flowers open.",
    "Keepers lift the back of the hive in January to judge how much honey is left.",
    "Damp does more harm than cold, so the roof needs a small vent.",
    "Mice like the warmth too, and a metal guard keeps them out of the entrance.",
    "On a mild day the bees fly out briefly and then return to the cluster.",
    "The queen begins to lay again as the days grow longer.",
    "By April the hive is gathering more than it eats.",
];

#[track_caller]
fn ai_tags(user: &User, id: &str) -> Vec<String> {
    serde_json::from_value(user.card(id)["aiTags"].take()).unwrap()
}

#[track_caller]
fn has_ai_tag(user: &User, id: &str, wanted: &str) -> bool {
    ai_tags(user, id).iter().any(|tag| tag.eq_ignore_ascii_case(wanted))
}

/// Saves a note, and gives its id once it has been read.
#[track_caller]
fn noted(user: &User, text: &str, tags: &[&str]) -> String {
    let id = user.save(json!({ "content": text, "cardType": "text", "tags": tags }));
    user.settle();
    id
}

#[test]
fn a_short_note_is_its_own_summary_and_gets_a_few_tags() {
    let (_stack, user) = reader();

    let id = noted(&user, BREAD, &[]);

    let (card, tags) = (user.card(&id), ai_tags(&user, &id));
    assert_completed(&card, &["metadata"]);
    assert_holds(&card, json!({ "aiSummary": BREAD, "content": BREAD, "tags": [] }));
    assert!(tags.len() <= 5 && tags.iter().any(|tag| tag.contains("sourdough")), "{tags:?}");
    assert!(tags.iter().all(|tag| *tag == tag.to_lowercase() && !["the", "a", "every"].contains(&tag.as_str())));
    assert_eq!(user.list(&[("tag", &tags[0])]), [id]);
    assert!(strings(&user.get("/v1/tags").ok()["items"], "name").contains(&tags[0]));
}

#[test]
fn a_long_note_or_document_is_summed_up_in_whole_sentences_of_its_own() {
    let (_stack, user) = reader();
    let text = BEES.join(" ");

    for id in [noted(&user, &text, &[]), read(&user, "winter.txt", text.as_bytes())] {
        let card = user.card(&id);
        let summary = card["aiSummary"].as_str().unwrap();
        let rest = BEES.iter().fold(summary.to_owned(), |rest, sentence| rest.replacen(sentence, "", 1));
        assert!((1..=400).contains(&summary.chars().count()) && rest.trim().is_empty(), "{summary}");
        let tags = ai_tags(&user, &id);
        assert!(tags.len() <= 5 && tags.iter().any(|tag| tag.contains("hive") || tag.contains("bee")), "{tags:?}");
    }
}

#[test]
fn text_without_sentences_or_spaces_stays_within_the_limits() {
    let (_stack, user) = reader();

    for text in
        ["word ".repeat(300), "é".repeat(900), "蜜蜂は冬の間も巣を暖かく保ちます。".repeat(40), "🐝".into(), " ".into()]
    {
        let id = noted(&user, &text, &[]);

        let card = user.card(&id);
        assert_completed(&card, &["metadata"]);
        assert!(card["aiSummary"].as_str().unwrap_or_default().chars().count() <= 400, "{card}");
        assert!(ai_tags(&user, &id).iter().all(|tag| (1..=64).contains(&tag.encode_utf16().count())), "{card}");
    }
}

#[test]
fn tags_that_the_user_already_has_come_first_in_their_own_spelling() {
    let (_stack, user) = reader();
    noted(&user, "Things to do", &["Gardening", "tomato", "taxes"]);

    let mut tags = ai_tags(&user, &noted(&user, GARDEN, &[]));

    assert!((2..=5).contains(&tags.len()), "{tags:?}");
    assert!(!tags.iter().any(|tag| ["taxes", "tomatoes", "gardening"].contains(&tag.as_str())), "{tags:?}");
    tags[..2].sort();
    assert_eq!(tags[..2], ["Gardening", "tomato"]);
}

#[test]
fn the_tags_of_another_account_are_not_borrowed() {
    let (stack, user) = reader();
    noted(&stack.user(), "Things to do", &["GarDening", "Compost"]);

    let tags = ai_tags(&user, &noted(&user, GARDEN, &[]));

    assert!(!tags.is_empty() && tags.iter().all(|tag| *tag == tag.to_lowercase()), "{tags:?}");
}

#[test]
fn a_tag_that_the_card_has_is_not_added_again() {
    let (_stack, user) = reader();
    let id = noted(&user, BREAD, &["Sourdough"]);
    assert!(!has_ai_tag(&user, &id, "sourdough"));
    assert_eq!(user.card(&id)["tags"], json!(["Sourdough"]));
}

#[test]
fn teak_neither_hides_a_card_nor_gives_away_the_tags_of_a_hidden_one() {
    let (_stack, user) = reader();
    noted(&user, "Not a word to anyone", &["secret", "Takeover"]);
    noted(&user, "Nor of this", &["hidden"]);

    let id = noted(&user, "A secret takeover. The takeover was secret and hidden, and it stayed hidden.", &[]);

    assert_eq!(ai_tags(&user, &id), ["takeover"]);
    assert_eq!(user.list(&[]), [id]);
}

#[test]
fn the_tags_added_to_a_hidden_card_are_not_listed() {
    let (_stack, user) = reader();
    noted(&user, BREAD, &["secret"]);
    assert_eq!(strings(&user.get("/v1/tags").ok()["items"], "name"), ["secret"]);
}

#[test]
fn a_removed_tag_stays_away_until_the_card_is_refreshed() {
    let (_stack, user) = reader();
    noted(&user, "Things to do", &["sourdough"]);
    let id = noted(&user, BREAD, &[]);
    assert!(has_ai_tag(&user, &id, "sourdough"));

    edit(&user, &id, json!({ "removeAiTags": ["Sourdough"] }));
    edit(&user, &id, json!({ "content": format!("{BREAD} Sourdough keeps well.") }));
    user.settle();
    assert!(!has_ai_tag(&user, &id, "sourdough"));

    user.post(&format!("/v1/cards/{id}/refresh"), json!({})).status(202);
    user.settle();
    assert!(has_ai_tag(&user, &id, "sourdough"));
}

#[test]
fn the_summary_and_tags_follow_the_last_edit() {
    let (_stack, user) = reader();
    let id = noted(&user, BREAD, &["mine"]);

    for text in BEES.into_iter().chain([GARDEN]) {
        edit(&user, &id, json!({ "content": text }));
    }
    user.settle();

    assert_holds(&user.card(&id), json!({ "aiSummary": GARDEN, "content": GARDEN, "tags": ["mine"] }));
    assert!(!ai_tags(&user, &id).is_empty());
    assert!(user.find("sourdough OR hive").is_empty());
}

#[test]
fn a_tag_that_teak_adds_files_the_card_by_a_folder_rule() {
    let (_stack, user) = reader();
    let first = noted(&user, "Things to do", &["sourdough"]);
    let baking = folder(&user, json!({ "name": "Baking", "autoFileQuery": "tag:sourdough" }));
    user.settle();

    let id = noted(&user, BREAD, &[]);

    assert_eq!(user.list(&[("folder", &baking)]), [id, first]);
}

#[test]
fn what_was_saved_with_reading_off_is_read_later_and_shows_in_the_change_feed() {
    let mut stack = Stack::builder().env("TEAK_READING", "off").start();
    let id = noted(&stack.admin(), BREAD, &[]);
    let unread = stack.admin().card(&id);
    assert_holds(&unread, json!({ "aiSummary": Value::Null, "aiTags": [] }));
    assert_eq!(unread["processingStatus"]["metadata"]["status"], "pending");

    stack.restart(&[("TEAK_READING", "on")]);
    let user = stack.admin();
    user.settle();

    let changes = user.get(&format!("/v1/cards/changes?since={}", unread["updatedAt"].as_i64().unwrap() + 1)).ok();
    assert_eq!(strings(&changes["items"], "id"), [id]);
    assert_holds(&changes["items"][0], json!({ "aiSummary": BREAD, "savedAt": unread["savedAt"] }));
    assert_completed(&changes["items"][0], &["metadata"]);
}
