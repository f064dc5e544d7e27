//! An export brings back the whole account. `TEAK_TEST_SEED` tries another one.

use serde_json::json;
use teak_tests::{Stack, strings};

use super::counts;
use crate::{
    account::{all_cards, picture::Picture, random},
    books::{
        publish,
        samples::{SLUGS, TITLE, harbour},
    },
    oauth::text,
};

#[test]
fn a_random_account_equals_its_export_imported_into_an_empty_one() {
    let site = random::site();
    let stack = random::server(&site).start();
    let edition = publish(&stack, &harbour());

    for seed in random::seeds(&[1, 2]) {
        let (original, copy) = (stack.user(), stack.user());
        random::fill(&original, &site, &edition, seed);
        let (expected, cards) = (Picture::of(&original), all_cards(&original).len() as u64);
        let archive = original.export("archive");

        let import = copy.import(&[], &archive).ok();

        assert_eq!((text(&import, "source"), counts(&import)), ("archive", [cards, 0, 0]), "seed {seed}: {import}");
        assert!(import["others"]["created"] != 0 && import["others"]["failed"] == 0, "seed {seed}: {import}");
        copy.settle();
        Picture::of(&copy).assert_same_as(&expected, &format!("seed {seed}"));

        for (whose, user) in [("the copy", &copy), ("the original", &original)] {
            let again = user.import(&[], &archive).ok();
            assert_eq!((counts(&again), &again["others"]["created"]), ([0, cards, 0], &json!(0)), "{whose}: {again}");
            user.settle();
            Picture::of(user).assert_same_as(&expected, &format!("seed {seed}, imported again into {whose}"));
        }
        let lit = copy.card(&copy.note("One more lantern"));
        assert_eq!(lit["tags"], json!(["lit"]), "the rules act on what is saved from now on");
    }
}

#[test]
fn marks_in_a_catalog_book_fail_until_the_new_server_has_that_book() {
    let (old, new) = (Stack::start(), Stack::start());
    let (leaver, user) = (old.user(), new.user());
    let edition = publish(&old, &harbour());
    let (id, chapter) = (&edition["editionId"], &edition["chapters"][1]["chapterId"]);
    leaver.call("save_highlight", json!({ "editionId": id, "chapterId": chapter, "selectedText": "ledger" })).ok();
    leaver.call("set_book_progress", json!({ "slug": edition["slug"], "chapterSlug": SLUGS[1] })).ok();
    leaver.note("A note");
    let archive = leaver.export("archive");

    let import = user.import(&[], &archive).ok();

    assert_eq!((counts(&import), &import["others"]["failed"]), ([1, 0, 0], &json!(2)), "{import}");
    assert!(import["errors"].to_string().contains(TITLE), "{import}");

    let edition = publish(&new, &harbour());
    let import = user.import(&[], &archive).ok();
    assert_eq!((counts(&import), &import["others"]["failed"]), ([0, 1, 0], &json!(0)), "{import}");
    let read = |noun: &str| user.get(&format!("/me/{noun}?editionId={}", text(&edition, "editionId"))).ok();
    assert_eq!(strings(&read("highlights")["highlights"], "chapterId"), [text(&edition["chapters"][1], "chapterId")]);
    assert_eq!(read("progress")["chapterSlug"], SLUGS[2]);
}
