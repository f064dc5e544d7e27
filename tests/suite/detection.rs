//! Telling a card's type from what was saved.

use serde_json::{Value, json};
use teak_tests::{Stack, User, strings};

/// Saves a card, checks its type, and gives it.
#[track_caller]
fn saved_as(user: &User, kind: &str, body: Value) -> Value {
    let reply = user.post("/v1/cards", body.clone());
    assert_eq!(reply.body["card"]["type"], kind, "{body} gave {}", reply.text);
    reply.body["card"].clone()
}

#[test]
fn an_explicit_type_wins() {
    let stack = Stack::start();
    let user = stack.user();
    for content in ["https://example.com/a", " \"In marks\" ", "#0F4C81 #FF5500", "  ", ""] {
        let card = saved_as(&user, "text", json!({ "content": content, "cardType": "text" }));
        assert_eq!((&card["content"], &card["url"]), (&json!(content), &Value::Null));
    }
    for (kind, content, url) in [
        ("quote", "No marks at all", None),
        ("quote", "As seen on https://example.com/b today", Some("https://example.com/b")),
        ("link", "\"See https://example.com/c for more\"", Some("https://example.com/c")),
        ("palette", "The door is #0F4C81 like https://example.com/d", Some("https://example.com/d")),
    ] {
        assert_eq!(saved_as(&user, kind, json!({ "content": content, "cardType": kind }))["url"], json!(url));
    }
    for body in [
        json!({ "content": "The door", "cardType": "palette", "notes": "painted #0F4C81" }),
        json!({ "content": "The door", "cardType": "palette", "tags": ["#0F4C81"] }),
    ] {
        assert_eq!(strings(&saved_as(&user, "palette", body)["colors"], "hex"), ["#0F4C81"]);
    }
}

#[test]
fn every_pair_of_marks_makes_a_quote() {
    let stack = Stack::start();
    let user = stack.user();
    for pair in "\"\" '' `` ＂＂ “” „“ ‘’ ‚‘ ❝❞ ❛❜ «» ‹› ｢｣ 「」 『』 《》 〈〉 〝〞 ﹁﹂ ﹃﹄".split(' ')
    {
        let marks: Vec<char> = pair.chars().collect();
        let card = saved_as(&user, "quote", json!({ "content": format!("{}Measure twice{}", marks[0], marks[1]) }));
        assert_eq!(card["content"], "Measure twice", "{pair}");
    }
}

#[test]
fn a_quote_loses_its_marks_and_keeps_its_tail() {
    let stack = Stack::start();
    let user = stack.user();
    for (content, stored) in [
        ("  \"Measure twice\"\n", "Measure twice"),
        ("\"Measure twice\".", "Measure twice."),
        ("“Measure twice”?!", "Measure twice?!"),
        ("\"Measure\ntwice\"", "Measure\ntwice"),
        ("\"«Measure twice»\"", "Measure twice"),
        ("\"Say \"when\" please\"", "Say \"when\" please"),
        ("\"Left\" - \"Right\"", "Left\" - \"Right"),
        ("'It's level'", "It's level"),
        ("\"Read https://example.com/a first\"", "Read https://example.com/a first"),
        ("\"#0F4C81 and #FF5500\"", "#0F4C81 and #FF5500"),
    ] {
        assert_eq!(saved_as(&user, "quote", json!({ "content": content }))["content"], stored);
    }
    for tail in ["— Ada", "- Ada", "– Ada", "― Ada", "~ Ada", "(Ada)", "[Ada]", "{Ada}"] {
        let card = saved_as(&user, "quote", json!({ "content": format!("\"Measure twice\" {tail}") }));
        assert_eq!(card["content"], format!("Measure twice {tail}"));
    }
}

#[test]
fn an_address_anywhere_makes_a_link() {
    let stack = Stack::start();
    let user = stack.user();
    for (content, url) in [
        (" https://example.com/a\n", "https://example.com/a"),
        ("http://example.com/b?c=1#d", "http://example.com/b?c=1#d"),
        ("  Read https://example.com/e then https://example.com/f ", "https://example.com/e"),
        ("Plans:\nhttps://example.com/shed.pdf\nfor spring", "https://example.com/shed.pdf"),
        ("https://example.com/photo.png", "https://example.com/photo.png"),
        ("#0F4C81 #FF5500 from https://example.com/g", "https://example.com/g"),
        ("\"Good\" says https://example.com/h", "https://example.com/h"),
    ] {
        let card = saved_as(&user, "link", json!({ "content": content }));
        assert_eq!((&card["url"], &card["content"]), (&json!(url), &json!(content.trim())));
    }
    let card = saved_as(&user, "link", json!({ "url": " https://Example.com/As%2fSent/?utm_source=x " }));
    assert_eq!(card["url"], "https://Example.com/As%2fSent/?utm_source=x");
    assert_eq!(card["content"], card["url"]);
    let card = saved_as(&user, "link", json!({ "url": "https://example.com/i", "content": "\"In marks\"" }));
    assert_eq!(card["content"], "\"In marks\"");
}

#[test]
fn colors_make_a_palette() {
    let stack = Stack::start();
    let user = stack.user();
    for (body, hexes) in [
        (json!({ "content": "#0f4c81" }), "#0F4C81"),
        (json!({ "content": "#f50, #0f4c81; #abc\n#111 #FF5500" }), "#FF5500 #0F4C81 #AABBCC #111111"),
        (json!({ "content": "#f508 #0f4c8180" }), "#FF550088 #0F4C8180"),
        (json!({ "content": "rgb(15, 76, 129), hsl(120, 100%, 50%)" }), "#0F4C81 #00FF00"),
        (json!({ "content": "red, navy" }), "#FF0000 #000080"),
        (json!({ "content": "The door is #0F4C81 and the frame #FF5500" }), "#0F4C81 #FF5500"),
        (json!({ "content": "The door is #0F4C81", "notes": "and the frame #FF5500" }), "#0F4C81 #FF5500"),
        (json!({ "content": "The door is #0F4C81", "tags": ["#FF5500"] }), "#0F4C81 #FF5500"),
        (json!({ "content": "The door is #0F4C81", "tags": ["house colors"] }), "#0F4C81"),
        (json!({ "content": "A palette built on #0F4C81" }), "#0F4C81"),
        (json!({ "content": "A swatch of navy for the hall" }), "#000080"),
        (json!({ "content": "The new colorway is #0F4C81" }), "#0F4C81"),
        (json!({ "content": "Our brand colors start from #0F4C81" }), "#0F4C81"),
    ] {
        assert_eq!(strings(&saved_as(&user, "palette", body)["colors"], "hex").join(" "), hexes);
    }
    let many: Vec<_> = (10..25).map(|n| format!("#AB00{n}")).collect();
    let card = saved_as(&user, "palette", json!({ "content": many.join(" ") }));
    assert_eq!(strings(&card["colors"], "hex"), many[..12]);
}

#[test]
fn a_color_is_named_by_its_label_its_variable_or_css() {
    let stack = Stack::start();
    let content = "Primary: #0F4C81\n--page-background: #fafaf0\nAccent - red\n#AB0012\n#000080";

    let card = saved_as(&stack.user(), "palette", json!({ "content": content }));

    let colors = card["colors"].as_array().unwrap();
    let expected = [
        json!({ "hex": "#0F4C81", "name": "Primary" }),
        json!({ "hex": "#FAFAF0", "name": "Page Background" }),
        json!({ "hex": "#FF0000", "name": "Accent" }),
        json!({ "hex": "#AB0012" }),
    ];
    assert_eq!(colors[..4], expected);
    assert_eq!(colors[4]["name"].as_str().unwrap().to_lowercase(), "navy");
}

#[test]
fn a_palette_can_be_edited_and_keeps_one_to_twelve_colors() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.save(json!({ "content": "#0F4C81 #AABBCC" }));
    let path = format!("/v1/cards/{id}");

    for (edit, hexes) in [
        (json!({ "addColors": ["f50"] }), "#0F4C81 #AABBCC #FF5500"),
        (json!({ "addColors": ["#ff5500"], "removeColors": ["#010203"] }), "#0F4C81 #AABBCC #FF5500"),
        (json!({ "addColors": ["#FF5500"], "removeColors": ["abc", "#FF5500"] }), "#0F4C81 #FF5500"),
    ] {
        assert_eq!(strings(&user.patch(&path, edit).ok()["colors"], "hex").join(" "), hexes);
    }
    let eleven: Vec<_> = (10..21).map(|n| format!("#AB00{n}")).collect();
    for edit in [
        json!({ "addColors": [] }),
        json!({ "removeColors": [] }),
        json!({ "addColors": ["#010203", "not a color"] }),
        json!({ "addColors": eleven }),
        json!({ "removeColors": ["#0F4C81", "#FF5500"] }),
    ] {
        user.patch(&path, edit).refused(400, "INVALID_INPUT");
    }
    assert_eq!(strings(&user.card(&id)["colors"], "hex"), ["#0F4C81", "#FF5500"]);
}

#[test]
fn everything_else_is_text_and_is_kept_as_sent() {
    let stack = Stack::start();
    let user = stack.user();
    for content in [
        "  Call the plumber \r\n",
        "\"Measure twice\" is what she said",
        "She said \"measure twice\"",
        "\"Never closed",
        "«Marks that differ”",
        "\"",
        "example.com",
        "See www.example.com/guide",
        "ftp://example.com/file",
        "Addresses start with https:// as a rule",
        "The door is #0F4C81",
        "The door is #0F4C81 and so is the gate: #0f4c81",
        "A red kite in a blue sky",
        "A palette knife for the icing",
        "#123",
        "Fixed in #123 and #4567",
        "#abcde #abcdefa",
    ] {
        let card = saved_as(&user, "text", json!({ "content": content }));
        assert_eq!((&card["content"], &card["url"], &card["colors"]), (&json!(content), &Value::Null, &json!([])));
    }
}

#[test]
fn new_content_keeps_the_colours_that_were_edited_by_hand() {
    let stack = Stack::start();
    let user = stack.user();
    let card = format!("/v1/cards/{}", user.save(json!({ "content": "#111111 #222222 #333333" })));
    user.patch(&card, json!({ "addColors": ["f50"], "removeColors": ["111"] })).ok();

    let edited = user.patch(&card, json!({ "content": "#111111 #222222 #444444" })).ok();
    assert_eq!(teak_tests::strings(&edited["colors"], "hex"), ["#222222", "#444444", "#FF5500"]);
}

#[test]
fn the_longest_runs_of_one_mark_are_saved() {
    let stack = Stack::start();
    let user = stack.user();
    for run in ["a&", "[[", "red ", "\"", "http://", ": ", "rgb("] {
        user.save(json!({ "content": format!("End. {}", run.repeat(500_000 / run.len())) }));
    }
    assert_eq!(user.find("end").len(), 7);
}
