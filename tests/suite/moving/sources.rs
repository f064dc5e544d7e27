//! What is kept from each source, and that a second import of it adds nothing.

use serde_json::{Value, json};
use teak_tests::{Stack, User, strings};

use super::{MILLISECONDS, SECONDS, anchor, bookmarks, card_with, counts, in_folder, library, packed, remarks};
use crate::{
    folders::named,
    oauth::text,
    pages::TIDES,
    pins::{assert_holds, trash},
    samples::{RED, png, stored, zipped},
};

const DATE: &str = "2021-03-14T15:09:00Z";

/// Imports a file into a new account, and then again under its source's name. `expected` has some fields of each card,
/// under what [`card_with`] finds it by. Of `notes` and `article` it has a part.
#[track_caller]
fn assert_keeps(stack: &Stack, source: &str, file: impl AsRef<[u8]>, expected: Value) -> User {
    let (user, expected) = (stack.user(), expected.as_object().unwrap());

    let import = user.import(&[], &file).ok();

    let [created, skipped, failed] = counts(&import);
    assert_eq!((text(&import, "source"), created as usize, failed), (source, expected.len(), 0), "{import}");
    let cards = library(&user);
    for (part, fields) in expected {
        let card = card_with(&cards, part);
        for (field, value) in fields.as_object().unwrap() {
            let is_kept = match field.as_str() {
                "notes" => text(card, "notes").contains(value.as_str().unwrap()),
                "article" => user.text(text(card, "id"), "article").contains(value.as_str().unwrap()),
                _ => card.get(field) == Some(value),
            };
            assert!(is_kept, "{source}: {field} is not {value} in {card}");
        }
    }
    assert_eq!(counts(&user.import(&[("source", source)], &file).ok()), [0, created + skipped, 0], "{source}");
    assert_eq!(library(&user), cards, "{source}");
    user
}

#[test]
fn bookmarks_keep_their_dates_tags_folders_and_notes_in_each_dialect() {
    let stack = Stack::start();
    let browser = format!(
        r#"<dt><a href="https://example.com/a?x=1&amp;y=2" add_date="{SECONDS}" tags="sea,Two Words">Tide &amp; time</a>
        <DD>Read &lt;slowly&gt;
        <DT><A HREF="https://example.com/fine" ADD_DATE="{SECONDS}000000"></A>"#
    );
    let linkding = format!(
        r#"<DT><A HREF="https://example.com/ding" ADD_DATE="{SECONDS}" PRIVATE="1" TOREAD="1"
        TAGS="sea,linkding:bookmarks.archived">Ding</A>
        <DD>What the page says[linkding-notes]What I say[/linkding-notes]"#
    );
    let expected = json!({
        "/a?x=1&y=2": {
            "type": "link", "content": "Tide & time", "tags": ["sea", "Two Words"], "notes": "Read <slowly>",
            "folders": ["Work / Design"], "createdAt": MILLISECONDS, "savedAt": MILLISECONDS,
        },
        "/fine": { "content": "https://example.com/fine", "createdAt": MILLISECONDS },
        "/ding": { "tags": ["sea", "toread"], "isArchived": true, "notes": "What I say", "folders": [] },
    });
    assert_keeps(
        &stack,
        "bookmarks",
        bookmarks([in_folder("Work", &in_folder("Design", &browser)), linkding]),
        expected,
    );

    let pocket = format!(
        r#"<!DOCTYPE html><title>Pocket Export</title>
        <h1>Unread</h1><ul><li><a href="https://example.com/new" time_added="{SECONDS}" tags="a,b">New</a></li></ul>
        <h1>Read Archive</h1><ul><li><a href="https://example.com/old" time_added="1" tags="">Old</a></li></ul>"#
    );
    let expected = json!({
        "/new": { "tags": ["a", "b"], "createdAt": MILLISECONDS, "isArchived": false, "folders": [] },
        "/old": { "isArchived": true },
    });
    let user = assert_keeps(&stack, "bookmarks", &pocket, expected);
    assert_eq!(counts(&user.import(&[("source", "pocket")], pocket).ok()), [0, 2, 0]);
}

#[test]
fn tables_and_lists_keep_what_their_columns_say() {
    let stack = Stack::start();
    let raindrop = format!(
        "id,title,note,excerpt,url,folder,tags,created,cover,highlights,favorite\n\
        1,Rain,Mine,Theirs,https://example.com/rain,Work/Design,\"sea, sky\",{DATE},,\
        \"Highlight:First words\nNote:Why\n\nHighlight:Last words\",yes\n\
        2,,,,https://example.com/drop,,,{SECONDS},,\"One\n\nTwo\",false\n"
    );
    let expected = json!({
        "/rain": {
            "content": "Rain", "notes": "Mine", "folders": ["Work / Design"], "tags": ["sea", "sky"],
            "isFavorited": true, "createdAt": MILLISECONDS,
            "highlights": [["First words", "Why"], ["Last words", null]],
        },
        "/drop": {
            "content": "https://example.com/drop", "isFavorited": false, "createdAt": MILLISECONDS,
            "highlights": [["One", null], ["Two", null]],
        },
    });
    assert_keeps(&stack, "raindrop", raindrop, expected);

    let instapaper = format!(
        "URL,Title,Selection,Folder,Timestamp,Tags\n\
        https://example.com/star,Star,,Starred,{SECONDS},\"[\"\"sea\"\"]\"\n\
        https://example.com/old,Old,,Archive,{SECONDS},[]\n\
        https://example.com/filed,Filed,,Boats,{SECONDS},[]\n"
    );
    let expected = json!({
        "/star": { "isFavorited": true, "tags": ["sea"], "folders": [], "createdAt": MILLISECONDS },
        "/old": { "isArchived": true, "tags": [], "folders": [] },
        "/filed": { "folders": ["Boats"], "isArchived": false },
    });
    assert_keeps(&stack, "instapaper", instapaper, expected);

    let readwise = "Title,URL,ID,Document tags,Saved date,Reading progress,Location,Seen\n\
        Done,https://example.com/done,1,\"['sea', 'two words']\",2021-03-14 15:09:00+00:00,1,archive,True\n\
        Best,https://example.com/best,3,\"['favorite', 'sea']\",2021-03-14 15:09:00+00:00,0.99,shortlist,True\n\
        Later,https://example.com/later,2,,2021-03-14 15:09:00+00:00,0,later,False\n";
    let expected = json!({
        "/done": { "tags": ["sea", "two words"], "isRead": true, "isArchived": true, "createdAt": MILLISECONDS },
        "/best": { "tags": ["sea"], "isFavorited": true, "isRead": true, "folders": ["Shortlist"] },
        "/later": { "isRead": false, "isArchived": false },
    });
    assert_keeps(&stack, "readwise", readwise, expected);

    let table =
        format!("Name,Shelf mark,Link,Tags,Notes,Date\nOurs,B12,https://example.com/ours,\"a, b\",Mine,{DATE}\n");
    let expected = json!({ "content": "Ours", "tags": ["a", "b"], "notes": "Mine", "createdAt": MILLISECONDS });
    assert_keeps(&stack, "csv", table, json!({ "/ours": expected }));

    let list = "https://example.com/one\r\n\r\n  http://example.org/two?a=1,2  \r\n";
    let expected = json!({ "/one": { "content": "https://example.com/one" }, "/two?a=1,2": { "type": "link" } });
    assert_keeps(&stack, "links", list, expected);
}

#[test]
fn json_exports_keep_their_states_articles_and_highlights() {
    let stack = Stack::start();
    let pinboard = json!([{
        "href": "https://example.com/pin", "description": "Pin", "extended": "Mine", "time": DATE, "shared": "no",
        "toread": "yes", "tags": "sea sky",
    }]);
    let expected = json!({
        "content": "Pin", "notes": "Mine", "tags": ["sea", "sky", "toread"], "createdAt": MILLISECONDS,
        "isRead": false,
    });
    assert_keeps(&stack, "pinboard", pinboard.to_string(), json!({ "/pin": expected }));

    let wallabag = json!([{
        "is_archived": 1, "is_starred": 1, "tags": ["sea"], "id": 1, "title": "Bag", "url": "https://example.com/bag",
        "content": format!("<p>{TIDES}</p>"), "created_at": "2021-03-14T16:09:00+0100", "mimetype": "text/html",
        "annotations": [{ "text": "Mine", "quote": "The spring tide" }], "reading_time": 1,
        "domain_name": "example.com",
    }]);
    let expected = json!({
        "isArchived": true, "isFavorited": true, "tags": ["sea"], "createdAt": MILLISECONDS, "article": TIDES,
        "highlights": [["The spring tide", "Mine"]],
    });
    assert_keeps(&stack, "wallabag", wallabag.to_string(), json!({ "/bag": expected }));

    let link = json!({
        "name": "Warden", "url": "https://example.com/warden", "tags": [{ "name": "sea" }], "createdAt": DATE,
        "textContent": TIDES,
    });
    let linkwarden = json!({ "collections": [
        { "id": 2, "name": "Design", "parentId": 1, "links": [link] },
        { "id": 1, "name": "Work", "parentId": null, "links": [] },
    ] });
    let expected =
        json!({ "folders": ["Work / Design"], "tags": ["sea"], "createdAt": MILLISECONDS, "article": TIDES });
    assert_keeps(&stack, "linkwarden", linkwarden.to_string(), json!({ "/warden": expected }));

    let linkding = json!({ "count": 1, "next": null, "previous": null, "results": [{
        "id": 1, "url": "https://example.com/ding", "title": "Ding", "description": "Theirs", "notes": "Mine",
        "is_archived": true, "unread": true, "shared": false, "tag_names": ["sea"], "date_added": DATE,
    }] });
    let expected = json!({
        "content": "Ding", "notes": "Mine", "isArchived": true, "isRead": false, "tags": ["sea", "toread"],
        "createdAt": MILLISECONDS,
    });
    assert_keeps(&stack, "linkding", linkding.to_string(), json!({ "/ding": expected }));

    let karakeep = json!({
        "bookmarks": [
            {
                "createdAt": SECONDS, "title": "Keep", "tags": ["sea"], "lists": ["b"], "note": "Mine",
                "archived": true, "content": { "type": "link", "url": "https://example.com/keep" },
            },
            {
                "createdAt": SECONDS, "title": null, "tags": [], "lists": [], "note": null, "archived": false,
                "content": { "type": "text", "text": "A loose thought" },
            },
        ],
        "lists": [
            { "id": "a", "name": "Work", "type": "manual", "query": null, "parentId": null },
            { "id": "b", "name": "Design", "type": "manual", "query": null, "parentId": "a" },
        ],
    });
    let expected = json!({
        "/keep": {
            "content": "Keep", "tags": ["sea"], "folders": ["Work / Design"], "notes": "Mine", "isArchived": true,
        },
        "A loose thought": { "type": "text", "createdAt": MILLISECONDS },
    });
    assert_keeps(&stack, "karakeep", karakeep.to_string(), expected);
}

#[test]
fn zipped_exports_join_their_parts_and_clippings_become_quotes() {
    let stack = Stack::start();
    let part = |row: &str| format!("title,url,time_added,tags,status\n{row}\n");
    let marks = json!([{
        "url": "https://example.com/new", "title": "New",
        "highlights": [{ "quote": "Some words", "created_at": SECONDS }],
    }]);
    let pocket = zipped(&[
        ("annotations/part_000000.json", &marks.to_string()),
        ("part_000000.csv", &part(&format!("New,https://example.com/new,{SECONDS},sea|two words,unread"))),
        ("part_000001.csv", &part("Old,https://example.com/old,1600000000,,archive")),
    ]);
    let expected = json!({
        "/new": { "tags": ["sea", "two words"], "createdAt": MILLISECONDS, "highlights": [["Some words", null]] },
        "/old": { "isArchived": true },
    });
    assert_keeps(&stack, "pocket", pocket, expected);

    let saved = json!([{
        "id": "1", "slug": "tides", "title": "Tides", "url": "https://example.com/tides", "state": "Archived",
        "readingProgress": 100, "labels": ["sea"], "savedAt": DATE,
    }]);
    let omnivore = zipped(&[
        ("metadata_0_to_1.json", &saved.to_string()),
        ("content/tides.html", &format!("<div><p>{TIDES}</p></div>")),
        ("highlights/tides.md", "> The spring tide\n\nMine"),
    ]);
    let expected = json!({
        "isArchived": true, "isRead": true, "tags": ["sea"], "createdAt": MILLISECONDS, "article": TIDES,
        "highlights": [["The spring tide", "Mine"]],
    });
    assert_keeps(&stack, "omnivore", omnivore, json!({ "/tides": expected }));

    let cards = format!(
        "id,type,title,url,content,note,tags,created\n\
        a1,WebPage,Mind,https://example.com/mind,,Mine,\"sea,sky\",{DATE}\n\
        b2,Note,,,A loose thought,,sky,{DATE}\n\
        c3,Image,,,,,red,{DATE}\n"
    );
    let expected = json!({
        "/mind": { "content": "Mind", "notes": "Mine", "tags": ["sea", "sky"], "createdAt": MILLISECONDS },
        "A loose thought": { "type": "text", "tags": ["sky"] },
    });
    assert_keeps(&stack, "mymind", cards.split_inclusive('\n').take(3).collect::<String>(), expected);
    let (user, picture) = (stack.user(), png(&[RED]));
    let mymind = packed(&[("mymind/cards.csv", cards.as_bytes()), ("mymind/c3.png", &picture)]);
    assert_eq!([(); 2].map(|()| counts(&user.import(&[], &mymind).ok())), [[3, 0, 0], [0, 3, 0]]);
    assert_eq!(stored(&user.card(&user.list(&[("type", "image"), ("tag", "red")])[0]), "fileUrl"), picture);

    let clipping = |kind: &str, words: &str| {
        let about = format!("- Your {kind} on page 3 | Location 41-42 | Added on Sunday, March 14, 2021 3:09:00 PM");
        format!("\u{feff}The Log (Harbour Board)\r\n{about}\r\n\r\n{words}\r\n==========\r\n")
    };
    let kindle = clipping("Highlight", "Wait for the ebb.") + &clipping("Bookmark", "");
    let expected = json!({ "type": "quote", "content": "Wait for the ebb.", "createdAt": MILLISECONDS });
    let user = assert_keeps(&stack, "kindle", &kindle, json!({ "Wait for": expected }));
    // The device adds to one file for ever.
    assert_eq!(counts(&user.import(&[], kindle + &clipping("Highlight", "Then go.")).ok()), [1, 2, 0]);
}

#[test]
fn markdown_notes_keep_their_tags_and_their_wiki_links_become_card_links() {
    let stack = Stack::start();
    let vault = zipped(&[
        (
            "Anchor.md",
            "---\ntags: [sea, two words]\n---\nHeavy. See [[Buoy]], [[deep/Chart#North|the map]], [[Nowhere]].\n",
        ),
        ("Buoy.md", "---\r\ntags:\r\n  - floats\r\n---\r\nLight. Back to [[anchor]], but not `[[Chart]]`.\r\n"),
        ("deep/Chart.md", "Folded, with https://example.com/chart in it.\n"),
        (".obsidian/app.json", "{}"),
    ]);
    let expected = json!({
        "Heavy.": { "type": "text", "metadataTitle": "Anchor", "tags": ["sea", "two words"] },
        "Light.": { "tags": ["floats"] },
        "Folded,": { "type": "text", "folders": ["deep"] },
    });

    let user = assert_keeps(&stack, "markdown", &vault, expected);

    let cards = library(&user);
    let [heavy, light, folded] = ["Heavy.", "Light.", "Folded,"].map(|part| text(card_with(&cards, part), "id"));
    let (first, second) = (user.card(heavy), user.card(light));
    assert_eq!(strings(&first["links"], "id"), [light, folded]);
    assert_eq!(strings(&second["links"], "id"), [heavy]);
    assert_eq!(strings(&user.card(folded)["backlinks"], "id"), [heavy]);
    let content = text(&first, "content");
    assert!(content.contains(&format!("[[the map|teak:{folded}]]")) && content.contains("Nowhere"), "{content}");
    assert!(!content.contains("tags:"), "{content}");

    trash(&user, light);
    assert_eq!(counts(&user.import(&[], &vault).ok()), [1, 2, 0]);
    assert_eq!(strings(&user.card(text(card_with(&library(&user), "Light."), "id"))["links"], "id"), [heavy]);
    assert_eq!(counts(&user.import(&[("fileName", "Lone.md")], "# Alone\n\nOne note.\n").ok()), [1, 0, 0]);
}

#[test]
fn front_matter_is_read_though_its_first_line_ends_in_spaces() {
    let stack = Stack::start();
    let vault = zipped(&[
        ("a.md", "---  \ntitle: Anchor\ntags: [sea]\n---\nHeavy."),
        ("b.md", "--- \t\r\ntitle: Buoy\r\ntags: [floats]\r\n--- \r\nLight."),
    ]);
    let expected = json!({
        "Heavy.": { "content": "Heavy.", "metadataTitle": "Anchor", "tags": ["sea"] },
        "Light.": { "content": "Light.", "metadataTitle": "Buoy", "tags": ["floats"] },
    });

    assert_keeps(&stack, "markdown", vault, expected);
}

#[test]
fn one_link_makes_one_card_and_two_folders_of_one_name_stay_two() {
    let stack = Stack::start();
    let user = stack.user();
    let spellings = [
        "https://example.com/guide/",
        "http://www.example.com/guide?utm_source=mail#top",
        "https://example.com/Guide",
        "https://example.com/guide#/two",
    ];

    let import = user.import(&[], bookmarks(spellings.map(|url| anchor(url, "Guide")))).ok();

    assert_eq!(counts(&import), [3, 1, 0]);
    assert_holds(&remarks(&user, &import)[0], json!({ "index": 1, "row": 4, "outcome": "skipped" }));
    assert_eq!(strings(&json!(library(&user)), "url"), [spellings[2], spellings[3], spellings[0]]);

    let user = stack.user();
    let saved = user.card(&user.save(json!({ "url": "https://example.com/saved" })));
    named(&user, "Cycling / Shops");
    let shop =
        |hobby: &str| in_folder(hobby, &in_folder("Shops", &anchor(&format!("https://example.com/{hobby}"), "")));
    let file = bookmarks([shop("Cooking"), shop("Cycling"), anchor("https://example.com/saved/", "Again")]);

    assert_eq!(counts(&user.import(&[], file).ok()), [2, 1, 0]);

    assert_eq!(strings(&user.get("/v1/folders").ok()["items"], "name"), ["Cooking / Shops", "Cycling / Shops"]);
    let filed: Value = library(&user).iter().map(|card| card["folders"].clone()).collect();
    assert_eq!(filed, json!([["Cooking / Shops"], ["Cycling / Shops"], []]));
    assert_eq!(user.card(text(&saved, "id")), saved);
}
