//! Codes and tokens, from redemption to revocation.

use serde_json::json;
use teak_tests::{Stack, eventually, strings};

use super::{App, CALLBACK, CHALLENGE, DAY, GRANTS, age, answer, bearer, only_winner, text, with_app, works};

#[test]
fn a_code_is_redeemed_only_by_its_own_client_with_its_verifier() {
    let (stack, user, app) = with_app();
    let (code, other) = (app.code(&user, &[]), App::register(&stack, "Other", CALLBACK));

    for (change, error) in [
        (("code_verifier", CHALLENGE), "invalid_grant"),
        (("client_id", other.id.as_str()), "invalid_grant"),
        (("redirect_uri", "https://claude.ai/other"), "invalid_grant"),
        (("code", "unknown"), "invalid_grant"),
        (("code_verifier", ""), "invalid_request"),
        (("code", ""), "invalid_request"),
        (("grant_type", ""), "invalid_request"),
        (("grant_type", "client_credentials"), "unsupported_grant_type"),
        (("resource", "https://example.com/mcp"), "invalid_target"),
    ] {
        app.redeem(&code, &[change]).oauth_error(400, error);
    }

    let tokens = app.redeem(&code, &[]).ok();
    other.refresh(&tokens, &[]).oauth_error(400, "invalid_grant");
    app.refresh(&tokens, &[("refresh_token", text(&tokens, "access_token"))]).oauth_error(400, "invalid_grant");
    app.refresh(&tokens, &[("resource", "https://example.com/mcp")]).oauth_error(400, "invalid_target");
    app.refresh(&tokens, &[]).ok();
}

#[test]
fn redemptions_at_one_moment_give_one_token_and_a_late_replay_ends_it() {
    let (mut stack, user, app) = with_app();
    let code = app.code(&user, &[]);

    let tokens = only_winner(|| app.redeem(&code, &[]));

    assert!(works(&stack, &tokens));
    assert_eq!(strings(&user.get(GRANTS).ok()["items"], "clientName"), ["Claude"]);
    // The time of the redemption is the one number in a code's state. This puts it before 1970.
    stack.tamper(r#"UPDATE pending SET state = replace(state, '",1', '",-1') WHERE kind = 'code'"#);
    app.redeem(&code, &[]).oauth_error(400, "invalid_grant");
    assert!(!works(&stack, &tokens));
}

#[test]
fn a_refresh_token_is_replaced_on_use_and_its_reuse_ends_the_grant() {
    let (stack, user, app) = with_app();
    let first = app.connect(&user);

    let second = app.refresh(&first, &[]).ok();

    assert_ne!(first["refresh_token"], second["refresh_token"]);
    assert!(works(&stack, &first) && works(&stack, &second));
    app.refresh(&first, &[]).oauth_error(400, "invalid_grant");
    assert!(!works(&stack, &first) && !works(&stack, &second));
    app.refresh(&second, &[]).oauth_error(400, "invalid_grant");
    assert_eq!(user.get(GRANTS).ok()["items"], json!([]));

    let again = app.connect(&user);
    only_winner(|| app.refresh(&again, &[]));
}

#[test]
fn a_reuse_gets_a_working_pair_only_within_the_grace() {
    let mut stack = Stack::builder().env("TEAK_OAUTH_REFRESH_GRACE", "600").start();
    let app = App::register(&stack, "Claude", CALLBACK);
    let first = app.connect(&stack.user());

    let pairs = [(); 2].map(|()| app.refresh(&first, &[]).ok());

    let pairs = pairs.map(|pair| app.refresh(&pair, &[]).ok());
    assert!(pairs.iter().all(|pair| works(&stack, pair)));
    stack.tamper("UPDATE tokens SET used_at = used_at - 601000");
    app.refresh(&first, &[]).oauth_error(400, "invalid_grant");
    assert!(!pairs.iter().any(|pair| works(&stack, pair)));
}

#[test]
fn codes_last_ten_minutes_access_an_hour_and_a_grant_ninety_days_from_its_last_refresh() {
    let (mut stack, user, app) = with_app();
    let (mut tokens, slow) = (app.connect(&user), App::register(&stack, "Slow", CALLBACK));
    let (request, code) = (slow.request(&[]), slow.code(&user, &[]));

    age(&mut stack, 11);
    answer(&user, "approve", &request).status(404);
    slow.redeem(&code, &[]).oauth_error(400, "invalid_grant");
    assert!(works(&stack, &tokens));

    for minutes in [50, 89 * DAY, 89 * DAY] {
        age(&mut stack, minutes);
        assert!(!works(&stack, &tokens));
        tokens = app.refresh(&tokens, &[]).ok();
    }
    age(&mut stack, 91 * DAY);
    app.refresh(&tokens, &[]).oauth_error(400, "invalid_grant");
    eventually("the sweep", || (stack.rows_in("pending") + stack.rows_in("tokens") == 0).then_some(()));
    assert_eq!(user.elsewhere().get(GRANTS).ok()["items"], json!([]));
}

#[test]
fn every_way_to_cut_off_an_app_ends_its_whole_grant_and_no_other() {
    let (stack, user, app) = with_app();
    let bystander = App::register(&stack, "Bystander", CALLBACK).connect(&user);
    let revoke = |token: &str| stack.anonymous().form("/oauth/revoke", &[("token", token)]).ok();

    for way in ["access_token", "refresh_token", "the app", "the person"] {
        let tokens = app.connect(&user);
        let grant = format!("{GRANTS}/{}", text(&user.get(GRANTS).ok()["items"][0], "id"));
        stack.admin().delete(&grant).status(404);
        assert!(works(&stack, &tokens));
        match way {
            "the app" => bearer(&stack, &tokens).post("/v1/oauth/disconnect", json!({})).status(204),
            "the person" => user.delete(&grant).status(204),
            token => revoke(text(&tokens, token)),
        };
        assert!(!works(&stack, &tokens), "{way}");
        app.refresh(&tokens, &[]).oauth_error(400, "invalid_grant");
    }

    for token in ["", "unknown", user.key.as_deref().unwrap()] {
        revoke(token);
    }
    assert!(works(&stack, &bystander));
    assert_eq!(strings(&user.get(GRANTS).ok()["items"], "clientName"), ["Bystander"]);
}

#[test]
fn reconnecting_replaces_the_persons_grant_of_the_same_name_and_host() {
    let (stack, user, app) = with_app();
    let replaced = app.connect(&user);
    let kept = [
        app.connect(&stack.user()),
        App::register(&stack, "Other", CALLBACK).connect(&user),
        App::register(&stack, "Claude", "https://claude.com/api/mcp/auth_callback").connect(&user),
    ];

    let fresh = App::register(&stack, "Claude", CALLBACK).connect(&user);

    assert!(!works(&stack, &replaced) && works(&stack, &fresh) && kept.iter().all(|tokens| works(&stack, tokens)));
    let grants = user.get(GRANTS).ok();
    assert_eq!(strings(&grants["items"], "clientName"), ["Claude", "Claude", "Other"]);
    assert_eq!(strings(&grants["items"], "redirectHost"), ["claude.ai", "claude.com", "claude.ai"]);
}

#[test]
fn an_assistants_token_or_key_manages_nothing_and_deletes_nothing_for_good() {
    let (stack, user, app) = with_app();
    let key = user.post("/me/mcp/keys", json!({})).ok();
    let body = json!({
        "requestId": app.request(&[]), "user_code": "2345-6789", "newPassword": "never to be set", "name": "Mine",
        "grant_type": crate::devices::GRANT_TYPE, "device_code": "unknown", "refreshToken": "unknown",
    });

    for assistant in [bearer(&stack, &app.connect(&stack.admin())), stack.with_key(text(&key, "key"))] {
        for route in [
            "GET /me/profile",
            "PATCH /me/profile",
            "PUT /me/password",
            "DELETE /me/account",
            "POST /me/mcp/keys",
            "GET /me/oauth/grants",
            "DELETE /me/oauth/grants/unknown",
            "POST /oauth/authorize/approve",
            "POST /oauth/authorize/deny",
            "POST /auth/device/code",
            "POST /auth/device/token",
            "POST /auth/device/approve",
            "POST /auth/device/deny",
            "POST /auth/refresh-mobile",
        ] {
            let (method, path) = route.split_once(' ').unwrap();
            let reply = assistant.send(method.parse().unwrap(), path, body.clone());
            assert_eq!((reply.status, reply.body["error"].as_str()), (403, Some("insufficient_scope")), "{route}");
        }
        assistant.post("/v1/keys", json!({})).refused(403, "FORBIDDEN");
        let card = format!("/v1/cards/{}", assistant.note("Mend the net"));
        assistant.delete(&card).status(204);
        assistant.delete(&format!("{card}?permanent=true")).refused(403, "FORBIDDEN");
    }
}
