//! `teak login`, `teak logout`, the token cache, and an admin's part in signing in.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    thread,
};

use serde_json::{Value, json};
use teak_tests::{Process, Ran, Stack, User, eventually, strings};

pub const PAST: &str = "2020-01-01T00:00:00Z";
pub const FUTURE: &str = "2099-01-01T00:00:00.0000000+00:00";

pub fn cache_file(stack: &Stack) -> PathBuf {
    let name = stack.rest_url.trim_start_matches("http://").replace(':', "_");
    stack.home().join(format!("config/teak/tokens/{name}.json"))
}

pub fn read(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

pub fn write(file: &Path, content: &Value) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content.to_string()).unwrap();
    fs::set_permissions(file, Permissions::from_mode(0o600)).unwrap();
}

/// A device sign-in in the cache's shape, with no wait for a poll.
pub fn tokens(stack: &Stack, user: &User, scope: &str, expires_at: &str) -> Value {
    let codes = stack.anonymous().post("/auth/device/code", json!({})).ok();
    user.post("/auth/device/approve", json!({ "user_code": codes["user_code"], "scope": scope })).ok();
    let grant_type = "urn:ietf:params:oauth:grant-type:device_code";
    let poll = json!({ "grant_type": grant_type, "device_code": codes["device_code"] });
    let given = stack.anonymous().post("/auth/device/token", poll).ok();
    let (access, refresh) = (&given["access_token"], &given["refresh_token"]);
    json!({ "accessToken": access, "refreshToken": refresh, "accessExpiresAt": expires_at })
}

pub fn user_code(text: &str) -> Option<String> {
    Some(text.split_once("enter code ")?.1.get(..9)?.into())
}

pub fn grants(user: &User) -> Vec<String> {
    strings(&user.get("/me/oauth/grants").ok()["items"], "id")
}

fn mode(file: &Path) -> u32 {
    fs::symlink_metadata(file).unwrap().permissions().mode() & 0o777
}

fn save_key(stack: &Stack, user: &User) -> PathBuf {
    let file = stack.home().join("config/teak/credentials.json");
    write(&file, &json!({ stack.rest_url.as_str(): user.key, "https://teak.example": "another server's" }));
    file
}

/// Runs `teak login --json`, and answers its code with `approve` or `deny`.
fn login(stack: &Stack, user: &User, answer: &str) -> Ran {
    let log = stack.home().join("login.log");
    let mut command = stack.anonymous().command(&["login", "--json"]);
    command.stdout(fs::File::create(log.with_extension("out")).unwrap()).stderr(fs::File::create(&log).unwrap());
    let mut child = command.spawn().unwrap();
    let code = eventually("the code", || user_code(&fs::read_to_string(&log).unwrap()));
    let answered = user.post(&format!("/auth/device/{answer}"), json!({ "user_code": code }));
    if answered.status != 200 {
        child.kill().unwrap();
    }
    let code = child.wait().unwrap().code().unwrap_or(-1);
    answered.ok();
    let [stdout, stderr] = [log.with_extension("out"), log].map(|file| fs::read_to_string(file).unwrap());
    Ran { code, stdout, stderr }
}

#[test]
fn login_replaces_the_last_sign_in_and_logout_ends_it() {
    let stack = Stack::start();
    let (user, computer, file) = (stack.user(), stack.anonymous(), cache_file(&stack));
    write(&file, &tokens(&stack, &user, "read", FUTURE));
    let earlier = grants(&user);

    let ran = login(&stack, &user, "approve");
    let cached = read(&file);
    assert!(ran.stderr.contains(&format!("open {}/device ", stack.rest_url)), "{ran:?}");
    assert!(!ran.stderr.contains(cached["refreshToken"].as_str().unwrap()));
    assert_eq!(ran.json(), json!({ "email": user.get("/v1/me").ok()["data"]["email"] }));
    let fields: Vec<_> = cached.as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!((fields, mode(&file)), (vec!["accessToken", "refreshToken", "accessExpiresAt"], 0o600));
    let now = grants(&user);
    assert!(now.len() == 1 && now != earlier, "{now:?}");
    computer.cli(&["add", "Saved from a device"]).ok();
    assert_eq!(user.list(&[]).len(), 1);

    let keys = save_key(&stack, &user);
    computer.cli(&["logout"]).ok();
    assert!(!file.exists() && grants(&user).is_empty());
    assert_eq!(read(&keys), json!({ "https://teak.example": "another server's" }));
    stack.with_key(cached["accessToken"].as_str().unwrap()).get("/v1/me").status(401);
    let refused = computer.cli(&["list"]);
    assert!(refused.code == 3 && refused.stderr.contains("teak login"), "{refused:?}");
    computer.cli(&["logout"]).ok();
}

#[test]
fn a_denied_login_saves_nothing() {
    let stack = Stack::start();
    let ran = login(&stack, &stack.user(), "deny");
    assert!(ran.code == 3 && ran.stdout.is_empty() && ran.stderr.contains("denied"), "{ran:?}");
    assert!(!cache_file(&stack).exists());
}

#[test]
fn logout_forgets_the_tokens_even_when_the_server_is_away() {
    let mut stack = Stack::start();
    write(&cache_file(&stack), &tokens(&stack, &stack.user(), "write", FUTURE));
    stack.stop();
    let ran = stack.anonymous().cli(&["logout"]);
    assert!(ran.code == 1 && ran.stderr.contains("signed out here"), "{ran:?}");
    assert!(!cache_file(&stack).exists());
}

#[test]
fn a_given_key_comes_first_then_the_cache_then_the_saved_key() {
    let stack = Stack::start();
    let [given, cached, saved] = [(); 3].map(|()| stack.user());
    let [of_given, of_cached, of_saved] = [&given, &cached, &saved].map(|user| [user.note("mine")]);
    let listed = |user: &User| strings(&user.cli(&["list", "--json"]).json()["items"], "id");

    save_key(&stack, &saved);
    assert_eq!(listed(&stack.anonymous()), of_saved);
    write(&cache_file(&stack), &tokens(&stack, &cached, "write", FUTURE));
    assert_eq!(listed(&stack.anonymous()), of_cached);
    assert_eq!(listed(&given), of_given);

    // A device that is cut off does not go on as somebody else.
    cached.delete(&format!("/me/oauth/grants/{}", grants(&cached)[0])).status(204);
    assert_eq!(stack.anonymous().cli(&["list"]).code, 3);
}

#[test]
fn commands_run_together_share_one_refresh() {
    let stack = Stack::start();
    let (computer, file) = (stack.anonymous(), cache_file(&stack));
    let expired = tokens(&stack, &stack.user(), "write", PAST);
    write(&file, &expired);

    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| computer.cli(&["list"]).ok());
        }
    });
    let mut fresh = read(&file);
    assert_ne!(fresh["refreshToken"], expired["refreshToken"]);
    assert_eq!(mode(&file), 0o600);
    computer.cli(&["list"]).ok();
    assert_eq!(read(&file), fresh);

    fresh["accessToken"] = "refused before its time".into();
    write(&file, &fresh);
    computer.cli(&["list"]).ok();
    assert_ne!(read(&file)["refreshToken"], fresh["refreshToken"]);
}

#[test]
fn a_refresh_that_cannot_reach_the_server_keeps_the_sign_in() {
    let mut stack = Stack::start();
    write(&cache_file(&stack), &tokens(&stack, &stack.user(), "write", PAST));
    stack.stop();
    let failed = stack.anonymous().cli(&["list"]);
    assert!(failed.code == 1 && failed.stderr.contains("cannot reach Teak"), "{failed:?}");
    stack.restart(&[]);
    stack.anonymous().cli(&["list"]).ok();
}

#[test]
fn a_cache_that_is_shared_linked_or_malformed_counts_as_none() {
    let stack = Stack::start();
    let (file, link) = (stack.home().join("chosen.json"), stack.home().join("link.json"));
    let list = |cache: &Path| Ran::of(stack.anonymous().command(&["list"]).env("TEAK_TOKEN_CACHE", cache)).code;
    let good = tokens(&stack, &stack.user(), "write", FUTURE);
    write(&file, &good);
    assert_eq!(list(&file), 0);

    symlink(&file, &link).unwrap();
    assert_eq!(list(&link), 3);
    for mode in [0o640, 0o604, 0o620, 0o601] {
        fs::set_permissions(&file, Permissions::from_mode(mode)).unwrap();
        assert_eq!(list(&file), 3, "{mode:o}");
    }
    for malformed in [json!("tokens"), json!({ "accessToken": good["accessToken"] })] {
        write(&file, &malformed);
        assert_eq!(list(&file), 3, "{malformed}");
    }
    fs::write(&file, &good.to_string()[..40]).unwrap();
    assert_eq!(list(&file), 3);
    assert_eq!(list(stack.home()), 1, "a folder is no cache");
}

#[test]
fn a_first_start_is_not_shadowed_by_an_earlier_library_s_tokens() {
    let (home, address) = (tempfile::TempDir::new().unwrap(), teak_tests::free_address());
    let stale = json!({ "accessToken": "old", "refreshToken": "old", "accessExpiresAt": FUTURE });
    write(&home.path().join(format!("config/teak/tokens/{}.json", address.replace(':', "_"))), &stale);
    let teak = || teak_tests::teak(home.path());
    let mut server = Process::spawn(teak().args(["up", "--listen", &address]), &home.path().join("up"));
    server.wait_until_listening(&address);
    Ran::of(teak().args(["list", "--api-url", &format!("http://{address}")])).ok();
}

#[test]
fn an_admin_links_and_deletes_accounts() {
    let stack = Stack::start();
    let (admin, user) = (stack.admin(), stack.user());
    let me = user.get("/v1/me").ok();
    let email = me["data"]["email"].as_str().unwrap();
    let start = format!("{}/sign-in/link?token=tsl_", stack.rest_url);

    let link = admin.cli(&["admin", "users", "link", email, "--json"]).json();
    assert!(link["url"].as_str().unwrap().starts_with(&start) && link["expiresAt"].is_i64(), "{link}");
    assert!(admin.cli(&["admin", "users", "link"]).ok().starts_with(&start));
    assert_eq!(user.cli(&["admin", "users", "link"]).code, 3);

    assert_eq!(admin.cli(&["admin", "users", "delete", email]).code, 2);
    user.get("/v1/me").ok();
    admin.cli(&["admin", "users", "delete", email, "--yes"]).ok();
    user.get("/v1/me").status(401);
    assert_eq!(admin.cli(&["admin", "users", "delete", "nobody@example.com", "--yes"]).code, 4);
}
