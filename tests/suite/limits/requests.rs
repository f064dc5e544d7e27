//! Requests, cards and lists.

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack, User, query, strings};

use crate::{
    account::items,
    folders::folder,
    pins::{copies, edit, tool},
};

/// How many cards a list has on all its pages.
fn length(user: &User, parameters: &[(&str, &str)]) -> usize {
    let (mut count, mut cursor) = (0, None::<String>);
    loop {
        let mut parameters = parameters.to_vec();
        parameters.push(("limit", "100"));
        parameters.extend(cursor.as_deref().map(|cursor| ("cursor", cursor)));
        let page = user.get(&query("/v1/cards", &parameters)).ok();
        count += items(&page["items"]).len();
        cursor = page["pageInfo"]["nextCursor"].as_str().map(String::from);
        if cursor.is_none() {
            return count;
        }
    }
}

#[test]
fn nesting_a_cards_fields_and_a_lists_filters_stop_at_their_limits() {
    let stack = Stack::start();
    let user = stack.user();

    let arrays = |depth: usize| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    // Both bodies are sound but for their depth, since what is nested is ignored.
    for (depth, status) in [(127, 200), (128, 400)] {
        let bulk = format!(r#"{{"operation":"create","items":[{{"content":"Deep"}}],"more":{}}}"#, arrays(depth - 1));
        let request = user.request(Method::POST, "/v1/cards/bulk").header("content-type", "application/json");
        Reply::to(request.body(bulk)).status(status);
        // Here the levels are counted from `params`.
        let ping = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"ping","params":{{"more":{}}}}}"#, arrays(depth - 1));
        Reply::to(user.mcp_request(Method::POST, "").body(ping)).status(status);
    }

    let id = user.note("Titled");
    for sent in [512, 513] {
        assert_eq!(edit(&user, &id, json!({ "metadataTitle": "é".repeat(sent) }))["metadataTitle"], "é".repeat(512));
    }
    let hexes: Vec<_> = (10..23).map(|n| format!("#AB00{n}")).collect();
    let palette = user.save(json!({ "content": hexes.join(" "), "cardType": "palette" }));
    assert_eq!(strings(&user.card(&palette)["colors"], "hex"), hexes[..12]);

    for filter in ["style=minimal&", "hue=blue&", "hex=00f&"] {
        user.get(&format!("/v1/cards?{}", filter.repeat(24))).ok();
        user.get(&format!("/v1/cards?{}", filter.repeat(25))).refused(400, "INVALID_INPUT");
    }

    let smart = |n: usize| folder(&user, json!({ "name": format!("Smart{n}"), "kind": "smart", "query": "tea" }));
    let ids: Vec<_> = (0..9).map(smart).collect();
    for within in [None, Some(("folder", ids[8].as_str()))] {
        let search = |count: usize| {
            let named: Vec<_> = (0..count - within.iter().len()).map(|n| format!("folder:Smart{n}")).collect();
            let q = named.join(" ");
            let mut parameters = vec![("q", q.as_str())];
            parameters.extend(within);
            user.get(&query("/v1/cards", &parameters))
        };
        search(8).ok();
        search(9).refused(400, "INVALID_INPUT");
    }
}

#[test]
fn a_tools_page_a_ranking_and_the_list_of_tags_end_at_their_limits() {
    let stack = Stack::start();
    let user = stack.user();
    let tool_page = |arguments: Value| tool(&user, "list_cards", arguments).ok();

    for (added, has_more) in [(50, false), (1, true)] {
        copies(&user, added, json!({ "content": "Sand" }));
        let page = tool_page(json!({}));
        assert_eq!((items(&page["items"]).len(), &page["pageInfo"]["hasMore"]), (50, &json!(has_more)));
    }

    for field in ["content", "notes"] {
        for (sent, is_cut) in [(20_000, false), (20_001, true)] {
            let mut card = json!({ "content": "Short", "cardType": "text" });
            card[field] = json!("é".repeat(sent));
            user.save(card);
            let listed = tool_page(json!({ "limit": 1 }))["items"][0].take();
            assert!(listed[field] == "é".repeat(20_000), "{field} of {sent}");
            assert_eq!(listed["contentTruncated"] == true, is_cut, "{field} of {sent}");
        }
    }

    let tagged = |card: usize| {
        let tags: Vec<_> = (0..100).map(|n| format!("tag{card}x{n}")).collect();
        json!({ "content": "Tagged", "tags": tags })
    };
    let full: Vec<_> = (0..100).map(tagged).collect();
    for (cards, is_complete) in [(full, true), (vec![json!({ "content": "Tagged", "tags": ["last"] })], false)] {
        user.post("/v1/cards/bulk", json!({ "operation": "create", "items": cards })).ok();
        let tags = user.get("/v1/tags").ok();
        assert_eq!((items(&tags["items"]).len(), &tags["isComplete"]), (10_000, &json!(is_complete)));
    }

    let links: String = (0..1001).map(|n| format!("https://example.com/pebble/{n}\n")).collect();
    user.import(&[], links).ok();
    assert_eq!(length(&user, &[("q", "pebble"), ("sort", "relevance")]), 1000);
    assert_eq!(length(&user, &[("q", "pebble"), ("sort", "newest")]), 1001);
}

#[test]
fn meaning_alone_brings_200_cards_to_a_list_that_is_not_ranked() {
    let stack = Stack::builder().with_one_core().with_model().start();
    stack.wait_for_model();
    let user = stack.user();

    copies(&user, 201, json!({ "content": "Kyoto temples to visit in autumn" }));
    user.settle();

    assert_eq!(length(&user, &[("q", "trip to Japan"), ("mode", "semantic"), ("sort", "newest")]), 200);
    assert_eq!(length(&user, &[("q", "trip to Japan"), ("mode", "semantic"), ("sort", "relevance")]), 201);
}
