//! What Teak says of itself to a caller who knows only its address.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack, User, strings};

/// Routes that clients of the contract look for.
const PROMISED: [(&str, &str); 30] = [
    ("GET", "/v1/me"),
    ("GET POST", "/v1/cards"),
    ("GET", "/v1/cards/search"),
    ("GET", "/v1/cards/favorites"),
    ("POST", "/v1/cards/bulk"),
    ("GET", "/v1/cards/changes"),
    ("GET", "/v1/cards/duplicate"),
    ("PUT", "/v1/cards/pinned/order"),
    ("GET PATCH DELETE", "/v1/cards/:cardId"),
    ("POST", "/v1/cards/:cardId/restore"),
    ("PATCH", "/v1/cards/:cardId/favorite"),
    ("PATCH", "/v1/cards/:cardId/pin"),
    ("POST DELETE", "/v1/cards/:cardId/done"),
    ("POST", "/v1/uploads"),
    ("GET", "/v1/tags"),
    ("POST", "/v1/tags/rename"),
    ("GET", "/v1/tags/operations/:operationId"),
    ("GET POST", "/v1/folders"),
    ("GET PATCH DELETE", "/v1/folders/:folderId"),
    ("POST DELETE", "/v1/folders/:folderId/cards"),
    ("GET", "/v1/folders/:folderId/rule-runs/:runId"),
    ("POST", "/v1/folders/:folderId/rule-runs/:runId/undo"),
    ("POST", "/v1/exports"),
    ("GET", "/v1/exports/latest"),
    ("POST", "/v1/imports"),
    ("GET", "/v1/imports/:importId"),
    ("GET", "/v1/imports/:importId/remarks"),
    ("GET", "/v1/passages"),
    ("GET", "/v1/activity"),
    ("POST", "/v1/activity/undo"),
];

/// The routes for books. `*` stands for any parameter.
const OF_BOOKS: [(&str, &str); 28] = [
    ("GET POST", "/me/books"),
    ("POST", "/me/books/uploads"),
    ("POST", "/me/books/upload"),
    ("GET", "/me/books/search"),
    ("GET PATCH DELETE", "/me/books/*"),
    ("POST", "/me/books/*/reingest"),
    ("POST", "/me/books/*/restore"),
    ("GET", "/me/books/*/chapters/*"),
    ("POST", "/me/books/*/shares"),
    ("GET POST", "/me/books/*/checkpoints"),
    ("GET", "/catalog/books"),
    ("GET", "/catalog/books/*"),
    ("GET", "/catalog/books/*/chapters/*"),
    ("GET", "/catalog/search"),
    ("GET", "/me/reading"),
    ("GET PUT", "/me/progress"),
    ("POST", "/me/progress/finished"),
    ("GET POST", "/me/highlights"),
    ("PATCH DELETE", "/me/highlights/*"),
    ("GET PUT", "/me/insights"),
    ("DELETE", "/me/insights/*"),
    ("GET PUT", "/me/chapter-reviews"),
    ("GET", "/me/review-questions/due"),
    ("POST", "/me/review-questions/*/answer"),
    ("GET POST DELETE", "/me/vocabulary/words"),
    ("PATCH DELETE", "/me/vocabulary/words/*"),
    ("GET POST", "/me/vocabulary/review"),
    ("GET PUT", "/me/vocabulary/settings"),
];

/// An endpoint or a path with this in place of each parameter.
fn filled(pattern: &str, value: &str) -> String {
    pattern.split('/').map(|part| if part.starts_with(':') { value } else { part }).collect::<Vec<_>>().join("/")
}

/// The endpoints, such as `GET /v1/cards/:cardId`, include the promised ones, and each has a route.
#[track_caller]
fn assert_complete_and_routed(anonymous: &User, endpoints: &[String]) {
    for (methods, path) in PROMISED {
        for method in methods.split(' ') {
            assert!(endpoints.contains(&format!("{method} {path}")), "{method} {path} is not in {endpoints:?}");
        }
    }
    for endpoint in endpoints {
        let (method, pattern) = endpoint.split_once(' ').unwrap();
        // The route is checked before the credential, so only a missing one, or a catalog book, is 404 or 405.
        let reply = anonymous.send(method.parse().unwrap(), &filled(pattern, "x"), json!({}));
        let is_missing_book = pattern.starts_with("/catalog/") && reply.body["code"] == "not_found";
        assert!(matches!(reply.status, 200 | 400 | 401 | 403) || is_missing_book, "{endpoint}: {reply:?}");
    }
}

fn references(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(references).collect(),
        Value::Object(fields) => fields.values().flat_map(references).chain(value["$ref"].as_str()).collect(),
        _ => Vec::new(),
    }
}

fn rpc(user: &User, suffix: &str, method: &str, params: Value) -> Reply {
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    Reply::to(user.mcp_request(Method::POST, suffix).body(message.to_string()))
}

#[track_caller]
fn tools(user: &User, suffix: &str) -> BTreeSet<String> {
    strings(&rpc(user, suffix, "tools/list", json!({})).ok()["result"]["tools"], "name").into_iter().collect()
}

#[test]
fn the_index_lists_routes_that_exist() {
    let stack = Stack::builder().env("TEAK_V2_API", "true").start();
    let anonymous = stack.anonymous();

    let index = anonymous.get("/v1").ok();

    assert_eq!(index["version"], "v1");
    assert_eq!(index["mcp"]["endpoint"], format!("{}/mcp", stack.rest_url));
    assert_eq!(index["mcp"]["transport"], "streamable-http");
    assert!(index["auth"].is_string() && !index["mcp"]["auth"].is_null(), "{index}");
    let endpoints: Vec<String> = serde_json::from_value(index["endpoints"].clone()).unwrap();
    assert_complete_and_routed(&anonymous, &endpoints);
    for alias in ["/api", "/api/v1"] {
        assert_eq!(anonymous.get(alias).ok(), index, "{alias}");
    }
}

#[test]
fn the_manifest_leads_to_the_other_documents_at_the_public_address() {
    let origin = "https://teak.example";
    let stack = Stack::builder().env("TEAK_PUBLIC_URL", origin).start();
    let anonymous = stack.anonymous();

    let manifest = anonymous.get("/.well-known/mcp.json").ok();

    let (auth, links) = (&manifest["auth"], &manifest["links"]);
    let named = json!([manifest["name"], manifest["endpoint"], manifest["transport"], auth["type"]]);
    assert_eq!(named, json!(["Teak", "https://teak.example/mcp", "streamable-http", "bearer"]));
    assert!(manifest["description"].is_string() && links["docs"].is_string() && auth["methods"][0].is_string());
    for field in ["authorizationServer", "protectedResource"] {
        assert!(auth[field].as_str().is_some_and(|url| url.starts_with(origin)), "{field}: {auth}");
    }
    for link in ["api", "openapi", "llms"] {
        anonymous.get(links[link].as_str().unwrap().strip_prefix(origin).unwrap()).ok();
    }
    assert_eq!(anonymous.get("/v1").ok()["mcp"]["endpoint"], manifest["endpoint"]);
    let guide = anonymous.get("/llms.txt");
    assert!(guide.header("content-type").starts_with("text/plain"), "{guide:?}");
    assert!(guide.text.contains("https://teak.example/mcp") && !guide.text.contains(&stack.rest_url), "{guide:?}");
}

#[test]
fn a_page_on_any_origin_may_read_the_documents_but_not_post_to_them() {
    let stack = Stack::start();
    let anonymous = stack.anonymous();
    for path in ["/v1", "/api", "/openapi.json", "/api/openapi.json", "/.well-known/mcp.json", "/llms.txt"] {
        let reply = Reply::to(anonymous.request(Method::GET, path).header("origin", "https://app.example.com"));
        assert_eq!((reply.status, reply.header("access-control-allow-origin")), (200, "*"), "{path}");
        assert!(!reply.header("x-request-id").is_empty(), "{path}");
        anonymous.post(path, json!({})).refused(405, "METHOD_NOT_ALLOWED");
    }
}

#[test]
fn the_openapi_document_is_whole_and_describes_routes_that_exist() {
    let stack = Stack::builder().env("TEAK_V2_API", "true").start();
    let anonymous = stack.anonymous();

    let document = anonymous.get("/openapi.json").ok();

    assert!(anonymous.get("/api/openapi.json").ok() == document, "the two addresses differ");
    assert!(document["openapi"].as_str().unwrap().starts_with("3."));
    assert!(document["info"]["title"].is_string() && document["info"]["version"].is_string());
    let scheme = &document["components"]["securitySchemes"]["bearerAuth"];
    assert_eq!(json!([scheme["type"], scheme["scheme"]]), json!(["http", "bearer"]));
    assert!(document["components"]["schemas"]["Card"].is_object());
    for reference in references(&document) {
        let target = reference.strip_prefix('#').and_then(|pointer| document.pointer(pointer));
        assert!(target.is_some(), "{reference} leads nowhere");
    }

    let (mut endpoints, mut ids) = (Vec::new(), BTreeSet::new());
    for (path, item) in document["paths"].as_object().unwrap() {
        assert!(["/v1", "/me/", "/catalog/"].iter().any(|root| path.starts_with(root)), "{path}");
        for method in ["get", "post", "put", "patch", "delete"] {
            let Some(operation) = item.get(method) else { continue };
            let endpoint = format!("{} {}", method.to_uppercase(), path.replace('{', ":").replace('}', ""));
            assert!(operation["operationId"].as_str().is_some_and(|id| ids.insert(id)), "{endpoint} needs its own id");
            assert!(operation["responses"].as_object().unwrap().keys().any(|code| code.starts_with('2')), "{endpoint}");
            let declared: Vec<&Value> =
                [item, operation].into_iter().filter_map(|owner| owner["parameters"].as_array()).flatten().collect();
            for name in endpoint.split('/').filter_map(|segment| segment.strip_prefix(':')) {
                let is_declared =
                    declared.iter().any(|parameter| parameter["in"] == "path" && parameter["name"] == name);
                assert!(is_declared, "{endpoint} does not declare {name}");
            }
            endpoints.push(endpoint);
        }
    }
    assert_complete_and_routed(&anonymous, &endpoints);
    let described: BTreeSet<_> = endpoints.iter().map(|endpoint| filled(endpoint, "*")).collect();
    for (methods, path) in OF_BOOKS {
        assert!(methods.split(' ').all(|method| described.contains(&format!("{method} {path}"))), "{methods} {path}");
    }
}

#[test]
fn toolsets_pick_the_tools_that_are_listed_and_can_be_called() {
    let stack = Stack::start();
    let (user, anonymous) = (stack.user(), stack.anonymous());
    let key_path = format!("/k/{}", user.post("/me/mcp/keys", json!({})).ok()["key"].as_str().unwrap());
    let get_me = json!({ "name": "teak_v1_get_me", "arguments": {} });

    for (caller, path) in [(&user, ""), (&anonymous, key_path.as_str())] {
        let with = |toolsets: &str| format!("{path}?toolsets={toolsets}");
        let [cards, reading, library] = ["cards", "reading", "library"].map(|name| tools(caller, &with(name)));

        assert!(cards.contains("teak_v1_get_me") && cards.contains("search"), "{cards:?}");
        assert!(cards.is_disjoint(&reading) && cards.is_disjoint(&library) && reading.is_disjoint(&library));
        assert_eq!(
            Vec::from_iter(&library),
            ["teak_v1_list_activity", "teak_v1_search_passages", "teak_v1_undo_activity"]
        );
        let both = &cards | &library;
        assert_eq!(tools(caller, &with("cards,library")), both);
        assert_eq!(tools(caller, &with("library%2Ccards")), both);
        assert_eq!(tools(caller, path), &both | &reading);
        let served = rpc(caller, &with("cards"), "tools/call", get_me.clone()).ok();
        assert!(served["result"]["structuredContent"]["email"].is_string(), "{served}");
        let outside = rpc(caller, &with("reading,library"), "tools/call", get_me.clone()).ok();
        assert_eq!(outside["error"]["code"], -32602);
        assert_eq!(outside["error"]["message"], "Unknown tool: teak_v1_get_me");
        for unknown in ["banana", "cards,banana"] {
            rpc(caller, &with(unknown), "tools/list", json!({})).refused(400, "INVALID_INPUT");
        }
    }
}
