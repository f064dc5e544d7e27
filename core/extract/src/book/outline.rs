//! A PDF's own table of contents. `lopdf`'s reader of it panics on an empty destination and never leaves a loop.

use std::collections::{HashMap, HashSet};

use lopdf::{Dictionary, Document, Object};

pub fn text_of(document: &Document, object: &Object) -> Option<String> {
    lopdf::decode_text_string(document.dereference(object).ok()?.1).ok()
}

/// The page from 0, the depth and the title of each entry that leads to a page.
pub fn entries(document: &Document) -> Vec<(usize, usize, String)> {
    let pages: HashMap<_, _> = document.page_iter().zip(0..).collect();
    let named = named_destinations(document);
    let page_of = |entry: &Dictionary| {
        let action = || field(document, entry, "A").and_then(|action| field(document, action.as_dict().ok()?, "D"));
        let destination = match field(document, entry, "Dest").or_else(action)? {
            Object::Name(name) | Object::String(name, _) => document.dereference(named.get(&name[..])?).ok()?.1,
            explicit => explicit,
        };
        let destination = destination.as_dict().map_or(Some(destination), |wrapped| field(document, wrapped, "D"))?;
        pages.get(&destination.as_array().ok()?.first()?.as_reference().ok()?).copied()
    };
    let root = document.catalog().ok().and_then(|catalog| catalog.get(b"Outlines").ok());
    let (mut to_visit, mut seen, mut entries) =
        (Vec::from_iter(root.map(|root| (0, root))), HashSet::new(), Vec::new());
    while let Some((depth, link)) = to_visit.pop() {
        let Ok((id, Object::Dictionary(entry))) = document.dereference(link) else { continue };
        if id.is_none_or(|id| seen.insert(id)) {
            let title = entry.get(b"Title").ok().and_then(|title| text_of(document, title));
            entries.extend(page_of(entry).zip(title).map(|(page, title)| (page, depth, title)));
            to_visit.extend(entry.get(b"Next").map(|next| (depth, next)));
            to_visit.extend(entry.get(b"First").map(|first| (depth + 1, first)));
        }
    }
    entries
}

fn field<'a>(document: &'a Document, of: &'a Dictionary, name: &str) -> Option<&'a Object> {
    of.get_deref(name.as_bytes(), document).ok()
}

/// Older files list them in a dictionary, and newer ones in a tree.
fn named_destinations(document: &Document) -> HashMap<&[u8], &Object> {
    let Ok(catalog) = document.catalog() else { return HashMap::new() };
    let listed = field(document, catalog, "Dests").and_then(|listed| listed.as_dict().ok()).into_iter().flatten();
    let mut named: HashMap<&[u8], &Object> = listed.map(|(name, destination)| (&name[..], destination)).collect();
    let tree = field(document, catalog, "Names").and_then(|names| names.as_dict().ok()?.get(b"Dests").ok());
    let (mut to_visit, mut seen) = (Vec::from_iter(tree), HashSet::new());
    while let Some(link) = to_visit.pop() {
        let Ok((id, Object::Dictionary(node))) = document.dereference(link) else { continue };
        if id.is_none_or(|id| seen.insert(id)) {
            let items = |name| {
                field(document, node, name).and_then(|items| items.as_array().ok()).map_or(&[][..], Vec::as_slice)
            };
            to_visit.extend(items("Kids"));
            named.extend(items("Names").as_chunks().0.iter().filter_map(|[name, to]| Some((name.as_str().ok()?, to))));
        }
    }
    named
}
