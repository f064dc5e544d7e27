//! Signing in as each real client does it. Their addresses are only ever compared, never visited.

use serde_json::{Value, json};
use teak_tests::{Answer, Site, Stack, query};

use crate::oauth::{App, CALLBACK, CHALLENGE, answer, bearer, parameter, register, text, with_app, works};

const METADATA: &str = "/.well-known/oauth-authorization-server";

#[test]
fn each_real_client_registers_and_is_answered_at_each_redirect_that_it_uses() {
    let stack = Stack::start();
    let user = stack.user();
    let claude = [CALLBACK, "https://claude.com/api/mcp/auth_callback"];
    let chatgpt = ["https://chatgpt.com/connector_platform_oauth_redirect", "https://chatgpt.com/connector/oauth/a1"];
    let codex = ["http://127.0.0.1:50123/callback", "http://127.0.0.1:50123/callback/a1"];
    let code = [
        "https://vscode.dev/redirect",
        "https://insiders.vscode.dev/redirect",
        "http://127.0.0.1/",
        "http://127.0.0.1:33418/",
    ];
    let cursor = [
        "cursor://anysphere.cursor-mcp/oauth/callback",
        "https://www.cursor.com/agents/mcp/oauth/callback",
        "http://localhost:8787/callback",
    ];
    // A name, the redirects that it declares, and one more that it uses.
    let clients: [(&str, &[&str], Option<&str>); 7] = [
        ("Claude", &claude, None),
        (
            "Claude Code",
            &["http://localhost/callback", "http://127.0.0.1/callback"],
            Some("http://localhost:50999/callback"),
        ),
        ("ChatGPT", &chatgpt, None),
        ("Codex", &codex, Some("http://127.0.0.1:50124/callback")),
        ("Visual Studio Code", &code, Some("http://127.0.0.1:59656/")),
        ("Cursor", &cursor, None),
        ("IPv6", &["http://[::1]/callback"], Some("http://[::1]:50999/callback")),
    ];

    for (name, declared, other) in clients {
        let description = json!({
            "client_name": name, "redirect_uris": declared, "token_endpoint_auth_method": "client_secret_post",
            "grant_types": ["authorization_code", "refresh_token", crate::devices::GRANT_TYPE],
            "response_types": ["code"], "scope": "claudeai", "application_type": "native", "logo_uri": null,
        });
        let client = register(&stack, description).status(201);
        assert_eq!((&client["redirect_uris"], text(&client, "client_name")), (&json!(declared), name));
        assert!(client["token_endpoint_auth_method"] == "none" && client["client_secret"].is_null(), "{client}");
        for redirect in declared.iter().copied().chain(other) {
            let tokens = App::known_as(&stack, text(&client, "client_id"), redirect).connect(&user);
            assert!(works(&stack, &tokens), "{name} at {redirect}");
        }
    }
}

#[test]
fn a_loopback_redirect_may_change_only_its_port_and_only_before_consent() {
    let stack = Stack::start();
    let declared = "http://127.0.0.1/callback";
    let app = App::known_as(&stack, &App::register(&stack, "Codex", declared).id, "http://127.0.0.1:50123/callback");

    for redirect in
        ["http://127.0.0.1:50123/other", "http://127.0.0.1:50123/callback?more", "http://localhost/callback"]
    {
        app.authorize(&[("redirect_uri", redirect)]).oauth_error(400, "invalid_redirect_uri");
    }
    let code = app.code(&stack.user(), &[]);
    for redirect in [declared, "http://127.0.0.1:50124/callback"] {
        app.redeem(&code, &[("redirect_uri", redirect)]).oauth_error(400, "invalid_grant");
    }
    app.redeem(&code, &[]).ok();
}

#[test]
fn what_clients_leave_out_or_add_is_tolerated() {
    let (stack, user, app) = with_app();
    let [slash, toolsets, api] =
        ["/mcp/", "/mcp?toolsets=cards", "/api"].map(|path| format!("{}{path}", stack.rest_url));

    for change in [
        ("state", ""),
        ("redirect_uri", ""),
        ("scope", "library offline_access"),
        ("scope", "openid profile admin"),
        ("prompt", "consent"),
        ("resource", slash.as_str()),
        ("resource", toolsets.as_str()),
        ("resource", api.as_str()),
    ] {
        let tokens = app.redeem(&app.code(&user, &[change]), &[change]).ok();
        assert_eq!(tokens["scope"], "library", "{change:?}");
        assert!(works(&stack, &app.refresh(&tokens, &[("client_id", "")]).ok()), "{change:?}");
    }

    let nameless = register(&stack, json!({ "redirect_uris": [CALLBACK] })).status(201);
    let app = App::known_as(&stack, text(&nameless, "client_id"), CALLBACK);
    let code = app.code(&user, &[]);
    let as_json: Value = app.redemption(&code).into_iter().collect();
    stack.anonymous().post("/api/oauth/token", as_json).ok();
}

/// Serves a client's metadata document, with the fault that the path names.
fn publisher() -> Site {
    Site::serve(|visit| {
        let url = |path: &str| format!("http://{}{path}", visit.header("host"));
        let mut document = json!({
            "client_id": url(&visit.path), "client_name": "Published", "redirect_uris": [CALLBACK],
            "token_endpoint_auth_method": "private_key_jwt",
            "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
        });
        match visit.path.as_str() {
            "/missing" => return Answer::status(404),
            "/moved" => return Answer::status(302).header("location", "/client.json"),
            "/page" => return Answer::html("<p>Not JSON</p>"),
            "/borrowed" => document["client_id"] = url("/client.json").into(),
            "/huge" => document["description"] = "x".repeat(2 << 20).into(),
            "/foreign" => document["redirect_uris"] = json!(["https://example.com/back"]),
            _ => {}
        }
        Answer::new(200, "application/json", document.to_string())
    })
}

#[test]
fn a_client_may_name_itself_by_a_document_which_is_fetched_once() {
    let site = publisher();
    let stack = Stack::builder().fetching(&site).start();
    let (user, app) = (stack.user(), App::known_as(&stack, &site.url("/client.json"), CALLBACK));
    assert_eq!(user.get(METADATA).ok()["client_id_metadata_document_supported"], true);

    let tokens = app.connect(&user);

    assert!(works(&stack, &app.refresh(&tokens, &[]).ok()));
    assert_eq!(user.get(&format!("/oauth/requests/{}", app.request(&[]))).ok()["clientName"], "Published");
    app.authorize(&[("redirect_uri", "https://claude.ai/other")]).oauth_error(400, "invalid_redirect_uri");
    assert_eq!(site.history().len(), 1);
}

#[test]
fn a_document_that_is_unsound_or_may_not_be_fetched_is_refused() {
    let (site, unlisted) = (publisher(), publisher());
    let mut stack = Stack::builder().fetching(&site).start();
    let refused = |stack: &Stack, id: String, redirect: &str| {
        let reply = App::known_as(stack, &id, redirect).authorize(&[]);
        assert!(reply.status == 400 && text(&reply.body, "error").starts_with("invalid_"), "{id}: {reply:?}");
    };

    for path in ["/missing", "/moved", "/page", "/borrowed", "/huge"] {
        refused(&stack, site.url(path), CALLBACK);
    }
    refused(&stack, site.url("/foreign"), "https://example.com/back");
    refused(&stack, unlisted.url("/client.json"), CALLBACK);
    stack.restart(&[("TEAK_FETCH", "off")]);
    refused(&stack, site.url("/client.json"), CALLBACK);

    assert_ne!(stack.anonymous().get(METADATA).ok()["client_id_metadata_document_supported"], true);
    assert_eq!((site.visits("/client.json"), unlisted.history().len()), (0, 0));
}

#[test]
fn the_built_in_clients_have_their_own_exact_redirects_and_may_delete_for_good() {
    let stack = Stack::start();
    let user = stack.user();
    let published = stack.anonymous().get("/.well-known/teak-oauth-clients.json").ok();
    assert_eq!([text(&published, "primary"), text(&published, "issuer")], ["workos", stack.rest_url.as_str()]);
    let [cli, raycast, extensions @ ..] =
        ["cli", "raycast", "chrome", "firefox", "safari"].map(|name| text(&published["clients"], name));
    assert_eq!([cli, raycast], ["client_teak_cli", "client_teak_raycast"]);

    for (id, redirect) in [
        (cli, "http://127.0.0.1:14210/oauth/callback"),
        ("teak-cli", "http://127.0.0.1:24210/oauth/callback"),
        (raycast, "https://raycast.com/redirect?packageName=Extension"),
        (raycast, "https://raycast.com/redirect/extension"),
        ("teak-raycast", "https://raycast.com/redirect"),
        ("teak-raycast", "raycast://oauth?package_name=teak"),
    ] {
        let client = bearer(&stack, &App::known_as(&stack, id, redirect).connect(&user));
        let card = format!("/v1/cards/{}", client.note("Mend the net"));
        client.delete(&card).status(204);
        client.delete(&format!("{card}?permanent=true")).status(204);
        client.get("/v1/keys").refused(403, "FORBIDDEN");
    }

    let foreign = [(cli, "http://127.0.0.1:14211/oauth/callback"), (cli, CALLBACK), (raycast, "raycast://oauth")];
    for (id, redirect) in foreign.into_iter().chain(extensions.map(|id| (id, CALLBACK))) {
        App::known_as(&stack, id, redirect).authorize(&[]).oauth_error(400, "invalid_redirect_uri");
    }
    let borrowing = json!({ "redirect_uris": ["https://raycast.com/redirect"] });
    register(&stack, borrowing).oauth_error(400, "invalid_redirect_uri");
}

#[test]
fn the_older_paths_sign_in_too() {
    let stack = Stack::start();
    let (anonymous, redirect) = (stack.anonymous(), "http://127.0.0.1:14210/oauth/callback");
    let parameters = [
        ("response_type", "code"),
        ("client_id", "teak-cli"),
        ("redirect_uri", redirect),
        ("code_challenge", CHALLENGE),
        ("code_challenge_method", "S256"),
        ("scope", "profile email offline_access"),
    ];

    let consent = anonymous.get(&query("/api/auth/mcp/authorize", &parameters)).redirect();
    let approved = answer(&stack.user(), "approve", &parameter(&consent, "req")).ok();
    let (app, code) = (App::known_as(&stack, "teak-cli", redirect), parameter(text(&approved, "redirect"), "code"));
    let tokens = anonymous.form("/api/auth/mcp/token", &app.redemption(&code)).ok();

    let refresh = [("grant_type", "refresh_token"), ("refresh_token", text(&tokens, "refresh_token"))];
    let renewed = anonymous.form("/api/auth/mcp/token", &refresh).ok();
    assert!(renewed["expires_in"].is_u64() && renewed["refresh_token"].is_string() && works(&stack, &renewed));
    anonymous.form("/api/auth/mcp/token", &refresh).oauth_error(400, "invalid_grant");
    assert!(
        anonymous.post("/api/auth/mcp/register", json!({ "redirect_uris": [CALLBACK] })).status(201)["client_id"]
            .is_string()
    );
}
