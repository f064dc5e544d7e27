//! `teak mcp`, and the Claude Code plugin.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};
use teak_proto::VERSION;
use teak_tests::{Ran, Stack, ToolReply, eventually, free_address, strings, teak};
use tempfile::TempDir;

use crate::login_cli::{FUTURE, PAST, cache_file, grants, read, tokens, user_code, write};

const ME: &str = "teak_v1_get_me";
const CREATE: &str = "teak_v1_create_card";
const VIEW: &str = "ui://teak/cards.html";

pub fn request(id: u32, method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

pub fn tool_call(id: u32, tool: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({ "name": tool, "arguments": arguments }))
}

fn lines(messages: &[Value]) -> String {
    messages.iter().map(|message| format!("{message}\n")).collect()
}

/// Every answer to an input that ends at once, in order of id.
fn answers(command: &mut Command, input: &str) -> Vec<Value> {
    let output = Ran::with_input(command, input.as_bytes()).ok();
    let mut answers: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    answers.sort_by_key(|answer| answer["id"].as_u64());
    answers
}

fn bridge_to(address: &str, home: &TempDir) -> Command {
    let mut command = teak(home.path());
    command.arg("mcp").env("TEAK_API_URL", format!("http://{address}"));
    command
}

/// A server on standard input and output that runs until dropped.
pub struct Bridge {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Bridge {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Sends them all, and gives the next answer.
    pub fn send(&mut self, messages: &[Value]) -> Value {
        self.child.stdin.as_mut().unwrap().write_all(lines(messages).as_bytes()).unwrap();
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn me(&mut self) -> ToolReply {
        self.send(&[tool_call(1, ME, json!({}))]).into()
    }

    fn tools(&mut self) -> Vec<String> {
        strings(&self.send(&[request(1, "tools/list", json!({}))])["result"]["tools"], "name")
    }

    fn wait_until_signed_in(&mut self) {
        eventually("the sign-in", || (!self.me().is_error).then_some(()));
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The code in a reply that is the device message and nothing else.
#[track_caller]
fn asked_code(stack: &Stack, reply: ToolReply) -> String {
    let code = user_code(&reply.texts[0]).unwrap_or_else(|| panic!("{reply:?}"));
    let page = format!("{}/device", stack.rest_url);
    let message = format!("authentication required — open {page} and enter code {code} to connect Teak, then retry.");
    assert_eq!((reply.is_error, reply.texts), (true, vec![message]));
    code
}

#[test]
fn the_opening_and_the_lists_need_no_server() {
    let home = TempDir::new().unwrap();
    let modern = |version: &str| {
        json!({ "_meta": {
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": {},
        } })
    };
    let mut modern_call = tool_call(6, ME, json!({}));
    modern_call["params"]["_meta"] = modern("2026-07-28")["_meta"].take();
    let input = lines(&[
        request(0, "initialize", json!({ "protocolVersion": "2024-11-05" })),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        request(1, "tools/list", json!({})),
        request(2, "resources/list", json!({})),
        request(3, "server/discover", modern("2026-07-28")),
        request(4, "tools/list", modern("2026-07-28")),
        request(5, "tools/list", modern("2099-01-01")),
        modern_call,
        request(7, "resources/read", json!({ "uri": VIEW })),
        request(8, "resources/list", modern("2026-07-28")),
    ]);
    let answers = answers(&mut bridge_to(&free_address(), &home), &input);

    assert_eq!(answers.len(), 9);
    let result = |id: usize| &answers[id]["result"];
    assert_eq!(result(0)["protocolVersion"], "2024-11-05");
    assert_eq!(result(0)["serverInfo"]["name"], "teak");
    assert!(strings(&result(1)["tools"], "name").contains(&CREATE.into()));
    assert_eq!(strings(&result(2)["resources"], "uri"), [VIEW]);
    assert_eq!(result(3)["supportedVersions"][0], "2026-07-28");
    assert_eq!((&result(4)["tools"], &result(4)["resultType"]), (&result(1)["tools"], &json!("complete")));
    assert_eq!(answers[5]["error"]["code"], -32022);
    assert!(ToolReply::from(answers[6].clone()).refused(503, "SERVICE_UNAVAILABLE").contains("cannot reach Teak"));
    // The view cannot name the origin of its images yet, so it must not be kept.
    assert_eq!(result(7)["contents"][0]["_meta"]["ui"]["csp"]["resourceDomains"], json!([]));
    assert_eq!(result(8)["ttlMs"], 0);
}

#[test]
fn a_bad_line_is_refused_and_the_next_is_answered() {
    let home = TempDir::new().unwrap();
    let ping = |id| request(id, "ping", json!({}));
    let padded = |id, bytes: usize| {
        let message = ping(id).to_string();
        format!("{message}{}", " ".repeat(bytes - message.len()))
    };
    let (longest, too_long) = (padded(3, 16 << 20), padded(9, (16 << 20) + 1));
    let input = format!("\u{feff}{}\r\n\n  \nnot JSON\n{too_long}\n{longest}\n{}", ping(1), ping(2));
    let answers = answers(&mut bridge_to(&free_address(), &home), &input);

    let told: Value = answers.iter().map(|answer| json!([answer["id"], answer["error"]["code"]])).collect();
    assert_eq!(told, json!([[null, -32700], [null, -32600], [1, null], [2, null], [3, null]]));
}

#[test]
fn a_server_that_never_answers_holds_up_only_tool_calls() {
    let (home, silent) = (TempDir::new().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut bridge = Bridge::start(&mut bridge_to(&silent.local_addr().unwrap().to_string(), &home));
    assert_eq!(bridge.send(&[tool_call(7, ME, json!({})), request(8, "ping", json!({}))])["id"], 8);
    assert!(bridge.tools().contains(&CREATE.into()));
}

#[test]
fn toolsets_choose_the_tools() {
    let home = TempDir::new().unwrap();
    let command = || bridge_to(&free_address(), &home);
    let offers_cards = |names| Bridge::start(command().args(["--toolsets", names])).tools().contains(&CREATE.into());
    assert!(offers_cards("cards,library") && !offers_cards("reading"));
    assert_eq!(Ran::of(command().args(["--toolsets", "juggling"])).code, 2);
}

#[test]
fn work_in_progress_is_finished_at_the_end_of_input() {
    let stack = Stack::start();
    let user = stack.user();
    let calls: Vec<_> = (0..8).map(|id| tool_call(id, CREATE, json!({ "content": format!("note\n{id}") }))).collect();
    let answers = answers(&mut user.command(&["mcp"]), &lines(&calls));

    let saved: Vec<_> = answers.into_iter().map(|answer| ToolReply::from(answer).ok()).collect();
    assert_eq!((saved.len(), user.list(&[]).len()), (8, 8));
}

#[test]
fn a_given_key_decides_the_list_and_never_starts_a_sign_in() {
    let stack = Stack::start();
    let reader = stack.user().with_scope("read");
    let over_http = reader.mcp(request(1, "tools/list", json!({}))).ok();
    let offered = Bridge::start(&mut reader.command(&["mcp"])).tools();
    assert_eq!(offered, strings(&over_http["result"]["tools"], "name"));
    assert!(!offered.contains(&CREATE.into()));

    let refused = Bridge::start(&mut stack.with_key("nonsense").command(&["mcp"])).me();
    assert_eq!(refused.data["status"], 401);
    assert_eq!(stack.rows_in("pending WHERE kind = 'device'"), 0);
}

#[test]
fn calls_share_one_code_until_it_is_approved_and_a_revocation_asks_again() {
    let stack = Stack::start();
    let user = stack.user();
    let mut bridge = Bridge::start(&mut stack.anonymous().command(&["mcp"]));
    assert!(bridge.tools().contains(&CREATE.into()));
    assert_eq!(stack.rows_in("pending WHERE kind = 'device'"), 0);

    let code = asked_code(&stack, bridge.send(&[tool_call(1, ME, json!({})), tool_call(2, ME, json!({}))]).into());
    assert_eq!(asked_code(&stack, bridge.send(&[]).into()), code);
    user.post("/auth/device/approve", json!({ "user_code": code })).ok();
    eventually("the tokens", || cache_file(&stack).exists().then_some(()));
    ToolReply::from(bridge.send(&[tool_call(1, CREATE, json!({ "content": "Saved over stdio" }))])).ok();
    assert_eq!(user.list(&[]).len(), 1);
    Bridge::start(&mut stack.anonymous().command(&["mcp"])).me().ok();

    user.delete(&format!("/me/oauth/grants/{}", grants(&user)[0])).status(204);
    assert_ne!(asked_code(&stack, bridge.me()), code);
}

#[test]
fn a_denial_starts_afresh_and_a_cache_that_cannot_be_written_is_not_fatal() {
    let stack = Stack::start();
    let (user, obstacle) = (stack.user(), stack.home().join("not-a-folder"));
    fs::write(&obstacle, "").unwrap();
    let mut bridge =
        Bridge::start(stack.anonymous().command(&["mcp"]).env("TEAK_TOKEN_CACHE", obstacle.join("tokens.json")));

    let denied = asked_code(&stack, bridge.me());
    user.post("/auth/device/deny", json!({ "user_code": denied })).ok();
    let code = eventually("a new code", || Some(asked_code(&stack, bridge.me())).filter(|code| *code != denied));
    user.post("/auth/device/approve", json!({ "user_code": code })).ok();
    bridge.wait_until_signed_in();
}

#[test]
fn a_running_bridge_follows_the_cache_and_refreshes_by_itself() {
    let stack = Stack::start();
    let file = cache_file(&stack);
    let mut bridge = Bridge::start(&mut stack.anonymous().command(&["mcp"]));
    assert!(bridge.tools().contains(&CREATE.into()));

    write(&file, &tokens(&stack, &stack.user(), "read", FUTURE));
    assert!(!bridge.tools().contains(&CREATE.into()));
    for (field, spoiled) in [("accessExpiresAt", PAST), ("accessToken", "refused before its time")] {
        let mut before = read(&file);
        before[field] = spoiled.into();
        write(&file, &before);
        bridge.me().ok();
        assert_ne!(read(&file)["refreshToken"], before["refreshToken"], "{field}");
    }

    stack.anonymous().cli(&["logout"]).ok();
    asked_code(&stack, bridge.me());
}

#[test]
fn the_plugin_s_manifests_agree() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let marketplace = read(&root.join(".claude-plugin/marketplace.json"));
    let entry = &marketplace["plugins"][0];
    let folder = entry["source"].as_str().unwrap().strip_prefix("./").unwrap();
    let plugin = read(&root.join(folder).join(".claude-plugin/plugin.json"));

    // `/plugin install teak@teak` names the plugin, then the marketplace.
    assert_eq!([&plugin["name"], &entry["name"], &marketplace["name"]], ["teak"; 3]);
    assert!(marketplace["owner"]["name"].is_string());
    assert_eq!((&plugin["version"], &plugin["description"]), (&json!(VERSION), &entry["description"]));
    assert_eq!(plugin["mcpServers"], json!({ "teak": { "type": "http", "url": "${user_config.mcp_url}" } }));
    let default = plugin["userConfig"]["mcp_url"]["default"].as_str().unwrap().strip_suffix("/mcp").unwrap();
    let home = TempDir::new().unwrap();
    assert!(Ran::of(teak(home.path()).arg("--help")).ok().contains(default));
}
