//! The journal: who changed what, and putting it back.

mod cli;
mod conflicts;
mod listing;
mod properties;
mod undoing;
pub mod writes;

use serde_json::{Value, json};
use teak_tests::{Stack, User, strings};

use crate::oauth::{App, CALLBACK, bearer, text};

const UNDO: &str = "/v1/activity/undo";

/// An account, through its own key and through an assistant named Claude.
fn owner_and_assistant(stack: &Stack) -> (User, User) {
    let owner = stack.user();
    let tokens = App::register(stack, "Claude", CALLBACK).connect(&owner);
    (owner, bearer(stack, &tokens))
}

/// The newest hundred.
#[track_caller]
pub fn entries(user: &User) -> Value {
    user.get("/v1/activity?limit=100").ok()["items"].take()
}

#[track_caller]
fn latest(user: &User) -> Value {
    user.get("/v1/activity?limit=1").ok()["items"][0].take()
}

#[track_caller]
fn undo(user: &User, entry: &Value) -> Value {
    user.post(UNDO, json!({ "ids": [entry["id"]] })).ok()
}

/// The ids of the entries that an undo reports conflicts in, sorted and once each. Each must have a reason.
#[track_caller]
fn conflicts(report: &Value) -> Vec<String> {
    assert!(strings(&report["conflicts"], "reason").iter().all(|reason| reason.contains(' ')), "{report}");
    let mut ids = strings(&report["conflicts"], "id");
    ids.sort();
    ids.dedup();
    ids
}

#[track_caller]
fn assert_all_undone(report: &Value, count: usize) {
    assert_eq!((&report["undone"], &report["conflicts"]), (&json!(count), &json!([])), "{report}");
}

/// Undoes an entry, none of which can be put back.
#[track_caller]
fn assert_stays(user: &User, entry: &Value) {
    let report = undo(user, entry);
    assert_eq!((&report["undone"], conflicts(&report)), (&json!(0), vec![text(entry, "id").to_owned()]), "{report}");
}
