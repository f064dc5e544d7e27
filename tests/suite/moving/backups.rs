//! `teak admin backup` and `teak admin restore`.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    thread,
};

use serde_json::json;
use teak_tests::{Ran, Stack, User};

use super::files_under;
use crate::{
    account::{all_cards, picture::Picture, random},
    books::{Book, publish, samples::harbour},
    folders::named,
    oauth::text,
    samples::{RED, png, stored},
};

fn back_up(user: &User, folder: &Path) -> Ran {
    Ran::of(user.command(&["admin", "backup"]).arg(folder))
}

#[track_caller]
fn backup_of(stack: &Stack) -> PathBuf {
    let folder = stack.home().join("backup");
    back_up(&stack.admin(), &folder).ok();
    folder
}

fn on(stack: &Stack, user: &User) -> User {
    stack.with_key(user.key.as_deref().unwrap())
}

/// In a run on PostgreSQL, it goes there from SQLite and then back.
#[test]
fn a_restored_server_is_the_same_on_either_engine() {
    let site = random::site();
    let mut stack = random::server(&site).on_sqlite().start();
    let user = stack.user();
    random::fill(&user, &site, &publish(&stack, &harbour()), 3);
    let revoked = user.post("/v1/keys", json!({})).status(201);
    user.delete(&format!("/v1/keys/{}", text(&revoked, "id"))).status(204);
    // Unlike an import, a restore keeps ids, times and Trash.
    let exactly = |user: &User| json!([all_cards(user), user.list(&[("trashed", "true")])]).to_string();

    for mut next in [random::server(&site).unstarted(), random::server(&site).on_sqlite().unstarted()] {
        let before = on(&stack, &user);
        let (picture, cards) = (Picture::of(&before), exactly(&before));

        next.restore(&backup_of(&stack)).ok();

        next.restart(&[]);
        let after = on(&next, &user);
        after.settle();
        Picture::of(&after).assert_same_as(&picture, "after a restore");
        assert!(exactly(&after) == cards.replace(&stack.rest_url, &next.rest_url), "ids or times have changed");
        next.with_key(text(&revoked, "key")).get("/v1/me").refused(401, "INVALID_API_KEY");

        // New rows must not take the keys of restored ones.
        let newcomer = next.user();
        named(&newcomer, "New");
        Book::harbour(&newcomer);
        let note = after.note("A lantern, lit after the move");
        assert!(after.find("lantern").contains(&note) && newcomer.find("lantern").is_empty());
        after.settle();
        if !next.is_on_postgres() {
            break;
        }
        stack = next;
    }
}

#[test]
fn a_backup_taken_among_writes_holds_one_moment_with_its_files() {
    let stack = Stack::start();
    let user = stack.user();
    let add = |n: usize| user.upload(&format!("{n}.txt"), "text/plain", n.to_string().as_bytes());
    let mut ids = vec![add(0)];

    let backup = thread::scope(|scope| {
        let (admin, folder) = (stack.admin(), stack.home().join("backup"));
        let taking = scope.spawn(move || {
            back_up(&admin, &folder).ok();
            folder
        });
        while !taking.is_finished() {
            ids.push(add(ids.len()));
        }
        taking.join().unwrap()
    });

    let mut restored = Stack::builder().unstarted();
    restored.restore(&backup).ok();
    restored.restart(&[]);
    let user = on(&restored, &user);
    let count = all_cards(&user).len();
    assert_ne!(count, 0);
    for (n, id) in ids[..count].iter().enumerate() {
        assert_eq!(stored(&user.card(id), "fileUrl"), n.to_string().as_bytes());
    }
    for path in files_under(&backup) {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn nothing_is_overwritten_and_a_damaged_backup_is_refused_before_any_of_it_is_loaded() {
    let mut stack = Stack::start();
    let user = stack.user();
    let (picture, elsewhere) = (png(&[RED]), stack.home().join("elsewhere"));
    let image = user.upload("red.png", "image/png", &picture);
    let backup = backup_of(&stack);
    let later = user.note("Saved after the backup");

    assert_ne!(back_up(&user, &elsewhere).code, 0);
    assert!(files_under(&elsewhere).is_empty());
    assert_eq!(back_up(&stack.admin(), &backup).code, 1);
    stack.stop();
    assert_eq!(stack.restore(&backup).code, 1);
    stack.restart(&[]);
    on(&stack, &user).card(&later);

    let mut target = Stack::builder().unstarted();
    let original = files_under(&backup).into_iter().find(|path| fs::read(path).unwrap() == picture).unwrap();
    let others = files_under(&backup).into_iter().filter(|path| *path != original && !path.ends_with("manifest.json"));
    let largest = others.max_by_key(|path| fs::metadata(path).unwrap().len()).unwrap();
    for path in [&original, &largest, &backup.join("manifest.json")] {
        let whole = fs::read(path).unwrap();
        let mut changed = whole.clone();
        changed[whole.len() / 2] ^= 0x80;
        for damaged in [Some(changed.as_slice()), Some(&whole[..whole.len() / 2]), None] {
            damaged.map_or_else(|| fs::remove_file(path), |bytes| fs::write(path, bytes)).unwrap();
            let refused = target.restore(&backup);
            assert!(refused.code == 1 && !refused.stderr.is_empty(), "{path:?}: {refused:?}");
        }
        fs::write(path, whole).unwrap();
    }

    target.restore(&backup).ok();
    target.restart(&[]);
    let user = on(&target, &user);
    assert_eq!(stored(&user.card(&image), "fileUrl"), picture);
    assert_eq!(user.list(&[]), [image]);
}
