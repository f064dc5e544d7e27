//! Mixed calls from many clients, as fast as they are answered.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use fastrand::Rng;
use serde_json::json;
use teak_tests::{Reply, User, query};

use crate::{
    library,
    measure::{empty_home, memory, report, stack_in, timed},
};

const CLIENTS: usize = 64;
const ACCOUNTS: usize = 8;
/// Each client deletes its oldest card beyond these, so that growth in memory is not growth of the library.
const CARDS_EACH: usize = 50;

fn call(user: &User, rng: &mut Rng, cards: &mut Vec<String>) -> Reply {
    let words = |rng: &mut Rng, count| (0..count).map(|_| library::word(rng, 5000.0)).collect::<Vec<_>>().join(" ");
    let card = rng.choice(&*cards).map(|id| format!("/v1/cards/{id}"));
    match (rng.u8(..10), card) {
        _ if cards.len() > CARDS_EACH => {
            let path = format!("/v1/cards/{}", cards.remove(0));
            let trashed = user.delete(&path);
            if trashed.status == 204 { user.delete(&format!("{path}?permanent=true")) } else { trashed }
        }
        (0, Some(card)) => user.patch(&card, json!({ "tags": [words(rng, 1)] })),
        (1, Some(card)) => user.get(&card),
        (2, _) => user.get("/v1/cards"),
        (3 | 4, _) => user.get(&query("/v1/cards", &[("q", &words(rng, 1)), ("mode", "keyword")])),
        (5, _) => user.get(&query("/v1/passages", &[("q", &words(rng, 3))])),
        (6, _) => {
            let params = json!({ "name": "teak_v1_search_cards", "arguments": { "q": words(rng, 2) } });
            let mut reply = user.mcp(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
            // A tool's failure comes as a result.
            if reply.body["result"]["isError"] == true {
                reply.status = 500;
            }
            reply
        }
        (7, _) if rng.u8(..10) == 0 => {
            cards.push(user.upload("list.csv", "text/csv", words(rng, 200).as_bytes()));
            user.get("/v1/status")
        }
        _ => {
            let saved = user.post("/v1/cards", json!({ "content": words(rng, 40) }));
            cards.extend(saved.body["cardId"].as_str().map(Into::into));
            saved
        }
    }
}

pub fn run(minutes: u32) {
    let home = empty_home();
    let stack = stack_in(home.path()).with_model().start();
    stack.wait_for_model();
    let users: Vec<User> = (0..ACCOUNTS).map(|_| stack.user()).collect();
    let (answers, is_over) = (Mutex::new(Vec::new()), AtomicBool::new(false));
    let mut failed = 0;
    thread::scope(|scope| {
        for client in 0..CLIENTS {
            let (user, answers, is_over) = (users[client % ACCOUNTS].elsewhere(), &answers, &is_over);
            scope.spawn(move || {
                let (mut rng, mut cards) = (Rng::with_seed(client as u64), Vec::new());
                while !is_over.load(Ordering::Relaxed) {
                    let answer = timed(|| call(&user, &mut rng, &mut cards).status);
                    answers.lock().expect("no client has failed").push(answer);
                }
            });
        }
        for minute in 1..=minutes {
            thread::sleep(Duration::from_secs(60));
            let (statuses, times): (Vec<u16>, _) = answers.lock().expect("no client has failed").drain(..).unzip();
            let mut counts = BTreeMap::new();
            statuses.iter().for_each(|status| *counts.entry(status).or_insert(0) += 1);
            failed += statuses.iter().filter(|&&status| status >= 400).count();
            report(&format!("minute {minute}, {:.0} MB resident, statuses {counts:?}", memory(&stack, "VmRSS")), times);
        }
        is_over.store(true, Ordering::Relaxed);
    });
    println!("{}", stack.admin().cli(&["admin", "check"]).ok());
    assert_eq!(failed, 0, "some calls failed");
}
