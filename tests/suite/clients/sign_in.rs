//! The official MCP clients sign themselves in: by OAuth over HTTP, and by the device flow over stdio.

use std::{collections::BTreeMap, env, fs, process::Command};

use serde_json::{Value, json};
use teak_tests::{Ran, Stack, remember_secret};

use super::{CONTENT, installed, node, proxy::behind_nginx, remember_secrets, text};

fn signs_in_refreshes_and_is_cut_off(interpreter: &mut Command, program: &str, variant: &str) {
    // A client insists that the URL it was given is the advertised one, so separate edges need a proxy in front.
    let (stack, proxy) = if env::var_os("TEAK_TEST_SPLIT").is_some() {
        let Some((stack, proxy)) = behind_nginx() else { return };
        proxy.be_trusted_by(interpreter);
        (stack, Some(proxy))
    } else {
        (Stack::start(), None)
    };
    let url = format!("{}/mcp", proxy.as_ref().map_or(&stack.rest_url, |proxy| &proxy.origin));
    let user = stack.user();

    interpreter.args(["-", variant, url.as_str(), user.key.as_deref().expect("the user has a key"), CONTENT]);
    let report = Ran::with_input(interpreter, program.as_bytes()).json();

    remember_secrets(&report);
    assert_eq!(user.list(&[]), [text(&report["cardId"])], "the save after the revocation must not happen");
    assert_eq!(user.get("/me/oauth/grants").ok()["items"], json!([]));
    if let Some(proxy) = proxy {
        proxy.stop_and_check_logs();
    }
}

fn typescript(variant: &str) {
    let Some(mut node) = node() else { return };
    signs_in_refreshes_and_is_cut_off(&mut node, include_str!("../../clients/typescript_oauth.mjs"), variant);
}

fn python(variant: &str) {
    let Some(python) = installed("TEAK_TEST_PYTHON") else { return };
    let program = include_str!("../../clients/python_oauth.py");
    signs_in_refreshes_and_is_cut_off(Command::new(python).arg("-I"), program, variant);
}

#[test]
fn typescript_v1_signs_in_refreshes_and_is_cut_off() {
    typescript("v1");
}

#[test]
fn typescript_v2_signs_in_refreshes_and_is_cut_off() {
    typescript("v2");
}

#[test]
fn typescript_v2_signs_in_on_the_modern_revision() {
    typescript("v2-auto");
}

#[test]
fn python_signs_in_refreshes_and_is_cut_off() {
    python("default");
}

#[test]
fn python_in_legacy_mode_signs_in_refreshes_and_is_cut_off() {
    python("legacy");
}

fn saves_a_card_over_stdio(variant: &str) {
    let Some(mut node) = node() else { return };
    let stack = Stack::start();
    let user = stack.user();
    let cache = stack.home().join("tokens.json");
    let mut teak = stack.anonymous().command(&["mcp"]);
    teak.env("TEAK_TOKEN_CACHE", &cache);
    let settings: BTreeMap<_, _> =
        teak.get_envs().filter_map(|(name, value)| Some((name.to_str()?, value?.to_str()?))).collect();
    let server = json!({ "command": teak.get_program().to_str(), "args": ["mcp"], "env": settings }).to_string();

    node.args(["-", variant, server.as_str(), user.key.as_deref().expect("the user has a key"), CONTENT]);
    let report = Ran::with_input(&mut node, include_bytes!("../../clients/typescript_stdio.mjs")).json();

    let tokens: Value = serde_json::from_slice(&fs::read(cache).unwrap()).unwrap();
    remember_secret(text(&tokens["accessToken"]));
    remember_secret(text(&tokens["refreshToken"]));
    assert_eq!(user.list(&[]), [text(&report["cardId"])]);
    assert_eq!(user.card(text(&report["cardId"]))["content"], CONTENT);
}

#[test]
fn typescript_v1_runs_teak_mcp_from_no_token_to_a_saved_card() {
    saves_a_card_over_stdio("v1");
}

#[test]
fn typescript_v2_runs_teak_mcp_on_the_modern_revision() {
    saves_a_card_over_stdio("v2-auto");
}
