//! Markdown notes: one by itself, or a folder of them with their attachments, as Obsidian keeps it.

mod wiki_links;

use anyhow::Result;

use self::wiki_links::{Targets, name_of};
use super::{
    Sink, dates,
    entry::{Body, Entry, Item},
    json::body_of,
    zipped::{Zip, extension, file_name, is_attachment},
};
use crate::front_matter::FrontMatter;

pub fn is_note(path: &str) -> bool {
    matches!(extension(path).as_str(), "md" | "markdown")
}

pub fn read_one(text: &str, sink: &mut Sink) -> Result<&'static str> {
    let item = note(text, &sink.options.file_name, str::to_owned);
    let label = item.title.clone().unwrap_or_else(|| "the note".into());
    sink.push(Entry { row: None, label, body: Body::Card(Box::new(item)) })?;
    Ok("markdown")
}

pub fn read_folder(zip: &mut Zip, sink: &mut Sink) -> Result<()> {
    // A link may name the outermost folder too.
    let paths: Vec<(String, String)> = zip.paths().map(|path| (path.clone(), format!("{}{path}", zip.root))).collect();
    let is_card = |path: &&str| is_note(path) || is_attachment(path);
    let targets = Targets::new(paths.iter().map(|(_, whole)| whole.as_str()).filter(is_card).collect());
    for (path, whole) in &paths {
        let placed = |item: Item| {
            let folder =
                path.rsplit_once('/').map(|(folder, _)| folder.split('/').map(String::from).collect::<Vec<_>>());
            Item { name: Some(name_of(whole)), folders: folder.into_iter().collect(), ..item }
        };
        let body = if is_note(path) {
            body_of(zip.text(path).map(|text| note(&text, path, |body| targets.rewrite(body, whole))).map(placed))
        } else if is_attachment(path) {
            body_of(zip.attachment(path).map(placed))
        } else {
            Body::Skipped("it is not a Markdown note, a picture, a PDF or a recording".into())
        };
        sink.push(Entry { row: None, label: path.clone(), body })?;
    }
    Ok(())
}

pub fn note(text: &str, path: &str, with_links: impl FnOnce(&str) -> String) -> Item {
    let (front, body) = FrontMatter::split(text);
    let flag = |names: &[&str]| front.text(names)?.parse::<bool>().ok();
    let (title, tags) = (front.text(&["title"]).filter(|title| !title.trim().is_empty()), tags(&front));
    let date = front.text(&["created", "created_at", "createdAt", "date created", "date"]);
    let created_at = date.as_deref().and_then(dates::parse);
    let unread = date.filter(|date| created_at.is_none() && !date.trim().is_empty());
    let (is_favorite, is_archived) = (flag(&["favorite", "favourite"]), flag(&["archived"]));
    let source_url = front.text(&["source", "url"]).filter(|url| is_source(url));
    let taken = [
        title.is_some(),
        !tags.is_empty(),
        created_at.is_some(),
        is_favorite.is_some(),
        is_archived.is_some(),
        source_url.is_some(),
    ];
    // Front matter that says more than a card can hold stays in the text.
    let head = &text[..text.len() - body.len()];
    let content = match taken.into_iter().filter(|is_taken| *is_taken).count() < front.filled() {
        true => format!("{head}{}", with_links(body)),
        false if head.is_empty() => with_links(body),
        false => with_links(body.trim_start_matches('\n')),
    };
    let name = file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    Item {
        kind: Some("text".into()),
        content: Some(content),
        title: title.or_else(|| (!stem.is_empty()).then(|| stem.to_owned())),
        tags,
        created_at,
        is_favorite: is_favorite == Some(true),
        is_archived: is_archived == Some(true),
        source_url,
        remarks: unread.iter().map(|date| dates::unreadable(date)).collect(),
        ..Item::default()
    }
}

fn is_source(address: &str) -> bool {
    url::Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

/// A list, or one line that is split at its commas, or else at its spaces.
fn tags(front: &FrontMatter) -> Vec<String> {
    let names = ["tags", "tag"];
    let written: Vec<String> = match front.text(&names) {
        Some(line) => line.split(if line.contains(',') { ',' } else { ' ' }).map(String::from).collect(),
        None => front.list(&names),
    };
    let tags = written.iter().map(|tag| tag.trim().trim_start_matches('#'));
    tags.filter(|tag| !tag.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_leaves_the_text_only_if_all_of_it_was_taken() {
        let whole = "---\ntitle: Green tea\ntags: '#tea, hot drinks'\ndate: 2020-01-01T00:00:00Z\naliases: []\n---\n\nSteep it.";
        let item = note(whole, "Drinks/Tea.md", str::to_owned);
        assert_eq!((item.title.as_deref(), item.content.as_deref()), (Some("Green tea"), Some("Steep it.")));
        assert_eq!(item.tags, ["tea", "hot drinks"]);
        assert_eq!(item.created_at, Some(1_577_836_800_000));

        let partly = "---\ntags: [tea]\nrating: 5\n---\nSteep it.";
        let item = note(partly, "Drinks/Tea.md", str::to_owned);
        assert_eq!((item.title.as_deref(), item.content.as_deref()), (Some("Tea"), Some(partly)));
        assert_eq!(item.tags, ["tea"]);
    }

    #[test]
    fn a_date_of_digits_alone_is_read_and_an_ambiguous_one_is_remarked_on() {
        let dated = |date: &str| note(&format!("---\ndate: {date}\n---\nSteep it."), "Tea.md", str::to_owned);
        let (plain, open) = (dated("20200101"), dated("03/04/2024"));
        assert_eq!((plain.created_at, plain.remarks.len()), (Some(1_577_836_800_000), 0));
        assert_eq!(open.created_at, None);
        assert!(open.remarks[0].contains("ambiguous"), "{open:?}");
    }
}
