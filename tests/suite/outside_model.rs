//! Summaries and tags from an OpenAI-compatible endpoint, which here is a site of our own.

use std::sync::Mutex;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use teak_tests::{Answer, Signal, Site, Stack, User, eventually};

use crate::{
    fetching::busy,
    pins::{assert_holds, edit},
    samples::{RED, assert_completed, is_near, png, read},
};

const KEY: &str = "test-key-of-the-outside-model";
const BREAD: &str = "Feed the sourdough starter every morning. A lively starter makes lighter sourdough.";
const SUMMARY: &str = "Advice on fermentation.";

fn says(content: &str) -> Answer {
    let completion = json!({ "choices": [{ "message": { "role": "assistant", "content": content } }] });
    Answer::new(200, "application/json", completion.to_string())
}

fn verdict(tags: &[&str]) -> String {
    json!({ "summary": SUMMARY, "tags": tags }).to_string()
}

/// Gives these answers in turn.
fn scripted(answers: Vec<Answer>) -> Site {
    let answers = Mutex::new(answers.into_iter());
    Site::serve(move |_| answers.lock().unwrap().next().unwrap_or_else(|| Answer::status(410)))
}

/// `TEAK_FETCH` stays off, since it does not govern the model.
fn advised_by(model: &Site) -> (Stack, User) {
    let builder = Stack::builder().with_reading().env("TEAK_LLM_URL", &model.url("/v1"));
    let stack = builder.env("TEAK_LLM_MODEL", "small-one").env("TEAK_LLM_KEY", KEY).start();
    let user = stack.user();
    (stack, user)
}

/// Saves a note, and gives its id once it has been read.
#[track_caller]
fn noted(user: &User, text: &str, tags: &[&str]) -> String {
    let id = user.save(json!({ "content": text, "cardType": "text", "tags": tags }));
    user.settle();
    id
}

/// The content of the user message in the latest request.
#[track_caller]
fn last_question(model: &Site) -> Value {
    let body: Value = serde_json::from_slice(&model.history().pop().unwrap().body).unwrap();
    assert_eq!(body["model"], "small-one");
    body["messages"].as_array().unwrap().iter().find(|message| message["role"] == "user").unwrap()["content"].clone()
}

#[test]
fn the_built_in_summary_stands_until_the_model_gives_a_better_one() {
    let release = Signal::default();
    let released = release.clone();
    let model = Site::serve(move |_| {
        released.wait();
        says(&verdict(&["baking"]))
    });
    let (_stack, user) = advised_by(&model);

    let id = user.note(BREAD);
    let visit = eventually("the request", || model.history().pop());
    assert_eq!(user.card(&id)["aiSummary"], BREAD);
    release.give();
    user.settle();

    assert_eq!((visit.method.as_str(), visit.path.as_str()), ("POST", "/v1/chat/completions"));
    assert_eq!(visit.header("authorization"), format!("Bearer {KEY}"));
    assert!(last_question(&model).to_string().contains(BREAD));
    assert_holds(&user.card(&id), json!({ "aiSummary": SUMMARY, "aiTags": ["baking"], "content": BREAD }));
    assert_eq!(user.find("fermentation"), [id]);
}

#[test]
fn tags_from_the_model_follow_the_same_rules_as_our_own() {
    let offered = ["secret", "HIDDEN", "mine", "baking", "Wild Yeast", "crust", "flour", "oven", "rye"];
    let model = Site::serve(move |_| says(&verdict(&offered)));
    let (_stack, user) = advised_by(&model);
    noted(&user, "Things to do", &["Baking"]);

    let id = noted(&user, BREAD, &["Mine"]);
    assert!(last_question(&model).to_string().to_lowercase().contains("baking"));
    assert_eq!(user.card(&id)["aiTags"], json!(["Baking", "wild yeast", "crust", "flour", "oven"]));

    edit(&user, &id, json!({ "removeAiTags": ["crust"] }));
    edit(&user, &id, json!({ "content": format!("{BREAD} It keeps well.") }));
    user.settle();
    assert_eq!(user.card(&id)["aiTags"], json!(["Baking", "wild yeast", "flour", "oven", "rye"]));
}

#[test]
fn a_busy_model_is_asked_again_and_a_wordy_answer_is_understood() {
    let good = verdict(&["baking"]);
    let model = scripted(vec![
        busy(429, "0"),
        busy(500, "0"),
        busy(503, "0"),
        says(&good),
        says(&format!("```json\n{good}\n```")),
        says(&format!("Here you are: {good} Anything else?")),
    ]);
    let (_stack, user) = advised_by(&model);

    for requests in [4, 5, 6] {
        let card = user.card(&noted(&user, BREAD, &[]));
        assert_eq!((&card["aiSummary"], model.history().len()), (&json!(SUMMARY), requests));
        assert_completed(&card, &["metadata"]);
        assert!(card["processingStatus"]["metadata"]["error"].is_null(), "{card}");
    }
}

#[test]
fn when_the_model_fails_the_built_in_result_stays_and_the_key_is_not_shown() {
    let echo = |status| Answer::new(status, "application/json", json!({ "error": { "message": KEY } }).to_string());
    let rows = [
        Vec::from([429; 4].map(|status| busy(status, "0"))),
        Vec::from([500; 4].map(|status| echo(status).header("retry-after", "0"))),
        vec![echo(401)],
        vec![echo(200)],
        vec![Answer::html("<p>Not JSON</p>")],
        vec![Answer::new(200, "application/json", r#"{ "choices": [] }"#)],
        vec![says("I would rather not.")],
        vec![says(&json!({ "summary": 7, "tags": KEY }).to_string())],
    ];
    let tries = rows.each_ref().map(Vec::len);
    let model = scripted(rows.into_iter().flatten().collect());
    let (stack, user) = advised_by(&model);

    for (row, tries) in tries.into_iter().enumerate() {
        let before = model.history().len();
        let card = user.card(&noted(&user, BREAD, &[]));

        assert_eq!(model.history().len() - before, tries, "row {row}");
        assert_completed(&card, &["metadata"]);
        assert!(card["processingStatus"]["metadata"]["error"].is_string(), "row {row}: {card}");
        assert!(card["aiSummary"] == BREAD && card["aiTags"] != json!([]), "row {row}: {card}");
        assert!(!card.to_string().contains(KEY), "row {row}: {card}");
    }
    assert!(!stack.log().contains(KEY));
}

#[test]
fn neither_a_hidden_card_nor_its_tags_are_sent() {
    let model = Site::serve(|_| says(&verdict(&[])));
    let (_stack, user) = advised_by(&model);
    let plan = "The walrus buys the aquarium in June. Nobody at the aquarium knows.";

    for tag in ["secret", "Hidden"] {
        assert_eq!(user.card(&noted(&user, plan, &[tag, "takeover"]))["aiSummary"], plan);
    }
    assert!(model.history().is_empty());

    noted(&user, BREAD, &[]);
    let sent = String::from_utf8(model.history().pop().unwrap().body).unwrap();
    assert!(!["walrus", "aquarium", "takeover"].iter().any(|word| sent.contains(word)), "{sent}");
}

#[test]
fn an_image_is_shown_to_the_model_and_found_by_its_description() {
    let model = Site::serve(|_| says(&verdict(&[])));
    let (_stack, user) = advised_by(&model);

    let id = read(&user, "photo.png", &png(&[RED]));

    let question = last_question(&model);
    let part = question.as_array().unwrap().iter().find(|part| part["type"] == "image_url").unwrap();
    let (kind, data) = part["image_url"]["url"].as_str().unwrap().split_once(";base64,").unwrap();
    let shown = image::load_from_memory(&STANDARD.decode(data).unwrap()).unwrap().to_rgb8();
    assert!(kind.starts_with("data:image/") && is_near(shown.get_pixel(4, 4), RED), "{kind}");
    assert_eq!(user.find("fermentation"), [id]);
}
