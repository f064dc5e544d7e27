//! The client commands, as a person and a script use them.

use std::{fs, process::Stdio};

use serde_json::json;
use teak_tests::{Ran, Stack, User, free_address, strings};

fn add(user: &User, arguments: &[&str]) -> String {
    user.cli(&[&["add", "--json"], arguments].concat()).json()["cardId"].as_str().unwrap().into()
}

fn listed(user: &User, arguments: &[&str]) -> Vec<String> {
    strings(&user.cli(&[arguments, &["--json"]].concat()).json()["items"], "id")
}

#[test]
fn a_card_is_added_found_edited_removed_and_restored() {
    let stack = Stack::start();
    let user = stack.user();
    let best = add(&user, &["compost", "needs", "compost", "--tag", "garden,Soil", "--notes", "turn weekly"]);
    let aside = add(&user, &["a long meeting about many other matters, where compost came up once"]);

    assert_eq!(listed(&user, &["search", "compost"]), [best.as_str(), &aside]);
    assert_eq!(listed(&user, &["search", "compost -meeting"]), [best.as_str()]);
    assert_eq!(listed(&user, &["list"]), [aside.as_str(), &best]);
    assert_eq!(listed(&user, &["list", "--tag", "soil"]), [best.as_str()]);
    let first = user.cli(&["list", "-n", "1", "--json"]).json();
    assert_eq!(
        listed(&user, &["list", "--cursor", first["pageInfo"]["nextCursor"].as_str().unwrap()]),
        [best.as_str()]
    );
    let shown = user.cli(&["get", &best]).ok();
    assert!(
        ["compost needs compost", "turn weekly", "#Soil", &best].iter().all(|part| shown.contains(part)),
        "{shown}"
    );
    assert_eq!(user.cli(&["tags"]).ok(), "CARDS  TAG\n1      garden\n1      soil\n");

    let changes = ["--title", "Heap", "--notes", "", "--remove-tag", "soil", "-t", "todo", "--favorite", "--json"];
    let card = user.cli(&[&["edit", &best], &changes[..]].concat()).json();
    let edited = json!([card["metadataTitle"], card["notes"], card["tags"], card["isFavorited"]]);
    assert_eq!(edited, json!(["Heap", null, ["garden", "todo"], true]));

    user.cli(&["rm", &best, &aside]).ok();
    assert_eq!(listed(&user, &["list", "--trashed"]).len(), 2);
    assert_eq!(user.cli(&["restore", &best, "--json"]).json(), json!({ "status": "restored", "cardId": best }));
    assert_eq!(user.list(&[]), [best]);
}

#[test]
fn a_pipe_is_saved_exactly_or_refused() {
    let stack = Stack::start();
    let user = stack.user();
    let note = "\u{feff}# Thé\r\n\r\n  - oolong\r\n";
    let saved = Ran::with_input(&mut user.command(&["add", "--json"]), note.as_bytes()).json();
    assert_eq!(user.cli(&["get", "--raw", saved["cardId"].as_str().unwrap()]).ok(), note);
    let link = Ran::with_input(&mut user.command(&["add", "-", "--json"]), b"https://example.com/a\r\n").json();
    assert_eq!(link["card"]["url"], "https://example.com/a");

    for (input, cause) in [(&b"caf\xe9"[..], "UTF-8"), (b"", "blank"), (&[b'a'; 600_000], "512 KiB")] {
        let refused = Ran::with_input(&mut user.command(&["add"]), input);
        assert!(refused.code == 1 && refused.stderr.contains(cause), "{refused:?}");
    }
    assert_eq!(user.list(&[]).len(), 2);
}

#[test]
fn edit_without_options_goes_through_the_editor_and_never_loses_the_text() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.note("first draft");
    let edit = |editor: &str| Ran::of(user.command(&["edit", &id]).env("VISUAL", editor).env("TMPDIR", stack.home()));

    edit("printf ', revised' >>").ok();
    assert_eq!(edit("false").code, 1);
    let refused = edit("printf '\\0' >>");

    assert_eq!(user.card(&id)["content"], "first draft, revised");
    let kept = refused.stderr.lines().find_map(|line| line.strip_prefix("Your text is kept in ")).unwrap();
    assert_eq!(fs::read_to_string(kept).unwrap(), "first draft, revised\0");
}

#[test]
fn saved_text_cannot_drive_the_terminal() {
    let stack = Stack::start();
    let user = stack.user();
    let trick = "\u{1b}]0;trick\u{7}\u{9b}2J";
    let id = user.save(json!({ "content": format!("note {trick}"), "notes": trick, "tags": [trick] }));
    for arguments in [&["get", &id][..], &["list"], &["tags"]] {
        let shown = Ran::of(user.command(arguments).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR")).ok();
        assert!(shown.contains("\u{1b}[2m"), "colour is on");
        assert!(
            shown.contains("trick") && !shown.contains("\u{1b}]") && !shown.contains(['\u{7}', '\u{9b}']),
            "{shown:?}"
        );
    }
}

#[test]
fn each_kind_of_failure_has_its_exit_code_and_one_line() {
    let stack = Stack::start();
    let user = stack.user();
    let nowhere = format!("http://{}", free_address());
    for (caller, arguments, code, cause) in [
        (&stack.anonymous(), &["list"][..], 3, "not signed in"),
        (&stack.with_key("nonsense"), &["list"], 3, "key"),
        (&user.with_scope("read"), &["add", "more"], 3, "write scope"),
        (&user, &["admin", "jobs"], 3, "admin scope"),
        (&user, &["get", "unknown"], 4, "no such card"),
        (&user, &["add", " "], 1, "blank"),
        (&user, &["doctor", "--api-url", &nowhere], 1, "cannot reach Teak"),
    ] {
        let failed = caller.cli(arguments);
        assert_eq!((failed.code, failed.stdout.as_str(), failed.stderr.lines().count()), (code, "", 1), "{failed:?}");
        assert!(failed.stderr.contains(cause), "{failed:?}");
    }
    for arguments in [&["search"][..], &["list", "--type", "banana"], &["juggle"]] {
        assert_eq!(user.cli(arguments).code, 2);
    }
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.note(&"line\n".repeat(100_000));
    let mut child = user.command(&["get", &id]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn doctor_and_completions_describe_this_teak() {
    let stack = Stack::start();
    let user = stack.user();
    let report = user.cli(&["doctor", "--json"]).json();
    assert_eq!(report["ok"], true);
    let checks = "server database account meaning reading fetching speech summaries tesseract ffmpeg jobs";
    assert_eq!(strings(&report["checks"], "name").join(" "), checks);
    for shell in ["bash", "zsh", "fish"] {
        assert!(user.cli(&["completions", shell]).ok().contains("similar-to"), "{shell}");
    }
}

#[test]
fn an_admin_manages_accounts_keys_and_jobs() {
    let stack = Stack::start();
    let admin = stack.admin();
    let run = |arguments: &str| admin.cli(&format!("admin {arguments} --json").split(' ').collect::<Vec<_>>());
    run("users create Reader@Example.com").ok();
    assert!(run("users create reader@example.com").stderr.contains("already has an account"));
    assert_eq!(strings(&run("users").json()["items"], "email"), ["owner@localhost", "reader@example.com"]);

    let key = run("keys create Phone --scope read --user reader@example.com").json();
    let reader = stack.with_key(key["key"].as_str().unwrap());
    assert_eq!(reader.get("/v1/me").ok()["data"]["email"], "reader@example.com");
    assert_eq!(strings(&run("keys --user reader@example.com").json()["items"], "name"), ["Phone", "First key"]);
    run(&format!("keys revoke {} --user reader@example.com", key["id"].as_str().unwrap())).ok();
    reader.get("/v1/me").status(401);
    assert!(run("keys create --connect").json()["key"].as_str().unwrap().starts_with("tsk_"));

    assert_eq!(run("jobs").json(), json!({ "pending": 0, "failed": 0, "items": [] }));
    assert_eq!(run("jobs retry").json(), json!({ "retried": 0 }));
    assert_eq!(run("reindex").json(), json!({ "accounts": 2 }));
}
