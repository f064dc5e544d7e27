//! `teak activity` and `teak undo`.

use serde_json::json;
use teak_tests::Stack;

use super::{entries, latest, owner_and_assistant};
use crate::{
    account::items,
    oauth::text,
    pins::{edit, trash},
};

#[test]
fn one_command_takes_back_what_an_assistant_did() {
    let stack = Stack::start();
    let (owner, assistant) = owner_and_assistant(&stack);
    let (lost, contested) = (owner.note("Years of \u{1b}[31mwork"), owner.note("Contested"));
    trash(&assistant, &lost);
    edit(&assistant, &contested, json!({ "notes": "Theirs" }));
    edit(&owner, &contested, json!({ "notes": "Mine" }));
    let before = entries(&owner);
    let (overruled, deletion) = (&before[1], &before[2]);
    let run = |line: &str| owner.cli(&line.split(' ').collect::<Vec<_>>());

    let printed = run("activity --client Claude --since 2h").ok();
    for entry in items(&before) {
        assert_eq!(printed.contains(text(entry, "id")), entry["clientName"] == "Claude", "{printed}");
    }
    assert!(printed.contains(text(overruled, "summary")) && !printed.contains('\u{1b}'), "{printed}");
    let by_id = format!("activity --client {} --since 2020-01-01 --limit 1 --json", text(deletion, "clientId"));
    let first = run(&by_id).json();
    let second = run(&format!("{by_id} --cursor {}", text(&first["pageInfo"], "nextCursor"))).json();
    assert_eq!([&first["items"][0], &second["items"][0]], [overruled, deletion]);

    let dry = run("undo --client Claude --since 2h --dry-run").ok();
    assert_eq!(run("undo --since 2020-01-01 --until 1h --json").json()["undone"], 0);
    assert_eq!(entries(&owner), before);

    let (real, undoing) = (run("undo --client Claude --since 2h").ok(), latest(&owner));
    for printed in [&dry, &real] {
        assert!([deletion, overruled].iter().all(|entry| printed.contains(text(entry, "id"))), "{printed}");
    }
    assert_eq!(owner.find("years"), [lost.as_str()]);
    assert_eq!(owner.card(&contested)["notes"], "Mine");

    let redo = format!("undo {}", text(&undoing, "id"));
    assert!(real.contains(&format!("teak {redo}")), "{real}");
    run(&redo).ok();
    assert_eq!(owner.list(&[("trashed", "true")]), [lost]);

    for (line, code) in [("undo", 2), ("undo --client Claude", 2), ("undo --since soon", 2), ("activity --client X", 4)]
    {
        assert_eq!(run(line).code, code, "{line}");
    }
    assert_eq!(assistant.cli(&["undo", text(&before[0], "id")]).code, 3);
}
