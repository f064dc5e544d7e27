//! Chromium on Teak's pages, with a real OpenID provider.

use std::{env, path::Path};

use serde_json::json;
use teak_tests::{Ran, Stack, free_address, remember_secret};

use super::{installed, node, remember_secrets, text};

#[test]
fn a_person_signs_in_three_ways_and_approves_an_app_and_a_device() {
    let Some(chromium) = installed("TEAK_TEST_CHROMIUM") else { return };
    let Some(mut node) = node() else { return };
    // Under another name the provider is another site, as a real one is, so the browser's cookie rules apply.
    let issuer = format!("http://{}", free_address().replace("127.0.0.1", "localhost"));
    let (client_secret, email, password) = ("the-providers-word-for-teak", "invited@example.com", "linseed and wax");
    remember_secret(client_secret);
    remember_secret(password);
    let stack = Stack::builder()
        .env("TEAK_OIDC_ISSUER", &issuer)
        .env("TEAK_OIDC_CLIENT_ID", "teak")
        .env("TEAK_OIDC_CLIENT_SECRET", client_secret)
        .env("TEAK_SIGNUP", "open")
        .start();
    let invited = stack.admin().cli(&["admin", "users", "create", email, "--json"]).json();
    let body = json!({ "newPassword": password });
    stack.with_key(text(&invited["key"])).send(reqwest::Method::PUT, "/me/password", body).status(204);
    let link = stack.admin().cli(&["admin", "users", "link", email, "--json"]).json();
    let root = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let settings = json!({
        "chromium": chromium.to_str(),
        "screenshots": env::var_os("TEAK_TEST_SCREENSHOTS").map(|folder| root.join(folder)),
        "teak": stack.rest_url,
        "issuer": issuer,
        "clientSecret": client_secret,
        "invited": { "email": email, "password": password, "link": link["url"] },
    });

    node.arg("-").arg(settings.to_string());
    remember_secrets(&Ran::with_input(&mut node, include_bytes!("../../clients/browser.mjs")).json());
}
