//! The `textstack-mcp` command. Every test points it at a server of the test's own.

use std::{env, fs, net::TcpListener, os::unix::fs::PermissionsExt, path::Path, process::Command, thread};

use serde_json::{Value, json};
use teak_tests::{
    Answer, Process, Ran, Reply, Site, Stack, ToolReply, Visit, eventually, free_address, http, strings, teak,
};
use tempfile::TempDir;

use super::{
    assert_keys, publish,
    samples::{TITLE, harbour},
    tools::TOOLS,
    with_harbour,
};
use crate::{
    login_cli::{FUTURE, read, tokens, user_code, write},
    stdio::{Bridge, request, tool_call},
};

const SMOKE_TEST: &str = r#"{ printf '%s\n' '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"smoke","version":"1"}}}'; sleep 1; printf '%s\n' '{"jsonrpc":"2.0","method":"notifications/initialized"}'; printf '%s\n' '{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{}}'; sleep 4; } | textstack-mcp"#;

/// A program with the built commands first on its `PATH`, and none of the caller's settings.
fn isolated(program: &str, home: &Path, origin: &str) -> Command {
    let built = Path::new(teak(home).get_program()).parent().unwrap().to_owned();
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("PATH", format!("{}:{}", built.display(), env::var("PATH").unwrap()))
        .env("HOME", home)
        .env("TEXTSTACK_API_URL", format!("{origin}/api"));
    command
}

fn textstack(stack: &Stack) -> Command {
    isolated("textstack-mcp", stack.home(), &stack.rest_url)
}

fn shelf(bridge: &mut Bridge) -> ToolReply {
    bridge.send(&[tool_call(1, "get_my_reading", json!({}))]).into()
}

#[test]
fn the_smoke_test_lists_21_tools_or_24_with_the_flag() {
    let stack = Stack::start();
    let shell = || isolated("bash", stack.home(), &stack.rest_url);
    let (mut plain, mut flagged) = (shell(), shell());
    flagged.env("TEXTSTACK_MCP_V2", "true");

    thread::scope(|scope| {
        for (shell, count) in [(&mut plain, 21), (&mut flagged, 24)] {
            scope.spawn(move || {
                let output = Ran::of(shell.args(["-c", SMOKE_TEST])).ok();
                let answers: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
                assert_eq!(answers.len(), 2, "{output}");
                let opening = &answers[0]["result"];
                assert_eq!(opening["serverInfo"]["name"], "textstack");
                let instructions = opening["instructions"].as_str().unwrap();
                assert!(
                    instructions.contains("get_my_insights") && !instructions.contains("teak_v1_"),
                    "{instructions}"
                );
                assert_eq!(strings(&answers[1]["result"]["tools"], "name"), TOOLS[..count]);
            });
        }
    });
}

#[test]
fn the_catalog_needs_no_sign_in_and_the_rest_asks_for_the_device_flow() {
    let (stack, user, _book) = with_harbour();
    let edition = publish(&stack, &harbour());
    let mut bridge = Bridge::start(textstack(&stack).env("XDG_CONFIG_HOME", stack.home().join("xdg")));

    let public = ToolReply::from(bridge.send(&[tool_call(1, "get_book", json!({ "slug": edition["slug"] }))]));
    assert_eq!(public.ok(), edition);
    assert_eq!(stack.rows_in("pending WHERE kind = 'device'"), 0);

    let asked = shelf(&mut bridge);
    let code = user_code(&asked.texts[0]).unwrap_or_else(|| panic!("{asked:?}"));
    let page = format!("{}/device", stack.rest_url);
    let message =
        format!("authentication required — open {page} and enter code {code} to connect TextStack, then retry.");
    assert_eq!((asked.is_error, asked.texts), (true, vec![message]));
    user.post("/auth/device/approve", json!({ "user_code": code })).ok();
    let cache = stack.home().join("xdg/textstack/mcp-token.json");
    eventually("the tokens", || cache.exists().then_some(()));

    assert_eq!(shelf(&mut bridge).ok()["allBooks"][0]["title"], TITLE);
    assert_keys(&read(&cache), "accessToken refreshToken accessExpiresAt");
    assert_eq!(fs::metadata(&cache).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_given_token_wins_over_the_cache_and_an_open_cache_is_ignored() {
    let (stack, user, book) = with_harbour();
    let books = |command: &mut Command| shelf(&mut Bridge::start(command)).ok()["allBooks"].as_array().unwrap().len();
    let (usual, chosen) = (stack.home().join(".textstack/mcp-token.json"), stack.home().join("chosen.json"));
    let other = stack.user();
    write(&usual, &tokens(&stack, &user, "write", FUTURE));
    write(&chosen, &tokens(&stack, &other, "write", FUTURE));

    assert_eq!(books(&mut textstack(&stack)), 1);
    assert_eq!(books(textstack(&stack).env("TEXTSTACK_MCP_TOKEN_CACHE", &chosen)), 0);
    assert_eq!(books(textstack(&stack).env("TEXTSTACK_MCP_TOKEN", other.key.as_deref().unwrap())), 0);

    let list = [tool_call(1, "list_checkpoints", json!({ "bookId": book.id }))];
    assert_eq!(Bridge::start(&mut textstack(&stack)).send(&list)["error"]["code"], -32602);
    let unserved = ToolReply::from(Bridge::start(textstack(&stack).env("TEXTSTACK_MCP_V2", "true")).send(&list));
    assert!(unserved.is_error && unserved.data["status"] == 404, "the server's flag is off: {unserved:?}");

    fs::set_permissions(&usual, fs::Permissions::from_mode(0o640)).unwrap();
    let asked = shelf(&mut Bridge::start(&mut textstack(&stack)));
    assert!(asked.texts[0].starts_with("authentication required"), "{asked:?}");
}

#[test]
fn the_host_is_overridden_only_when_asked_and_a_silent_server_is_given_up_on() {
    let home = TempDir::new().unwrap();
    let (site, silent) = (Site::serve(|_: &Visit| Answer::status(502)), TcpListener::bind("127.0.0.1:0").unwrap());
    let bridge_to = |address: &str| isolated("textstack-mcp", home.path(), &format!("http://{address}"));
    let fail = |command: &mut Command| {
        let call = tool_call(1, "search_books", json!({ "query": "tide" }));
        let reply = ToolReply::from(Bridge::start(command).send(&[call]));
        assert!(reply.is_error && reply.texts[0].contains("search_books"), "{reply:?}");
    };
    let last_host = || site.history().last().unwrap().header("host").to_owned();

    fail(&mut bridge_to(&site.address()));
    assert_eq!(last_host(), site.address());
    fail(bridge_to(&site.address()).env("TEXTSTACK_SITE_HOST", "books.example"));
    assert_eq!(last_host(), "books.example");
    fail(bridge_to(&silent.local_addr().unwrap().to_string()).env("TEXTSTACK_MCP_TIMEOUT_SECONDS", "1"));

    let help = Ran::of(bridge_to(&site.address()).arg("--help")).ok();
    assert!(help.contains("http://127.0.0.1:3001") && !help.contains("textstack.app"), "{help}");
}

#[test]
fn over_http_each_caller_brings_a_bearer_and_the_public_url_is_cores_unless_set() {
    let (stack, user, _book) = with_harbour();
    let (mut by_flag, mut by_setting, chosen) = (textstack(&stack), textstack(&stack), "https://books.example");
    by_flag.arg("--http");
    by_setting.env("MCP_TRANSPORT", "http").env("TEXTSTACK_PUBLIC_URL", chosen);
    let (key, other) = (user.key.clone().unwrap(), stack.user().key.unwrap());

    for (mut command, public) in [(by_flag, stack.rest_url.as_str()), (by_setting, chosen)] {
        let address = free_address();
        command.env("TEAK_LISTEN", &address).env("TEXTSTACK_MCP_TOKEN", &key);
        let mut host = Process::spawn(&mut command, &stack.home().join("host"));
        host.wait_until_listening(&address);
        let get = |path: &str| Reply::to(http().get(format!("http://{address}{path}")));
        let post = |message: Value| {
            let request = http().post(format!("http://{address}/mcp"));
            request.header("content-type", "application/json").body(message.to_string())
        };
        let result = |key: &str, message: Value| Reply::to(post(message).bearer_auth(key)).ok()["result"].take();

        let refused = Reply::to(post(tool_call(1, "search_books", json!({ "query": "tide" }))));
        let challenge = format!(r#"resource_metadata="{public}/.well-known/oauth-protected-resource/mcp""#);
        assert!(refused.status == 401 && refused.header("www-authenticate").contains(&challenge), "{refused:?}");
        assert_eq!(get("/.well-known/oauth-protected-resource/mcp").ok()["resource"], format!("{public}/mcp"));
        assert_eq!(get("/health").status, 200);

        let opening = result(&key, request(1, "initialize", json!({ "protocolVersion": "2025-11-25" })));
        assert_eq!(opening["serverInfo"]["name"], "textstack");
        assert_eq!(strings(&result(&key, request(1, "tools/list", json!({})))["tools"], "name"), TOOLS[..21]);
        for (key, titles) in [(&key, vec![TITLE]), (&other, vec![])] {
            let shelf = result(key, tool_call(1, "get_my_reading", json!({})));
            assert_eq!(strings(&shelf["structuredContent"]["allBooks"], "title"), titles);
        }
        assert!(!host.log().contains(&key));
    }
}
