//! Search by words, and the grammar of `q`.

use std::collections::HashMap;

use serde_json::{Value, json};
use teak_tests::{Stack, User, eventually, query, strings};

const KEYWORD: &str = "mode=keyword";

/// An account whose cards have short names, so that a table can say which ones it expects.
pub struct Shelf {
    pub user: User,
    names: HashMap<String, &'static str>,
}

impl Shelf {
    pub fn new(stack: &Stack) -> Self {
        Self { user: stack.user(), names: HashMap::new() }
    }

    #[track_caller]
    pub fn add(&mut self, name: &'static str, card: Value) -> String {
        let id = self.user.save(card);
        self.names.insert(id.clone(), name);
        id
    }

    #[track_caller]
    pub fn note(&mut self, name: &'static str, content: &str) -> String {
        self.tagged(name, content, &[])
    }

    #[track_caller]
    pub fn tagged(&mut self, name: &'static str, content: &str, tags: &[&str]) -> String {
        self.add(name, json!({ "content": content, "cardType": "text", "tags": tags }))
    }

    #[track_caller]
    pub fn edit(&self, id: &str, change: Value) {
        self.user.patch(&format!("/v1/cards/{id}"), change).ok();
    }

    #[track_caller]
    pub fn favorite(&self, id: &str) {
        self.user.patch(&format!("/v1/cards/{id}/favorite"), json!({ "isFavorited": true })).ok();
    }

    #[track_caller]
    pub fn trash(&self, id: &str) {
        self.user.delete(&format!("/v1/cards/{id}")).status(204);
    }

    /// The names on a page, in its order.
    #[track_caller]
    pub fn names(&self, page: &Value) -> Vec<&'static str> {
        strings(&page["items"], "id").iter().map(|id| self.names.get(id).copied().unwrap_or("a stranger")).collect()
    }

    /// The page for `q`, with `parameters` as they would stand in a URL.
    #[track_caller]
    pub fn search(&self, parameters: &str, q: &str) -> Value {
        self.user.get(&search_path(parameters, q)).ok()
    }

    /// Each case is a `q` and the names that it finds, in any order.
    #[track_caller]
    pub fn finds(&self, parameters: &str, cases: &[(&str, &str)]) {
        self.check(cases, parameters, |q| search_path(parameters, q));
    }

    /// Each case is a query string and the names that it lists, in any order.
    #[track_caller]
    pub fn lists(&self, cases: &[(&str, &str)]) {
        self.check(cases, "a list", |parameters| format!("/v1/cards?{parameters}"));
    }

    /// Reports every wrong case at once.
    #[track_caller]
    fn check(&self, cases: &[(&str, &str)], context: &str, path: impl Fn(&str) -> String) {
        let mut faults = Vec::new();
        for &(case, expected) in cases {
            let reply = self.user.get(&path(case));
            if reply.status != 200 {
                faults.push(format!("`{case}` answered {}: {}", reply.status, reply.text));
                continue;
            }
            let mut found = self.names(&reply.body);
            let mut expected: Vec<_> = expected.split_whitespace().collect();
            found.sort_unstable();
            expected.sort_unstable();
            if found != expected {
                faults.push(format!("`{case}` gave {found:?}, not {expected:?}"));
            }
        }
        assert!(faults.is_empty(), "with {context}:\n{}", faults.join("\n"));
    }
}

fn search_path(parameters: &str, q: &str) -> String {
    format!("{}&{parameters}", query("/v1/cards", &[("q", q)]))
}

#[test]
fn operators_bind_as_minus_then_space_then_or() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    shelf.note("tea", "green tea");
    shelf.note("coffee", "black coffee");
    shelf.note("both", "tea or coffee");
    shelf.note("milky", "black tea with milk");

    let cases = [
        ("tea", "tea both milky"),
        ("black tea", "milky"),
        ("tea black", "milky"),
        ("tea cocoa", ""),
        ("tea -milk", "tea both"),
        ("-tea", "coffee"),
        ("-tea -coffee", ""),
        ("green OR coffee", "tea coffee both"),
        ("tea or coffee", "both"),
        ("green OR black tea", "tea milky"),
        ("black coffee OR green", "coffee tea"),
        ("black (coffee OR green)", "coffee"),
        ("green OR -tea", "tea coffee"),
        ("-black coffee OR milk", "both milky"),
        ("-(green OR milk)", "coffee both"),
        ("-(black tea)", "tea coffee both"),
        ("((green) OR (black (milk OR cocoa)))", "tea milky"),
    ];
    for parameters in [KEYWORD, "mode=keyword&sort=relevance", "mode=hybrid&sort=relevance", "mode=semantic"] {
        shelf.finds(parameters, &cases);
        assert_eq!(shelf.search(parameters, "tea")["searchMode"], "keyword", "the model is off");
    }
}

#[test]
fn a_phrase_matches_its_exact_words_in_order() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    shelf.note("shoes", "New Running Shoes for winter");
    shelf.note("apart", "shoes made for running in winter");
    shelf.note("said", "She said \"hello there\" twice, tag:old OR not");

    let cases = [
        ("running shoes", "shoes apart"),
        (r#""running shoes""#, "shoes"),
        ("“running shoes”", "shoes"),
        (r#""running shoes"#, "shoes"),
        (r#""shoes running""#, ""),
        (r#""run shoe""#, ""),
        (r#"winter -"running shoes""#, "apart"),
        (r#""running shoes" OR "made for""#, "shoes apart"),
        (r#""said \"hello there\" twice""#, "said"),
        (r#""twice \"hello there\" said""#, ""),
        (r#""tag:old OR not""#, "said"),
    ];
    shelf.finds(KEYWORD, &cases);
}

#[test]
fn every_qualifier_narrows_the_search() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    shelf.add("hub", json!({ "url": "https://www.forge.example/rust", "tags": ["Design", "code"] }));
    shelf.add("lab", json!({ "url": "https://lab.example/inkscape", "tags": ["design"] }));
    shelf.add("gist", json!({ "url": "https://gist.forge.example/snippet" }));
    shelf.add("clip", json!({ "content": "Total due on design", "sourceUrl": "https://forge.example/blog" }));
    let saying = shelf.add("saying", json!({ "content": "“Less, but better”", "tags": ["deep work"] }));
    shelf.add("colors", json!({ "content": "#112233 #FF5500" }));
    shelf.favorite(&saying);

    let cases = [
        ("tag:design", "hub lab"),
        ("TAG:DESIGN", "hub lab"),
        ("#design", "hub lab"),
        ("tag:des", ""),
        (r#"tag:"deep work""#, "saying"),
        ("tag:design tag:code", "hub"),
        ("tag:design -tag:code", "lab"),
        ("design -#design", "clip"),
        ("#112233", "colors"),
        ("type:link", "hub lab gist"),
        ("Type:links", "hub lab gist"),
        ("type:quote type:palette", "saying colors"),
        ("-type:link -type:text", "saying colors"),
        ("type:link inkscape", "lab"),
        ("site:forge.example", "hub clip"),
        ("site:gist.forge.example", "gist"),
        ("site:forge.example site:lab.example", "hub clip lab"),
        ("-site:forge.example", "lab gist saying colors"),
        ("(site:forge.example OR site:lab.example) -type:text", "hub lab"),
        ("is:fav OR #code", "saying hub"),
        ("type:quote -is:fav", ""),
    ];
    shelf.finds(KEYWORD, &cases);
    for spelling in ["fav", "favs", "favorite", "favorites", "favourite", "favourites", "starred"] {
        shelf.finds(KEYWORD, &[(format!("is:{spelling}").as_str(), "saying")]);
    }

    // No card has these, so each matches nothing and its negation everything.
    let prices = ["price:<100", "price:>20", "price:<=5", "price:>=5", "price:=9.99"];
    let others = ["is:pinned", "is:done", "is:todo", r#"folder:"Reading list""#, r#"text:"total due""#];
    for qualifier in prices.into_iter().chain(others) {
        let negated = format!("-{qualifier}");
        shelf.finds(KEYWORD, &[(qualifier, ""), (negated.as_str(), "hub lab gist clip saying colors")]);
    }
    shelf.finds(KEYWORD, &[("price:>20 price:<100", ""), (r#"mood:"calm sea""#, "")]);
}

#[test]
fn hidden_cards_show_only_where_their_tag_is_named() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    shelf.tagged("open", "walrus in the open", &["zoo"]);
    shelf.tagged("diary", "walrus diary", &["secret", "zoo"]);
    shelf.tagged("ledger", "walrus ledger", &["secret"]);
    shelf.tagged("gift", "walrus gift", &["Hidden"]);

    let cases = [
        ("walrus", "open"),
        ("secret", ""),
        ("#zoo", "open"),
        ("#secret", "diary ledger"),
        ("walrus tag:hidden", "gift"),
        ("#secret #zoo", "diary"),
        ("#secret -diary", "ledger"),
        ("-tag:hidden", "open"),
        ("walrus -#secret", "open"),
        ("-(#hidden OR gift)", "open"),
        ("#hidden OR walrus", "gift open"),
        ("(#secret ledger) OR walrus", "ledger open"),
        ("walrus (#secret OR #hidden)", "diary ledger gift"),
    ];
    shelf.finds(KEYWORD, &cases);
    shelf.finds("sort=relevance", &cases);
    shelf.lists(&[("", "open"), ("tag=zoo", "open"), ("tag=HIDDEN", "gift"), ("tag=secret&q=diary", "diary")]);
    assert_eq!(shelf.search(KEYWORD, "#hidden")["items"][0]["isHidden"], true);
}

#[test]
fn is_archived_opens_the_archive_unless_the_parameter_says_otherwise() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    shelf.note("apple", "fresh apple");
    shelf.note("pear", "fresh pear");
    for (name, content) in [("cider", "old apple"), ("perry", "old pear")] {
        let id = shelf.note(name, content);
        shelf.edit(&id, json!({ "isArchived": true }));
    }

    let either = "is:archived OR apple";
    let cases = [
        ("apple", "apple"),
        ("is:archived", "cider perry"),
        ("is:archive apple", "cider"),
        ("-is:archived", "apple pear"),
        (either, "apple cider perry"),
    ];
    shelf.finds(KEYWORD, &cases);
    shelf.finds("archived=exclude", &[("is:archived", ""), (either, "apple")]);
    shelf.finds("archived=only", &[("apple", "cider"), (either, "cider perry")]);
    let cases = [("apple", "apple cider"), ("is:archived", "cider perry"), ("-is:archived", "apple pear")];
    shelf.finds("archived=include", &cases);
}

#[test]
fn words_are_found_in_any_script_case_accent_and_inflection() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    shelf.note("zh", "我周末在家学习Rust编程");
    shelf.note("ja", "東京でラーメンを食べました");
    shelf.note("th", "ฉันชอบกินข้าวผัด");
    shelf.note("ru", "Поездка в Москву");
    shelf.note("fr", "Crème brûlée at the Café");
    shelf.note("en", "He runs between libraries");
    let german = "Die alten Häuser in unserer Straße wurden im letzten Sommer sorgfältig renoviert, und die Nachbarn \
        freuen sich darüber, dass die Gärten jetzt wieder für alle Kinder geöffnet sind.";
    shelf.note("de", german);

    let cases = [
        ("学习", "zh"),
        ("编程", "zh"),
        ("家", "zh"),
        ("Rust", "zh"),
        ("天气", ""),
        ("习学", ""),
        ("ラーメン", "ja"),
        ("東京", "ja"),
        ("京都", ""),
        ("ข้าวผัด", "th"),
        ("ПОЕЗДКА", "ru"),
        ("creme BRULEE", "fr"),
        ("cafe\u{301}", "fr"),
        (r#""creme brulee""#, "fr"),
        ("rüns", "en"),
        ("running library", "en"),
        ("betw", ""),
        ("Haus", "de"),
    ];
    shelf.finds(KEYWORD, &cases);
}

#[test]
fn ordinary_text_is_never_mistaken_for_syntax() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    let cow = shelf.note("cow", "copy-on-write in C++, see https://example.com/a?b=1");
    shelf.note("loose", "write on every copy in C#");
    shelf.note("plain", "pointers in C");
    shelf.note("keys", "type:banana is:ripe price:cheap flavour:sweet");
    shelf.note("sql", "Robert'); DROP TABLE cards;-- AND NEAR NOT o'clock");

    let cases = [
        ("copy-on-write", "cow"),
        ("\"copy-on-write", "cow"),
        ("copy -copy-on-write", "loose"),
        ("https://example.com/a?b=1", "cow"),
        ("C++", "cow"),
        ("c#", "loose"),
        ("C", "plain"),
        ("type:banana", "keys"),
        ("is:ripe", "keys"),
        ("price:cheap", "keys"),
        ("flavour:sweet", "keys"),
        ("DROP TABLE cards;--", "sql"),
        ("AND NEAR NOT", "sql"),
        ("o'clock", "sql"),
        ("point*", ""),
        ("point%", ""),
        ("tag:%", ""),
        ("site:%", ""),
        (r#"tag:"x' OR '1'='1""#, ""),
    ];
    shelf.finds(KEYWORD, &cases);

    // What these find is open, but none is an error.
    let scraps = r#"" "" ( ) () )( (copy copy) - -- -( OR # tag: like: mood: \ "\ * ' ^copy a:* a&b|!c <-> {a}:b 🙂"#;
    let twice = format!("like:{cow} like:{cow}");
    for q in scraps.split(' ').chain(["copy OR", "OR OR copy", "NEAR(a b)", "' OR 1=1 --", scraps, twice.as_str()]) {
        for sort in ["sort=newest", "sort=relevance"] {
            let reply = shelf.user.get(&search_path(sort, q));
            assert_eq!(reply.status, 200, "`{q}`: {}", reply.text);
        }
    }
}

#[test]
fn every_field_is_searched_and_the_index_follows_each_change() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    let card = json!({ "url": "https://example.com/otter", "content": "badger", "notes": "heron", "tags": ["newt"] });
    let id = shelf.add("card", card);
    shelf.edit(&id, json!({ "metadataTitle": "stoat" }));
    stack.user().note("otter badger heron newt stoat");
    shelf.finds(KEYWORD, &[("otter badger heron newt stoat", "card"), ("badger -heron", "")]);

    let edits = [
        (json!({ "url": "https://example.com/lynx" }), "otter", "lynx"),
        (json!({ "content": "marten" }), "badger", "marten"),
        (json!({ "notes": "egret" }), "heron", "egret"),
        (json!({ "tags": ["toad"] }), "newt", "toad"),
        (json!({ "metadataTitle": "weasel" }), "stoat", "weasel"),
        (json!({ "notes": null }), "egret", "lynx marten toad weasel"),
    ];
    for (change, old, new) in edits {
        shelf.edit(&id, change);
        shelf.finds(KEYWORD, &[(old, ""), (new, "card")]);
    }
    for (operation, found) in [("addTags", "card"), ("removeTags", "")] {
        let bulk = json!({ "operation": operation, "items": [{ "cardId": id, "tags": ["vole"] }] });
        shelf.user.post("/v1/cards/bulk", bulk).ok();
        shelf.finds(KEYWORD, &[("vole", found), ("#vole", found)]);
    }

    shelf.trash(&id);
    shelf.lists(&[("q=marten", ""), ("q=marten&trashed=true", "card")]);
    shelf.user.post(&format!("/v1/cards/{id}/restore"), json!({})).status(204);
    shelf.lists(&[("q=marten", "card"), ("q=marten&trashed=true", "")]);
}

#[test]
fn a_very_long_note_is_searched_as_a_whole() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    let words: Vec<_> = (0..63_000).map(|n| format!("w{n:06}")).collect();
    shelf.note("long", &words.join(" "));
    shelf.note("short", "w000000");

    let cases = [
        ("w000000 w031000 w062999", "long"),
        ("w000000 -w062999", "short"),
        ("w062999 -w000000", ""),
        (r#""w062997 w062998 w062999""#, "long"),
        (r#""w062999 w062998""#, ""),
        (r#""w040000 w040002""#, ""),
        (r#"w000000 -"w050000 w050001""#, "short"),
    ];
    shelf.finds(KEYWORD, &cases);
    shelf.finds("mode=keyword&sort=relevance", &cases);
    // Where an index is likely to run out of positions, or to begin a new part.
    for seam in [4_096, 8_000, 8_192, 10_000, 16_000, 16_383, 32_768] {
        let phrase = format!("\"{}\"", words[seam - 3..seam + 3].join(" "));
        shelf.finds(KEYWORD, &[(phrase.as_str(), "long")]);
    }
}

#[test]
fn relevance_favours_a_card_about_the_word_and_a_rare_word() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    let aside = format!("{}compost", "notes from a long meeting about other matters ".repeat(8));
    shelf.note("aside", &aside);
    shelf.note("about", "compost needs air, and good compost smells sweet");
    shelf.note("aside", &aside);
    for name in ["common", "common", "rare", "common", "common", "common"] {
        shelf.note(name, if name == "rare" { "quokka photo" } else { "garden photo" });
    }

    let ranked = |q: &str| shelf.names(&shelf.search("mode=keyword&sort=relevance", q));
    assert_eq!(ranked("compost"), ["about", "aside", "aside"]);
    assert_eq!(ranked("garden OR quokka"), ["rare", "common", "common", "common", "common", "common"]);
    assert_eq!(shelf.names(&shelf.search(KEYWORD, "compost")), ["aside", "about", "aside"], "newest is the default");
}

#[test]
fn a_word_counts_no_more_in_a_card_whose_language_is_rare() {
    let stack = Stack::builder().on_sqlite().start();
    let mut shelf = Shelf::new(&stack);
    shelf.note("about", "Python tips: the python tips that I use");
    shelf.note(
        "aside",
        "Wir haben gestern lange über die vielen Python Tips gesprochen und sind dann nach Hause gegangen.",
    );
    for _ in 0..4 {
        shelf.note("other", "garden photo");
    }

    assert_eq!(shelf.names(&shelf.search("mode=keyword&sort=relevance", "python tips")), ["about", "aside"]);
}

#[test]
fn an_index_is_merged_once_writes_have_ceased_and_finds_the_same() {
    let stack = Stack::builder().on_sqlite().start();
    let user = stack.user();
    let note = |number: usize| (0..1500).map(|word| format!("n{number}w{word} ")).collect::<String>() + "shared";
    let ids: Vec<_> = (0..31).map(|number| user.note(&note(number))).collect();

    eventually("one segment", || (stack.rows_in("(SELECT DISTINCT segid FROM card_words_idx)") == 1).then_some(()));
    assert_eq!((user.find("n7w1499"), user.find("shared").len()), (vec![ids[7].clone()], 31));
    stack.admin().cli(&["admin", "check"]).ok();
}

#[test]
fn a_query_is_served_up_to_each_limit_and_refused_beyond_it() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.note("w0");
    let terms = |count: usize, glue: &str| (0..count).map(|n| format!("w{n}")).collect::<Vec<_>>().join(glue);
    let nested = |depth: usize| format!("{}w0{}", "(".repeat(depth), ")".repeat(depth));

    assert!(user.find(&"é".repeat(4096)).is_empty());
    assert!(user.find(&terms(128, " ")).is_empty());
    for q in [terms(128, " OR "), terms(128, " -"), nested(32)] {
        assert_eq!(user.find(&q), [id.as_str()]);
    }
    for q in ["é".repeat(4097), terms(129, " "), "a ".repeat(10_000), nested(33), nested(1000), "-(".repeat(1000)] {
        let over_rest = user.get(&search_path(KEYWORD, &q)).refused(400, "INVALID_INPUT");
        let over_mcp = user.call("teak_v1_search_cards", json!({ "q": q })).refused(400, "INVALID_INPUT");
        assert!(over_rest.starts_with("q:") && over_mcp.starts_with("q:"), "{over_rest} / {over_mcp}");
    }
    assert!(user.get("/v1/cards?q=a%00b").refused(400, "INVALID_INPUT").contains("NUL"));
}
