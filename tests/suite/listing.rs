//! The parameters of `GET /v1/cards`: filters, orders and pages.

use serde_json::{Value, json};
use teak_tests::{Stack, User, query, strings};

use crate::search::Shelf;

/// Saves notes that all hold the word `pebble`, and gives their ids.
fn pebbles(user: &User, count: usize) -> Vec<String> {
    (0..count).map(|n| user.note(&format!("pebble {}{n}", "on the beach ".repeat(n % 3)))).collect()
}

#[track_caller]
fn page(user: &User, parameters: &str) -> Value {
    user.get(&format!("/v1/cards?{parameters}")).ok()
}

#[track_caller]
fn ids(user: &User, parameters: &str) -> Vec<String> {
    strings(&page(user, parameters)["items"], "id")
}

#[track_caller]
fn next_cursor(page: &Value) -> Option<&str> {
    let cursor = page["pageInfo"].get("nextCursor").expect("the field is never absent").as_str();
    assert_eq!(page["pageInfo"]["hasMore"], cursor.is_some(), "{}", page["pageInfo"]);
    cursor
}

fn resume_path(parameters: &str, cursor: &str) -> String {
    format!("{}&{parameters}", query("/v1/cards", &[("cursor", cursor)]))
}

/// The ids on `page` and on every page after it.
#[track_caller]
fn ids_from(user: &User, parameters: &str, mut page: Value) -> Vec<String> {
    let mut ids = strings(&page["items"], "id");
    while let Some(path) = next_cursor(&page).map(|cursor| resume_path(parameters, cursor)) {
        page = user.get(&path).ok();
        ids.extend(strings(&page["items"], "id"));
        assert!(ids.len() < 1000, "the pages of {parameters} never end");
    }
    ids
}

fn sorted(mut ids: Vec<String>) -> Vec<String> {
    ids.sort();
    ids
}

#[test]
fn filters_match_any_value_within_one_parameter_and_all_parameters_together() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    let note = shelf.tagged("note", "a note", &["Deep Work"]);
    shelf.add("link", json!({ "url": "https://example.com/", "tags": ["deep work"] }));
    shelf.add("sea", json!({ "content": "#0000FF #808080", "cardType": "palette" }));
    shelf.add("dusk", json!({ "content": "#8000FF #808080", "cardType": "palette" }));
    let old = shelf.note("old", "an archived note");
    let binned = shelf.note("binned", "a trashed note");
    let both = shelf.note("both", "an archived note in the trash");
    shelf.favorite(&note);
    shelf.favorite(&old);
    shelf.edit(&old, json!({ "isArchived": true }));
    shelf.edit(&both, json!({ "isArchived": true }));
    shelf.trash(&binned);
    shelf.trash(&both);
    stack.user().note("another account's note");

    let all = "note link sea dusk";
    shelf.lists(&[
        ("", all),
        ("unheard=of", all),
        ("type=link", "link"),
        ("type=link&type=palette", "link sea dusk"),
        ("type=image&type=video&type=audio&type=document&type=quote", ""),
        ("tag=DEEP+work", "note link"),
        ("tag=deep", ""),
        ("tag=deep+work&type=text", "note"),
        ("tag=deep+work&q=type:link", "link"),
        ("favorited=true", "note"),
        ("favorited=true&archived=include", "note old"),
        ("favorited=false&pinned=false&trashed=false", all),
        ("pinned=true", ""),
        ("archived=exclude", all),
        ("archived=only", "old"),
        ("archived=include", "note link sea dusk old"),
        ("trashed=true", "binned both"),
        ("trashed=true&archived=only", "binned both"),
        ("trashed=true&archived=exclude", "binned both"),
        ("hue=blue", "sea"),
        ("hue=blue&hue=purple", "sea dusk"),
        ("hue=violet", "dusk"),
        ("hue=grey", "sea dusk"),
        ("hue=green", ""),
        ("hex=%230000FF", "sea"),
        ("hex=00f", "sea"),
        ("hex=00f&hex=8000ff", "sea dusk"),
        ("hex=808080&hue=purple", "dusk"),
        ("hex=00f&hue=purple", ""),
        ("style=minimal&style=photo", ""),
        ("hex=00f&".repeat(24).as_str(), "sea"),
    ]);
}

#[test]
fn a_bad_parameter_is_refused() {
    let stack = Stack::start();
    let user = stack.user();
    let bad = "type=banana type=link,text favorited=1 trashed=on pinned= q=a&q=b favorited=TRUE pinned=yes trashed=no archived=true mode=fuzzy \
        sort=best hue=plaid hue=red,blue hex=12345 hex=blue style=baroque include=everything createdAfter=yesterday \
        createdBefore=2026-01-01 createdAfter=2&createdBefore=1 sort=shuffle sort=shuffle&shuffleSeed=-1 \
        sort=shuffle&shuffleSeed=2147483648 sort=shuffle&shuffleSeed=1.5 tag=a%00b";
    let too_many = (0..25).map(|n| format!("hex=0000{n:02}&")).collect::<Vec<_>>().concat();
    for parameters in bad.split(' ').chain([too_many.as_str()]) {
        let reply = user.get(&format!("/v1/cards?{parameters}"));
        assert_eq!((reply.status, reply.body["code"].as_str()), (400, Some("INVALID_INPUT")), "{parameters}");
    }
    user.get(&format!("/v1/cards?folder={}", "a".repeat(32))).refused(404, "NOT_FOUND");
}

#[test]
fn limit_is_clamped_and_never_refused() {
    let stack = Stack::start();
    let user = stack.user();
    let items: Vec<_> = (0..100).map(|n| json!({ "content": format!("note {n}") })).collect();
    user.post("/v1/cards/bulk", json!({ "operation": "create", "items": items })).ok();
    user.note("one more");

    assert_eq!(ids(&user, "").len(), 50);
    for (limit, count) in [("7", 7), ("100", 100), ("101", 100), ("0", 1), ("-3", 1), ("many", 50), ("2.5", 50)] {
        assert_eq!(ids(&user, &format!("limit={limit}")).len(), count, "limit={limit}");
    }
    let mut all = sorted(ids_from(&user, "limit=7", page(&user, "limit=7")));
    assert_eq!(all.len(), 101);
    all.dedup();
    assert_eq!(all.len(), 101, "cards saved in one call are paged without repeats");
}

#[test]
fn a_page_holds_only_the_fields_that_were_asked_for() {
    let stack = Stack::start();
    let user = stack.user();
    user.note("pebble");

    let present = |object: &Value, fields: &[&str]| {
        fields.iter().copied().filter(|&field| object.get(field).is_some()).collect::<Vec<_>>().join(" ")
    };
    for (parameters, expected) in [
        ("", "savedAt url"),
        ("include=content", "savedAt url content notes"),
        ("include=metadata", "savedAt url colors"),
        ("include=processing,content", "savedAt url content notes processingStatus"),
        ("include=content,metadata,processing", "savedAt url content notes colors processingStatus"),
    ] {
        let fields = ["savedAt", "url", "content", "notes", "colors", "processingStatus", "links", "backlinks"];
        assert_eq!(present(&page(&user, parameters)["items"][0], &fields), expected, "{parameters}");
    }
    for (parameters, expected) in [
        ("", "items pageInfo"),
        ("sort=relevance&mode=keyword", "items pageInfo"),
        ("q=pebble", "items pageInfo searchMode"),
        ("q=pebble&sort=relevance", "items pageInfo searchMode relevanceRanked"),
    ] {
        let fields = ["items", "pageInfo", "total", "searchMode", "similarity", "relevanceRanked"];
        assert_eq!(present(&page(&user, parameters), &fields), expected, "{parameters}");
    }
    assert_eq!(page(&user, "q=pebble&sort=relevance")["relevanceRanked"], true);
    assert_eq!(page(&user, "q=type:text&sort=relevance")["relevanceRanked"], false);
}

#[test]
fn order_and_date_bounds_follow_the_last_save() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    let link = json!({ "url": "https://example.com/again" });
    shelf.add("link", link.clone());
    let first = shelf.note("first", "first");
    let second = shelf.note("second", "second");
    shelf.user.save(link);
    shelf.edit(&first, json!({ "notes": "an edit is not a save" }));

    for parameters in ["", "sort=newest", "sort=relevance"] {
        assert_eq!(shelf.names(&page(&shelf.user, parameters)), ["link", "second", "first"], "{parameters}");
    }
    assert_eq!(shelf.names(&page(&shelf.user, "sort=oldest")), ["first", "second", "link"]);

    let at = shelf.user.card(&second)["savedAt"].as_i64().unwrap();
    shelf.lists(&[
        (format!("createdAfter={at}").as_str(), "second link"),
        (format!("createdAfter={}", at + 1).as_str(), "link"),
        (format!("createdBefore={at}").as_str(), "first second"),
        (format!("createdBefore={}", at - 1).as_str(), "first"),
        (format!("createdAfter={at}&createdBefore={at}").as_str(), "second"),
    ]);
}

#[test]
fn one_seed_gives_one_shuffle() {
    let stack = Stack::start();
    let user = stack.user();
    let saved = pebbles(&user, 20);

    let mut orders = vec![saved.clone(), ids(&user, "sort=newest")];
    for seed in [0, 1, 7, i32::MAX] {
        let parameters = format!("sort=shuffle&shuffleSeed={seed}");
        let order = ids(&user, &parameters);
        assert_eq!(ids(&user, &parameters), order);
        assert_eq!(sorted(order.clone()), sorted(saved.clone()));
        assert!(!orders.contains(&order), "seed {seed} repeats another order");
        orders.push(order);
    }
}

const ORDERS: [&str; 5] =
    ["sort=newest", "sort=oldest", "sort=shuffle&shuffleSeed=7", "q=pebble", "q=pebble&sort=relevance"];

#[test]
fn pages_join_up_to_the_whole_list_in_every_order() {
    let stack = Stack::start();
    let user = stack.user();
    pebbles(&user, 12);

    for order in ORDERS {
        let whole = page(&user, &format!("{order}&limit=12"));
        assert_eq!(next_cursor(&whole), None, "{order}: a full last page is still the last");
        let whole = strings(&whole["items"], "id");
        assert_eq!(whole.len(), 12);
        for limit in [1, 4, 5] {
            let parameters = format!("{order}&limit={limit}");
            assert_eq!(ids_from(&user, &parameters, page(&user, &parameters)), whole, "{parameters}");
        }
    }
}

/// SQLite looks through such an account a stretch at a time, and ranks first and filters afterwards.
#[test]
fn pages_join_up_in_a_large_account_however_the_matches_are_spread() {
    let stack = Stack::builder().on_sqlite().start();
    let (user, mut random) = (stack.user(), fastrand::Rng::with_seed(4));
    // Dense at both ends, with none between, and many saved in the same instant.
    let has_pebble = |n: usize| !(100..1100).contains(&n) && n % 5 < 3;
    let (mut pebbles, mut plain, mut tagged) = (Vec::new(), Vec::new(), Vec::new());
    for batch in 0..12 {
        let cards: Vec<_> = (batch * 100..batch * 100 + 100).map(|n| (n, random.u8(..4) == 0, n % 97 == 0)).collect();
        let item = |&(n, is_wet, is_tagged): &(usize, bool, bool)| {
            let words = [if has_pebble(n) { "pebble" } else { "sand" }, if is_wet { "wet" } else { "dry" }];
            json!({ "content": words.join(" "), "tags": if is_tagged { vec!["kept"] } else { vec![] } })
        };
        let items: Vec<_> = cards.iter().map(item).collect();
        let saved = user.post("/v1/cards/bulk", json!({ "operation": "create", "items": items })).ok();
        for (id, (n, is_wet, is_tagged)) in strings(&saved["results"], "cardId").into_iter().zip(cards) {
            pebbles.extend(has_pebble(n).then(|| id.clone()));
            plain.extend((has_pebble(n) && !is_wet).then(|| id.clone()));
            tagged.extend((!has_pebble(n) && is_tagged).then_some(id));
        }
    }

    let all = |parameters: &str| ids_from(&user, parameters, page(&user, parameters));
    for (q, oldest_first) in [("pebble", pebbles), ("pebble+-wet", plain)] {
        assert_eq!(all(&format!("mode=keyword&limit=3&sort=oldest&q={q}")), oldest_first, "{q}");
        assert!(all(&format!("mode=keyword&limit=3&q={q}")).iter().eq(oldest_first.iter().rev()), "{q}");
    }
    assert_eq!(sorted(all("mode=keyword&limit=3&sort=relevance&q=sand&tag=kept")), sorted(tagged));
}

#[test]
fn writes_between_pages_cause_no_repeats_or_gaps() {
    let stack = Stack::start();
    for order in ORDERS {
        let user = stack.user();
        pebbles(&user, 10);
        let mut expected = ids(&user, order);
        let parameters = format!("{order}&limit=3");
        let first = page(&user, &parameters);

        // A card already seen, the very card that the cursor rests on, and one still to come.
        let unseen = expected.remove(6);
        for id in [&expected[0], &expected[2], &unseen] {
            user.delete(&format!("/v1/cards/{id}")).status(204);
        }
        for id in [&expected[1], &expected[7]] {
            user.patch(&format!("/v1/cards/{id}"), json!({ "content": "pebble pebble pebble" })).ok();
        }
        let added = user.note("pebble");

        let mut seen = ids_from(&user, &parameters, first);
        if order.contains("oldest") {
            expected.push(added);
        } else if order.contains("shuffle") {
            // It may fall on either side of the cursor.
            seen.retain(|id| *id != added);
        }
        assert_eq!(seen, expected, "{order}");
    }
}

#[test]
fn a_cursor_works_only_unaltered_and_for_its_own_account_sort_and_seed() {
    let mut stack = Stack::start();
    let (user, other) = (stack.user(), stack.user());
    let saved = pebbles(&user, 3);
    pebbles(&other, 3);
    let cursor_of = |order: &str| next_cursor(&page(&user, &format!("{order}&limit=1"))).unwrap().to_owned();
    let refuse = |caller: &User, order: &str, cursor: &str| {
        let message = caller.get(&resume_path(order, cursor)).refused(400, "INVALID_INPUT");
        assert!(message.starts_with("cursor:"), "{order}: {message}");
    };

    for order in ORDERS {
        let cursor = cursor_of(order);
        let (head, tail) = cursor.split_at(cursor.len() / 2);
        let altered = format!("{head}{}{}", if tail.starts_with('A') { 'B' } else { 'A' }, &tail[1..]);
        for forged in [altered.as_str(), head, "0", "e30", "not a cursor", "é"] {
            refuse(&user, order, forged);
        }
        refuse(&other, order, &cursor);
    }
    refuse(&user, "sort=oldest", &cursor_of("sort=newest"));
    refuse(&user, "q=pebble", &cursor_of("q=pebble&sort=relevance"));
    refuse(&user, "sort=shuffle&shuffleSeed=8", &cursor_of("sort=shuffle&shuffleSeed=7"));

    let cursor = cursor_of("sort=oldest");
    stack.restart(&[]);
    let user = stack.with_key(user.key.as_deref().unwrap());
    assert_eq!(user.list(&[("sort", "oldest"), ("cursor", cursor.as_str())]), saved[1..]);
}

#[test]
fn a_page_of_large_cards_ends_early_and_the_next_one_goes_on() {
    let stack = Stack::start();
    let user = stack.user();
    let content = format!("wide{}margins", " ".repeat(500_000));
    let saved: Vec<_> = (0..20).map(|_| user.note(&content)).collect();

    let parameters = "sort=oldest&limit=100&include=content";
    let first = page(&user, parameters);
    let contents = strings(&first["items"], "content");
    // The seventeenth is the one that crosses 8 MiB.
    assert!((16..=17).contains(&contents.len()), "{} cards", contents.len());
    assert!(contents.iter().all(|listed| *listed == content));
    assert_eq!(ids_from(&user, parameters, first), saved);
}

#[test]
fn a_later_page_of_a_ranking_holds_only_cards_that_still_match_its_query() {
    let stack = Stack::start();
    let user = stack.user();
    pebbles(&user, 4);
    let (order, mut expected) = ("q=pebble&sort=relevance&limit=2", ids(&user, "q=pebble&sort=relevance"));
    let first = page(&user, order);
    user.patch(&format!("/v1/cards/{}", expected.remove(2)), json!({ "content": "sand" })).ok();

    user.get(&resume_path("q=sand&sort=relevance", next_cursor(&first).unwrap())).refused(400, "INVALID_INPUT");
    assert_eq!(ids_from(&user, order, first), expected);
}
