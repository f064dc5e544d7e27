//! `teak import` and `teak export`.

use std::fs;

use serde_json::{Value, json};
use teak_tests::{Ran, Stack, User};

use super::{MILLISECONDS, card_with, counts, files_under, library, rows, unpacked};
use crate::{
    oauth::text,
    pins::assert_holds,
    samples::{RED, png},
};

/// Runs `teak` beside the stack's data. No argument has a space in it.
fn run(stack: &Stack, user: &User, arguments: &str) -> Ran {
    Ran::of(user.command(&[]).args(arguments.split(' ')).current_dir(stack.home()))
}

#[test]
fn import_takes_a_file_or_a_folder_and_says_what_became_of_each_row() {
    let stack = Stack::start();
    let user = stack.user();
    let teak = |arguments: &str| run(&stack, &user, arguments);
    let write = |name: &str, content: &str| {
        let path = stack.home().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    };
    let table = "title,url,created\nGood,https://example.com/good,04/03/2021 15:09\nAgain,https://example.com/good,\n\
        =Bad\u{1b}[2J,place:sort=8,\n";
    write("links.csv", table);

    let dry = teak("import links.csv --dry-run --json").json();
    let shown = teak("import links.csv --dry-run");

    assert_eq!(counts(&dry), [1, 1, 1]);
    assert!(user.list(&[]).is_empty());
    let output = format!("{}{}", shown.stdout, shown.stderr);
    let parts = ["=Bad", "4", text(&dry["errors"][0], "error"), dry["warnings"][0].as_str().unwrap()];
    assert!(shown.code == 0 && parts.iter().all(|part| output.contains(part)), "{shown:?}");
    assert!(!output.contains('\u{1b}'), "{shown:?}");

    teak("import links.csv --source csv --date-order dmy --report report.csv").ok();
    assert_eq!(card_with(&library(&user), "/good")["createdAt"], MILLISECONDS - 10 * 86_400_000);
    let report = rows(&fs::read(stack.home().join("report.csv")).unwrap());
    assert_eq!(report.len(), 3, "{report:?}");
    assert!(
        report[1].contains(&"Again".into()) && report[2].iter().any(|cell| cell.starts_with("'=Bad")),
        "{report:?}"
    );

    for (name, note) in
        [("One.md", "To [[Two]]"), ("in/Two.md", "Second"), (".trash/Old.md", "Gone"), (".Draft.md", "No")]
    {
        write(&format!("notes/{name}"), note);
    }
    let notes = teak("import notes --json").json();
    assert_eq!((text(&notes, "source"), counts(&notes)), ("markdown", [2, 0, 0]));

    write("ages.csv", "name,age\nOak,300\n");
    for arguments in ["import ages.csv", "import links.csv --source kindle", "import absent.csv"] {
        let failed = teak(arguments);
        assert!(failed.code == 1 && !failed.stderr.is_empty(), "{failed:?}");
    }
    assert_eq!(run(&stack, &stack.anonymous(), "import links.csv").code, 3);
}

#[test]
fn export_writes_an_archive_or_a_vault_that_import_reads_and_never_overwrites() {
    let stack = Stack::start();
    let user = stack.user();
    let teak = |arguments: &str| run(&stack, &user, arguments);
    let (archive, vault) = (stack.home().join("all.zip"), stack.home().join("vault"));
    let target = user.save(json!({ "content": "The target", "tags": ["sea"] }));
    user.note(&format!("Points at [[it|teak:{target}]]"));

    teak("export vault --format markdown").ok();
    user.upload("red.png", "image/png", &png(&[RED]));
    let job = teak("export all.zip --json").json();

    let bytes = fs::read(&archive).unwrap();
    assert_holds(&job, json!({ "status": "ready", "cardCount": 3, "sizeBytes": bytes.len() }));
    assert!(text(&job, "path").ends_with("all.zip") && job["downloadUrl"] == Value::Null, "{job}");
    assert!(unpacked(&bytes).contains_key("manifest.json"));
    assert_eq!(counts(&run(&stack, &stack.user(), "import all.zip --json").json()), [3, 0, 0]);

    let reader = stack.user();
    run(&stack, &reader, "import vault").ok();
    let cards = library(&reader);
    let linked = reader.card(text(card_with(&cards, "Points at"), "id"))["links"][0]["id"].take();
    let linked = reader.card(linked.as_str().unwrap());
    assert!(text(&linked, "content").contains("The target") && linked["tags"] == json!(["sea"]), "{linked}");

    let notes = files_under(&vault);
    assert_eq!([teak("export all.zip").code, teak("export vault --format markdown").code], [1, 1]);
    assert_eq!((fs::read(&archive).unwrap(), files_under(&vault)), (bytes, notes));
}
