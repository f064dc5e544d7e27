//! Folder rules: auto-tags, auto-filing, runs over existing cards, and undoing them.

use std::collections::BTreeSet;

use fastrand::Rng;
use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack, ToolReply, User, eventually, strings};

use crate::{
    folders::{add, folder, folder_path, named, refuses_create, refuses_update, remove},
    pins::{MALFORMED, UNKNOWN, assert_holds, both_refuse, copies, edit, race, restore, tool, trash},
    tag_operations::tags_of,
};

/// A rule run, by the two ids that name it.
struct Run {
    folder_id: String,
    id: String,
}

impl Run {
    #[track_caller]
    fn latest(user: &User, folder_id: &str) -> Self {
        let id = user.get(&folder_path(folder_id)).ok()["ruleRunId"].as_str().unwrap().to_owned();
        Self { folder_id: folder_id.to_owned(), id }
    }

    fn get(&self, user: &User) -> Reply {
        user.get(&format!("/v1/folders/{}/rule-runs/{}", self.folder_id, self.id))
    }

    fn undo(&self, user: &User) -> Reply {
        Reply::to(user.request(Method::POST, &format!("/v1/folders/{}/rule-runs/{}/undo", self.folder_id, self.id)))
    }

    #[track_caller]
    fn call(&self, user: &User, verb: &str) -> ToolReply {
        tool(user, &format!("{verb}_folder_rule_run"), json!({ "folderId": self.folder_id, "runId": self.id }))
    }

    #[track_caller]
    fn wait_until(&self, user: &User, status: &str) -> Value {
        eventually(status, || Some(self.get(user).ok()).filter(|run| run["status"] == status))
    }
}

/// Changes a folder and waits for whatever that starts.
#[track_caller]
fn change(user: &User, id: &str, settings: Value) -> Value {
    let changed = user.patch(&folder_path(id), settings).ok();
    user.settle();
    changed
}

/// Makes a folder that files by `query` and gives `tags`, and waits for its run.
#[track_caller]
fn rule(user: &User, name: &str, query: &str, tags: &[&str]) -> String {
    let id = folder(user, json!({ "name": name, "autoFileQuery": query, "autoTags": tags }));
    user.settle();
    id
}

#[track_caller]
fn members(user: &User, id: &str) -> Vec<String> {
    user.list(&[("folder", id)])
}

fn is_in(card: &Value, folder_id: &str) -> bool {
    card["folderIds"].as_array().unwrap().contains(&json!(folder_id))
}

#[test]
fn auto_tags_go_on_a_card_that_joins_and_stay_when_it_leaves() {
    let stack = Stack::start();
    let user = stack.user();
    let id = folder(&user, json!({ "name": "Recipes", "autoTags": ["Food", "home"] }));
    user.settle();
    let many: Vec<_> = (0..99).map(|n| format!("tag{n}")).collect();
    let [plain, spelled, crowded] =
        [json!([]), json!(["FOOD"]), json!(many)].map(|tags| user.save(json!({ "content": "Jam", "tags": tags })));

    assert_eq!(edit(&user, &plain, json!({ "folderIds": [id] }))["tags"], json!(["Food", "home"]));
    assert_eq!(add(&user, &id, json!([spelled, crowded])).ok()["failedIds"], json!([]));

    assert_eq!(tags_of(&user, &crowded).len(), 100);
    assert_eq!(edit(&user, &plain, json!({ "tags": [] }))["tags"], json!([]), "only joining gives the tags");
    remove(&user, &id, json!([spelled])).ok();
    assert_eq!(tags_of(&user, &spelled), ["FOOD", "home"]);
}

#[test]
fn a_card_is_filed_by_the_write_that_makes_it_match_and_stays_filed() {
    let stack = Stack::start();
    let user = stack.user();
    let [edited, starred, trashed] = ["Pear tart", "Apple pie", "Plum cake"].map(|text| user.note(text));
    trash(&user, &trashed);
    let id = rule(&user, "Best", "plum OR is:fav", &["best"]);
    let filed = json!({ "folderIds": [id], "tags": ["best"] });

    assert_holds(&user.post("/v1/cards", json!({ "content": "Plum jam" })).ok()["card"], filed.clone());
    assert_holds(&edit(&user, &edited, json!({ "notes": "or use a plum" })), filed.clone());
    let favorite = user.patch(&format!("/v1/cards/{starred}/favorite"), json!({ "isFavorited": true })).ok();
    assert_holds(&favorite, filed.clone());
    assert_holds(&edit(&user, &edited, json!({ "notes": null })), filed.clone());
    assert!(user.list(&[("folder", id.as_str()), ("trashed", "true")]).is_empty());
    restore(&user, &trashed);
    assert_holds(&user.card(&trashed), filed);

    let hidden = user.save(json!({ "content": "Plum brandy", "tags": ["secret"] }));
    assert!(!is_in(&user.card(&hidden), &id));
    let archived = edit(&user, &user.note("Old tart"), json!({ "isArchived": true, "notes": "plum" }));
    assert!(!is_in(&archived, &id));
    let attic = rule(&user, "Attic", "is:archived", &[]);
    assert!(is_in(&user.card(archived["id"].as_str().unwrap()), &attic));
    let stranger = stack.user();
    assert!(!is_in(&stranger.card(&stranger.note("Plum jam")), &id));
}

#[test]
fn a_card_removed_by_hand_is_not_filed_again() {
    let stack = Stack::start();
    let user = stack.user();
    let id = rule(&user, "Plums", "plum", &[]);
    let [jam, cake] = ["Plum jam", "Plum cake"].map(|text| user.note(text));

    remove(&user, &id, json!([jam])).ok();
    edit(&user, &cake, json!({ "folderIds": [] }));

    edit(&user, &jam, json!({ "content": "More plum jam" }));
    change(&user, &id, json!({ "autoFileQuery": "jam OR cake" }));
    assert!(members(&user, &id).is_empty());
    add(&user, &id, json!([jam])).ok();
    assert_eq!(members(&user, &id), [jam]);
}

#[test]
fn only_new_tags_or_a_new_or_resumed_query_start_a_run() {
    let stack = Stack::start();
    let user = stack.user();
    let id = named(&user, "Plums");
    let mut last = json!(null);
    let mut starts = |settings: Value| {
        let run_id = change(&user, &id, settings)["ruleRunId"].take();
        let is_new = run_id != last;
        last = run_id;
        is_new
    };

    assert!(starts(json!({ "autoTags": ["fruit", "stone"] })) && starts(json!({ "autoFileQuery": "plum" })));
    assert!(!starts(json!({ "name": "Damsons", "autoTags": ["fruit"], "autoFileQuery": "plum" })));
    assert!(!starts(json!({ "autoFileEnabled": false })));
    let paused = json!({ "autoTags": ["fruit"], "autoFile": { "query": "plum", "enabled": false } });
    assert_eq!(user.get(&folder_path(&id)).ok()["rules"], paused);
    let jam = user.note("Plum jam");
    assert!(members(&user, &id).is_empty());
    assert!(starts(json!({ "autoFileEnabled": true })) && starts(json!({ "autoFileQuery": "plum OR damson" })));

    let cleared = tool(&user, "update_folder", json!({ "folderId": id, "autoTags": [], "autoFileQuery": null })).ok();
    assert_eq!(cleared["rules"], json!({ "autoTags": [], "autoFile": null }));
    user.note("Plum cake");
    assert_eq!(members(&user, &id), [jam]);
}

#[test]
fn refused_rules_change_nothing_and_at_most_50_folders_have_any() {
    let stack = Stack::start();
    let user = stack.user();
    let tags = |count: usize| (0..count).map(|n| format!("tag{n}")).collect::<Vec<_>>();
    let plain = named(&user, "Plain");
    let smart = folder(&user, json!({ "name": "Smart", "kind": "smart", "query": "plum" }));
    let before = user.get("/v1/folders").ok();

    for (field, value) in [
        ("autoTags", json!(tags(11))),
        ("autoTags", json!(["a".repeat(65)])),
        ("autoFileQuery", json!("a".repeat(501))),
        ("autoFileQuery", json!(format!("like:{UNKNOWN}"))),
        ("autoFileQuery", json!("plum mood:calm")),
        ("autoFileQuery", json!("folder:Nowhere")),
        ("autoFileQuery", json!("folder:Smart")),
    ] {
        refuses_create(&user, json!({ "name": "New", field: value }), 400, "INVALID_INPUT");
        refuses_update(&user, &plain, json!({ "name": "New", field: value }), 400, "INVALID_INPUT");
    }
    let rules = [("autoTags", json!(tags(10))), ("autoFileQuery", json!("plum"))];
    for (field, value) in rules.clone() {
        let settings = json!({ "name": "New", "kind": "smart", "query": "plum", field: value });
        refuses_create(&user, settings, 400, "INVALID_INPUT");
        refuses_update(&user, &smart, json!({ field: value }), 409, "SMART_FOLDER");
    }
    assert_eq!(user.get("/v1/folders").ok(), before);

    let settings = |n: usize| json!({ "name": format!("Rule {n}"), "autoTags": tags(10) });
    let ruled: Vec<_> = (0..49).map(|n| folder(&user, settings(n))).collect();
    let (accepted, _) = race(6, |n| user.post("/v1/folders", settings(49 + n)));
    assert_eq!(accepted.len(), 1);
    for (field, value) in rules {
        refuses_create(&user, json!({ "name": "New", field: value }), 409, "RULE_LIMIT");
        refuses_update(&user, &plain, json!({ "name": "New", field: value }), 409, "RULE_LIMIT");
    }
    named(&user, "New");
    change(&user, &ruled[0], json!({ "autoFileQuery": "plum" }));
    change(&user, &ruled[1], json!({ "autoTags": [] }));
    change(&user, &plain, json!({ "autoFileQuery": "plum" }));
}

#[test]
fn an_undo_takes_back_just_what_the_run_did_and_the_rule_does_not_redo_it() {
    let stack = Stack::start();
    let user = stack.user();
    let id = named(&user, "Plums");
    let [plain, member, _] = ["Plum jam", "Plum cake", "Pear tart"].map(|text| user.note(text));
    let tagged = user.save(json!({ "content": "Plum wine", "tags": ["Fruit"] }));
    add(&user, &id, json!([member])).ok();
    user.settle();

    let settings = json!({ "folderId": id, "autoFileQuery": "plum", "autoTags": ["fruit"] });
    let changed = tool(&user, "update_folder", settings).ok();

    let run = Run::latest(&user, &id);
    assert_eq!(changed["ruleRunId"], run.id);
    let done = run.wait_until(&user, "done");
    let expected = json!({
        "id": run.id, "folderId": id, "status": "done", "filedCount": 2, "taggedCount": 2, "canUndo": true,
        "createdAt": done["createdAt"].as_i64().unwrap(), "completedAt": done["completedAt"].as_i64().unwrap(),
    });
    assert_eq!(done, expected);
    assert_eq!(run.call(&user, "get").ok(), done);
    assert_eq!(user.find("folder:Plums #fruit"), [tagged.as_str(), &member, &plain]);
    let later = user.note("Plum sauce");
    edit(&user, &plain, json!({ "tags": ["fruit", "mine"] }));

    assert_holds(&run.call(&user, "undo").ok(), json!({ "id": run.id, "status": "undoing", "canUndo": false }));

    let undone = run.wait_until(&user, "undone");
    assert_eq!(run.undo(&user).ok(), undone);
    assert_eq!(tags_of(&user, &plain), ["mine"]);
    edit(&user, &plain, json!({ "content": "More plum jam" }));
    change(&user, &id, json!({ "autoFileEnabled": false }));
    change(&user, &id, json!({ "autoFileEnabled": true }));
    assert_eq!(members(&user, &id), [later.as_str(), &member]);
    assert_eq!(user.find("#fruit"), [later.as_str(), &tagged]);
    change(&user, &id, json!({ "autoFileQuery": "jam" }));
    assert_eq!(members(&user, &id), [later, member, plain]);
}

#[test]
fn a_run_is_reached_only_through_its_own_folder_and_undone_only_within_a_day() {
    let mut stack = Stack::start();
    let (user, stranger) = (stack.user(), stack.user());
    let jam = user.note("Plum jam");
    let (id, other) = (rule(&user, "Plums", "plum", &[]), named(&user, "Other"));
    let run = Run::latest(&user, &id);
    let at = |folder_id: &str, id: &str| Run { folder_id: folder_id.to_owned(), id: id.to_owned() };

    for (caller, wrong) in [(&stranger, at(&id, &run.id)), (&user, at(&other, &run.id)), (&user, at(&id, UNKNOWN))] {
        let case = json!([wrong.folder_id, wrong.id]);
        both_refuse(wrong.get(caller), wrong.call(caller, "get"), 404, "NOT_FOUND", &case);
        both_refuse(wrong.undo(caller), wrong.call(caller, "undo"), 404, "NOT_FOUND", &case);
    }
    for verb in ["get", "undo"] {
        at(&id, MALFORMED).call(&user, verb).refused(400, "INVALID_INPUT");
    }
    run.call(&user.with_scope("read"), "undo").refused(403, "FORBIDDEN");

    stack.tamper("UPDATE rule_runs SET created_at = 0, completed_at = 0");

    let user = stack.with_key(user.key.as_deref().unwrap());
    both_refuse(run.undo(&user), run.call(&user, "undo"), 409, "CONFLICT", &json!("a day later"));
    assert_holds(&run.get(&user).ok(), json!({ "status": "done", "canUndo": false }));
    assert_eq!(members(&user, &id), [jam]);
}

#[test]
fn a_run_that_is_replaced_before_it_ends_is_superseded() {
    let mut stack = Stack::start();
    let user = stack.user();
    let id = rule(&user, "Fruit", "plum", &[]);
    let run = Run::latest(&user, &id);
    stack.tamper("UPDATE rule_runs SET status = 'running', completed_at = NULL");
    let user = stack.with_key(user.key.as_deref().unwrap());

    change(&user, &id, json!({ "autoFileQuery": "pear" }));

    assert_eq!(run.get(&user).ok()["status"], "superseded");
    assert_eq!(Run::latest(&user, &id).get(&user).ok()["status"], "done");
}

#[test]
fn rules_that_feed_each_other_come_to_an_end_and_are_undone_together() {
    let stack = Stack::start();
    let user = stack.user();
    let older = user.note("An acorn");
    let second = rule(&user, "Second", "#sapling", &["tree"]);
    let third = rule(&user, "Third", "folder:Second -#forest", &["forest"]);
    user.patch(&folder_path(&second), json!({ "name": "Renamed" })).ok();

    let first = rule(&user, "First", "acorn OR #forest", &["sapling"]);

    let newer = user.save(json!({ "content": "A birch", "tags": ["sapling"] }));
    for id in [&older, &newer] {
        let card = user.card(id);
        assert!(is_in(&card, &first) && is_in(&card, &second) && is_in(&card, &third), "{card}");
        assert_eq!(tags_of(&user, id), ["forest", "sapling", "tree"]);
    }
    let run = Run::latest(&user, &first);
    assert_eq!(run.undo(&user).ok()["status"], "undoing");
    run.wait_until(&user, "undone");
    assert_holds(&user.card(&older), json!({ "folderIds": [], "tags": [] }));
    assert_eq!(members(&user, &first), [newer]);
}

#[test]
fn a_run_and_its_undo_go_on_after_a_kill() {
    let mut stack = Stack::builder().env("TEAK_LIMITS", "off").start();
    let user = stack.user();
    let key = user.key.clone().unwrap();
    copies(&user, 1500, json!({ "content": "Plum jam" }));
    user.settle();
    let id = folder(&user, json!({ "name": "Plums", "autoFileQuery": "plum", "autoTags": ["fruit"] }));
    let run = Run::latest(&user, &id);
    eventually("a first step", || (run.get(&user).ok()["filedCount"] != 0).then_some(()));

    stack.restart(&[]);
    let user = stack.with_key(&key);
    assert_holds(&run.wait_until(&user, "done"), json!({ "filedCount": 1500, "taggedCount": 1500 }));
    assert_eq!(user.get(&folder_path(&id)).ok()["cardCount"], 1500);

    run.undo(&user).ok();
    stack.restart(&[]);
    let user = stack.with_key(&key);
    run.wait_until(&user, "undone");
    assert!(members(&user, &id).is_empty() && user.find("#fruit").is_empty());
}

const WORDS: [&str; 6] = ["plum", "plums", "Pear", "jam", "tart", "crème"];
const TERMS: &str = r#"plum|pears|creme|"plum jam"|"pear tart"|tag:home|#work|type:link|type:quote|is:fav|#secret|jam"#;

fn random_query(random: &mut Rng, depth: u8) -> String {
    let minus = if random.u8(..4) == 0 { "-" } else { "" };
    if depth == 0 || random.bool() {
        let terms: Vec<_> = TERMS.split('|').collect();
        return format!("{minus}{}", terms[random.usize(..terms.len())]);
    }
    let (left, right) = (random_query(random, depth - 1), random_query(random, depth - 1));
    format!("{minus}({left}{}{right})", if random.bool() { " " } else { " OR " })
}

fn random_card(random: &mut Rng, n: usize) -> Value {
    let text = [(); 3].map(|()| WORDS[random.usize(..WORDS.len())]).join(" ");
    let tags: Vec<_> = ["Home", "work", "secret"].into_iter().filter(|_| random.u8(..4) == 0).collect();
    match random.u8(..3) {
        0 => json!({ "url": format!("https://example.com/{n}"), "notes": text, "tags": tags }),
        1 => json!({ "content": text, "cardType": "quote", "tags": tags }),
        _ => json!({ "content": text, "cardType": "text", "tags": tags }),
    }
}

#[test]
fn a_rule_files_exactly_what_a_keyword_search_lists() {
    let stack = Stack::start();
    let user = stack.user();
    let mut random = Rng::with_seed(3);
    let mut queries: Vec<String> = Vec::new();
    for (term, glue) in TERMS.split('|').zip([" ", " OR "].into_iter().cycle()) {
        queries.push(format!("{term}{glue}{}", random_query(&mut random, 3)));
    }
    let make_rules = |name: &str| -> Vec<String> {
        queries.iter().enumerate().map(|(n, q)| rule(&user, &format!("{name} {n}"), q, &[])).collect()
    };
    let search = || -> Vec<BTreeSet<String>> { queries.iter().map(|q| BTreeSet::from_iter(user.find(q))).collect() };
    let early = make_rules("Early");

    let items: Vec<_> = (0..90).map(|n| random_card(&mut random, n)).collect();
    let saved = user.post("/v1/cards/bulk", json!({ "operation": "create", "items": items })).ok();

    let ids = strings(&saved["results"], "cardId");
    let check = |folder_ids: &[String], expected: &[BTreeSet<String>]| {
        let cards: Vec<_> = ids.iter().map(|id| user.card(id)).collect();
        for ((q, folder_id), listed) in queries.iter().zip(folder_ids).zip(expected) {
            for (id, card) in ids.iter().zip(&cards) {
                assert_eq!(is_in(card, folder_id), listed.contains(id), "`{q}` and {card}");
            }
        }
    };
    let mut matched = search();
    assert!(matched.iter().any(|listed| (1..ids.len() / 2).contains(&listed.len())), "no query tells cards apart");
    check(&early, &matched);

    let items: Vec<_> = ids.iter().step_by(3).map(|id| json!({ "cardId": id, "isFavorited": true })).collect();
    user.post("/v1/cards/bulk", json!({ "operation": "favorite", "items": items })).ok();
    // A card that stops matching stays filed.
    for (before, now) in matched.iter_mut().zip(search()) {
        before.extend(now);
    }
    check(&early, &matched);
    check(&make_rules("Late"), &search());
}
