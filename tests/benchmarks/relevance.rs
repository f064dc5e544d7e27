//! How well and how fast search does on a judged collection, such as SciFact.

use std::{collections::HashMap, fs, path::Path};

use serde_json::{Value, json};
use teak_tests::{User, strings};

use crate::calls::{bulk, wait_for_jobs};
use crate::measure::{copy_of, kept_folder, memory, name_of, report, stack_in, timed};

struct Query {
    text: String,
    /// Grades by document.
    relevant: HashMap<String, f64>,
}

fn lines_of(file: &Path) -> Vec<Value> {
    let text = fs::read_to_string(file).unwrap_or_else(|fault| panic!("cannot read {}: {fault}", file.display()));
    text.lines().map(|line| serde_json::from_str(line).expect("each line is JSON")).collect()
}

fn field(record: &Value, name: &str) -> String {
    record[name].as_str().unwrap_or_default().into()
}

fn queries(collection: &Path) -> Vec<Query> {
    let judgements = fs::read_to_string(collection.join("qrels.tsv")).expect("the collection has qrels.tsv");
    let mut grades: HashMap<&str, HashMap<String, f64>> = HashMap::new();
    for line in judgements.lines() {
        let [query, document, grade] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad judgement: {line}")
        };
        grades.entry(query).or_default().insert(document.into(), grade.parse().expect("a grade is a number"));
    }
    let judged =
        |query: &Value| Some(Query { text: field(query, "text"), relevant: grades.remove(&*field(query, "id"))? });
    lines_of(&collection.join("queries.jsonl")).iter().filter_map(judged).collect()
}

fn as_note(document: &Value) -> Value {
    json!({ "cardType": "text", "content": format!("{}\n\n{}", field(document, "title"), field(document, "text")) })
}

/// Saves each document as a note, unless an earlier run has, and gives the documents' ids by card.
fn load(home: &Path, documents: &[Value]) -> HashMap<String, String> {
    let ids_file = home.join("documents.json");
    let kept = fs::read(&ids_file).ok().map(|bytes| serde_json::from_slice(&bytes).expect("the kept ids are JSON"));
    if kept.is_none() {
        let _ = fs::remove_dir_all(home.join("data"));
    }
    let mut stack = stack_in(home).with_model().start();
    let user = stack.admin();
    let ids = kept.unwrap_or_else(|| {
        let mut ids = HashMap::new();
        for batch in documents.chunks(100) {
            let items: Vec<_> = batch.iter().map(as_note).collect();
            ids.extend(bulk(&user, "create", &items).into_iter().zip(batch.iter().map(|one| field(one, "id"))));
        }
        fs::write(&ids_file, json!(ids).to_string()).expect("the cache is writable");
        ids
    });
    stack.wait_for_model();
    wait_for_jobs(&user);
    stack.stop();
    ids
}

fn ndcg_at_10(found: &[&String], relevant: &HashMap<String, f64>) -> f64 {
    let discounted =
        |grades: Vec<f64>| (2..12).zip(grades).map(|(rank, grade)| grade / f64::from(rank).log2()).sum::<f64>();
    let mut ideal: Vec<f64> = relevant.values().copied().collect();
    ideal.sort_by(|a, b| b.total_cmp(a));
    discounted(found.iter().map(|&id| relevant.get(id).copied().unwrap_or(0.0)).collect()) / discounted(ideal)
}

fn search(user: &User, q: &str, mode: &str) -> (Vec<String>, f64) {
    let (page, took) = timed(|| user.call("teak_v1_search_cards", json!({ "q": q, "mode": mode, "limit": 10 })).ok());
    assert_eq!(page["searchMode"], mode);
    (strings(&page["items"], "id"), took)
}

pub fn run(collection: &Path) {
    let (documents, queries) = (lines_of(&collection.join("corpus.jsonl")), queries(collection));
    let home = kept_folder(&name_of(collection));
    let ids = load(&home, &documents);
    println!("{} documents, {} queries", documents.len(), queries.len());

    let copy = copy_of(&home);
    let (stack, serving) = timed(|| stack_in(copy.path()).with_model().start());
    let ((), loading) = timed(|| stack.wait_for_model());
    println!("start: serving after {serving:.0} ms, with the model after {:.0} ms", serving + loading);

    let user = stack.admin();
    for mode in ["keyword", "semantic", "hybrid"] {
        let (mut total, mut times) = (0.0, Vec::new());
        for query in &queries {
            let (cards, took) = search(&user, &query.text, mode);
            total += ndcg_at_10(&cards.iter().map(|card| &ids[card]).collect::<Vec<_>>(), &query.relevant);
            times.push(took);
        }
        println!("{mode}: nDCG@10 {:.4}", total / queries.len() as f64);
        report(&format!("{mode} search"), times);
    }
    // Few cards hold every word of a whole query, so that search has little to rank or send.
    let one_word = queries.iter().filter_map(|query| query.text.split(' ').max_by_key(|word| word.len()));
    report(
        "keyword search for each query's longest word",
        one_word.map(|word| search(&user, word, "keyword").1).collect(),
    );

    let save = |document| timed(|| user.call("teak_v1_create_card", as_note(document)).ok()).1;
    report("save", documents.iter().take(300).map(save).collect());
    wait_for_jobs(&user);
    println!("resident: {:.0} MB now, {:.0} MB at most", memory(&stack, "VmRSS"), memory(&stack, "VmHWM"));
}
