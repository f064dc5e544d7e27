//! Nothing is lost to a full disk or a crash, and `teak admin check` can tell.

mod crashes;

use std::{fs, io::ErrorKind, path::PathBuf, process::Command};

use serde_json::json;
use teak_tests::{Backing, Process, Ran, Reply, Stack, download, eventually, free_address, http, skip};

#[test]
fn the_check_finds_each_kind_of_damage_and_a_reindex_mends_the_indexes() {
    let mut stack = Stack::start();
    let admin = stack.admin();
    admin.save(json!({ "content": "Plums keep for a week", "tags": ["fruit"] }));
    admin.note("Pears ripen indoors");
    admin.note("Quinces need cooking");
    admin.upload("list.csv", "text/csv", b"figs");
    let sound = admin.cli(&["admin", "check", "--json"]).json();
    assert_eq!(sound, json!({ "cards": 4, "files": 1, "problemCount": 0, "problems": [] }));

    let key = |text| format!("(SELECT card FROM card_bodies WHERE content LIKE '{text}%')");
    let entry = if stack.is_on_postgres() { "document" } else { "rowid >> 8" };
    stack.tamper(&format!(
        "DELETE FROM card_facets WHERE facet = 'tag'; DELETE FROM card_words WHERE {entry} = {};
         DELETE FROM cards WHERE key = {}; DELETE FROM card_bodies WHERE content LIKE 'Quinces%'",
        key("Pears"),
        key("Quinces"),
    ));
    let damaged = admin.cli(&["admin", "check"]);
    assert_eq!(damaged.code, 1);
    for problem in ["its tags, folders or links", "lacks some of its words", "for what is gone: 1", "count of cards"] {
        assert!(damaged.stdout.contains(problem), "{problem}: {damaged:?}");
    }
    admin.cli(&["admin", "reindex"]).ok();
    admin.settle();
    admin.cli(&["admin", "check"]).ok();

    for (damage, problem) in [
        ("UPDATE files SET size = 5", "it has 4 bytes instead of 5"),
        ("UPDATE files SET key = key || '0'", "it is missing"),
        ("SELECT 1", "nothing in the database names it"),
        ("SELECT 1", "it names a file that is not stored"),
        ("UPDATE card_bodies SET details = '{'", "is damaged"),
    ] {
        stack.tamper(damage);
        let damaged = admin.cli(&["admin", "check"]);
        assert!(damaged.code == 1 && damaged.stdout.contains(problem), "{problem}: {damaged:?}");
    }
}

#[test]
fn the_check_sees_no_damage_in_an_index_that_has_merged_since_the_last_search() {
    let stack = Stack::start();
    let admin = stack.admin();
    for round in 0..3 {
        admin.note("Plums keep for a week");
        // Each of the server's connections remembers the index as it last saw it.
        (0..8).for_each(|_| drop(admin.find("plums")));
        (0..70).for_each(|number| drop(admin.note(&format!("Pear {round} {number}"))));
        admin.cli(&["admin", "check"]).ok();
    }
}

#[test]
fn a_database_from_a_newer_release_is_refused_and_left_as_it_is() {
    let mut stack = Stack::start();
    let id = stack.admin().note("From the future");
    stack.stop();
    stack.change_database("INSERT INTO formats (version) VALUES (1000)");
    let refused = Ran::of(stack.command().args(["up", "--listen", &free_address()]));
    assert!(refused.code == 1 && refused.stderr.contains("a newer Teak wrote it"), "{refused:?}");

    stack.tamper("DELETE FROM formats WHERE version = 1000");
    assert_eq!(stack.admin().find("future"), [id]);
}

#[test]
fn a_full_disk_refuses_writes_clearly_keeps_reads_and_recovers() {
    let private_mounts = ["--user", "--map-root-user", "--mount"];
    if !Command::new("unshare").args(private_mounts).arg("true").output().is_ok_and(|ran| ran.status.success()) {
        return skip("Linux user namespaces");
    }
    let stack = Stack::builder().on(Backing::default()).with_reading().unstarted();
    let (teak, data, address) = (stack.command(), stack.home().join("data"), &stack.rest_url["http://".len()..]);
    fs::create_dir(&data).unwrap();
    let mut on_small_disk = Command::new("unshare");
    on_small_disk.args(private_mounts).args(["sh", "-c", r#"mount -t tmpfs -o size=16m tmpfs "$0" && exec "$@""#]);
    on_small_disk.arg(&data).arg(teak.get_program()).args(["up", "--listen", address]);
    for (name, value) in teak.get_envs() {
        match value {
            Some(value) => on_small_disk.env(name, value),
            None => on_small_disk.env_remove(name),
        };
    }
    let mut server = Process::spawn(&mut on_small_disk, &stack.home().join("server"));
    server.wait_until_listening(address);
    let (user, idle) = (stack.admin(), stack.admin().with_scope("read"));
    let (note, file) = (user.note("Plums keep for a week"), user.upload("list.csv", "text/csv", b"figs"));
    let place =
        user.post("/v1/uploads", json!({ "fileName": "a.csv", "mimeType": "text/csv", "fileSize": 99_999 })).ok();
    user.settle();

    let filler = PathBuf::from(format!("/proc/{}/root{}/filler", server.id(), data.display()));
    assert_eq!(fs::write(&filler, vec![0; 17 << 20]).unwrap_err().kind(), ErrorKind::StorageFull);
    let put = || {
        Reply::to(
            http()
                .put(place["uploadUrl"].as_str().unwrap())
                .header("content-type", "text/csv")
                .body(vec![b'x'; 99_999]),
        )
    };
    assert!(put().refused(503, "SERVICE_UNAVAILABLE").contains("disk is full"));
    // SQLite may have room left inside its own files, and finds more after each checkpoint.
    let saves = (0..100).map(|_| user.post("/v1/cards", json!({ "content": "Filling ".repeat(5000) })));
    let (fitted, refused) = saves.enumerate().find(|(_, reply)| reply.status != 200).expect("the room ends");
    assert!(refused.refused(503, "SERVICE_UNAVAILABLE").contains("disk is full"));
    // The first use of a key is recorded, which must not be needed for a read.
    for reader in [&user, &idle] {
        assert_eq!((reader.find("plums"), reader.find("filling").len()), (vec![note.clone()], fitted));
        assert_eq!(download(reader.card(&file)["fileUrl"].as_str().unwrap()), b"figs");
    }

    fs::remove_file(filler).unwrap();
    let pears = user.note("Room for pears");
    eventually("the upload to be taken", || (put().status == 200).then_some(()));
    user.settle();
    assert_eq!(user.find("pears"), [pears]);
    user.cli(&["admin", "check"]).ok();
}
