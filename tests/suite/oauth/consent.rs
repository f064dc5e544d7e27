//! Discovery, registration, and the request that a person answers.

use reqwest::Method;
use serde_json::json;
use teak_tests::{Reply, Stack};

use super::{App, CALLBACK, GRANTS, STATE, answer, bearer, parameter, register, text, with_app};

#[test]
fn the_metadata_names_every_endpoint_at_the_public_address_for_any_origin() {
    let public = "https://teak.example.com";
    let stack = Stack::builder().env("TEAK_PUBLIC_URL", public).start();
    let anonymous = stack.anonymous();
    let from_a_page = |method, path: &str| anonymous.request(method, path).header("origin", "https://app.example.com");

    let reply = Reply::to(from_a_page(Method::GET, "/.well-known/oauth-authorization-server"));

    assert_eq!(reply.header("access-control-allow-origin"), "*");
    let expected = json!({
        "issuer": public,
        "authorization_endpoint": format!("{public}/oauth/authorize"),
        "token_endpoint": format!("{public}/oauth/token"),
        "registration_endpoint": format!("{public}/oauth/register"),
        "revocation_endpoint": format!("{public}/oauth/revoke"),
        "response_types_supported": ["code"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": true,
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&reply.body[name], value, "{name}");
    }
    let grant_types = reply.body["grant_types_supported"].as_array().unwrap();
    assert!(grant_types.contains(&json!("authorization_code")) && grant_types.contains(&json!("refresh_token")));
    for suffix in ["", "/mcp"] {
        let resource = anonymous.get(&format!("/.well-known/oauth-protected-resource{suffix}")).ok();
        assert_eq!(resource["resource"], format!("{public}/mcp"));
        assert_eq!(resource["authorization_servers"], json!([public]));
    }
    for path in ["/oauth/register", "/oauth/token", "/oauth/revoke"] {
        let preflight = Reply::to(from_a_page(Method::OPTIONS, path).header("access-control-request-method", "POST"));
        assert!(preflight.status < 300, "{path}");
        for reply in [preflight, Reply::to(from_a_page(Method::POST, path))] {
            assert_eq!(reply.header("access-control-allow-origin"), "*", "{path}");
        }
    }
}

#[test]
fn an_approved_app_gets_tokens_for_the_library_of_whoever_approved() {
    let (stack, user, app) = with_app();
    let (base, anonymous) = (&stack.rest_url, stack.anonymous());

    let asked = app.authorize(&[("resource", &format!("{base}/mcp"))]);
    let request = parameter(asked.header("location"), "req");
    assert_eq!((asked.status, asked.redirect()), (302, format!("{base}/en/oauth/consent?req={request}")));
    let shown = || anonymous.get(&format!("/oauth/requests/{request}")).ok();
    let waiting = shown();
    let facts = ["clientName", "redirectHost", "scope", "status"].map(|field| text(&waiting, field));
    assert_eq!(facts, ["Claude", "claude.ai", "library", "pending"]);
    assert!(!text(&waiting, "scopeDescription").is_empty());
    answer(&anonymous, "approve", &request).status(401);

    let approved = answer(&user, "approve", &request).ok();
    let redirect = text(&approved, "redirect");
    assert!(redirect.starts_with(&format!("{CALLBACK}?")), "{redirect}");
    assert_eq!([parameter(redirect, "state"), parameter(redirect, "iss")], [STATE, base.as_str()]);
    assert_eq!(shown()["status"], "approved");
    answer(&stack.user(), "approve", &request).status(409);

    let reply = app.redeem(&parameter(redirect, "code"), &[]);
    assert_eq!(reply.header("cache-control"), "no-store");
    let tokens = reply.ok();
    assert_eq!(
        json!([tokens["token_type"], tokens["expires_in"], tokens["scope"]]),
        json!(["Bearer", 3600, "library"])
    );
    assert!(text(&tokens, "access_token").starts_with("tso_") && text(&tokens, "refresh_token").starts_with("tsr_"));
    bearer(&stack, &tokens).call("teak_v1_create_card", json!({ "content": "Saved by the app" })).ok();
    assert_eq!(user.find("app").len(), 1);
    stack.with_key(text(&tokens, "refresh_token")).get("/v1/me").status(401);
}

#[test]
fn a_denial_goes_back_to_the_app_and_is_final() {
    let (stack, user, app) = with_app();
    let request = app.request(&[]);

    let denied = answer(&user, "deny", &request).ok();

    let sent = ["error", "state", "iss", "code"].map(|name| parameter(text(&denied, "redirect"), name));
    assert_eq!(sent, ["access_denied", STATE, stack.rest_url.as_str(), ""]);
    assert_eq!(user.get(&format!("/oauth/requests/{request}")).ok()["status"], "denied");
    answer(&user, "approve", &request).status(409);
    answer(&user, "approve", "unknown").status(404);
    assert_eq!(user.get(GRANTS).ok()["items"], json!([]));
}

#[test]
fn a_foreign_or_look_alike_redirect_is_never_registered_or_followed() {
    let (stack, _, app) = with_app();
    for redirect in [
        "https://example.com/claude.ai",
        "https://claude.ai.example.com/api/mcp/auth_callback",
        "https://claude.ai@example.com/api/mcp/auth_callback",
        "https://example.com#@claude.ai/",
        "https://example.claude.ai/api/mcp/auth_callback",
        "http://claude.ai/api/mcp/auth_callback",
        "https://claude.ai/api/mcp/auth_callback#fragment",
        "http://localhost.example.com/callback",
        "http://127.0.0.1:80@example.com/callback",
        "https://vscode.dev/redirect/more",
        "cursor://example.other/oauth/callback",
        "javascript://localhost/%0Avoid(0)",
        "/callback",
    ] {
        register(&stack, json!({ "redirect_uris": [CALLBACK, redirect] })).oauth_error(400, "invalid_redirect_uri");
        app.authorize(&[("redirect_uri", redirect)]).oauth_error(400, "invalid_redirect_uri");
    }
    for unregistered in ["https://claude.ai/other", "http://127.0.0.1/callback", &format!("{CALLBACK}?more")] {
        app.authorize(&[("redirect_uri", unregistered)]).oauth_error(400, "invalid_redirect_uri");
    }
    app.authorize(&[("client_id", "unknown")]).oauth_error(400, "invalid_client");
    let page = stack.browser().get(&app.authorize_path(&[("client_id", "unknown")]));
    assert!(page.status == 400 && page.header("content-type").starts_with("text/html"), "{page:?}");
}

#[test]
fn a_host_taken_off_the_allowlist_is_refused_for_clients_that_registered_it() {
    let (mut stack, user, app) = with_app();

    stack.restart(&[("TEAK_OAUTH_REDIRECT_HOSTS", "assistant.example.com")]);

    app.authorize(&[]).oauth_error(400, "invalid_redirect_uri");
    for redirect in ["https://assistant.example.com/back", "http://localhost:4000/back"] {
        App::register(&stack, "Ours", redirect).connect(&user);
    }
}

#[test]
fn a_faulty_request_goes_back_to_the_app_with_the_standards_error() {
    let (stack, _, app) = with_app();
    for (change, error) in [
        (("response_type", "token"), "unsupported_response_type"),
        (("code_challenge", ""), "invalid_request"),
        (("code_challenge", "short"), "invalid_request"),
        (("code_challenge_method", ""), "invalid_request"),
        (("code_challenge_method", "plain"), "invalid_request"),
        (("resource", "https://example.com/mcp"), "invalid_target"),
        (("resource", format!("{}/mcp-other", stack.rest_url).as_str()), "invalid_target"),
    ] {
        let redirect = app.authorize(&[change]).redirect();
        assert!(redirect.starts_with(&format!("{CALLBACK}?")), "{change:?}: {redirect}");
        let sent = ["error", "state", "iss"].map(|name| parameter(&redirect, name));
        assert_eq!(sent, [error, STATE, stack.rest_url.as_str()], "{change:?}");
    }
    assert_eq!(stack.rows_in("pending"), 0);
}
