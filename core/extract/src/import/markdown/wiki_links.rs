//! Turns the `[[wiki links]]` of a folder of notes into links between cards.

use std::{collections::HashMap, ops::Range, sync::LazyLock};

use pulldown_cmark::{Event, Parser, Tag};
use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

/// Of the end of a path, by which a link may name a file.
const MAX_PARTS: usize = 8;

/// The name of a file's card. It depends on the path alone, so a note reads the same in every import.
pub fn name_of(path: &str) -> String {
    let fnv = path
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    format!("file-{fnv:016x}")
}

/// Links ignore case, and may leave out a note's extension.
fn loose(path: &str) -> String {
    let path = path.trim().nfc().collect::<String>().to_lowercase();
    path.strip_suffix(".md").or(path.strip_suffix(".markdown")).unwrap_or(&path).into()
}

/// The names of cards, by their whole path with a slash before it, and by each ending of that.
pub struct Targets(HashMap<String, String>);

impl Targets {
    pub fn new(mut paths: Vec<&str>) -> Self {
        // Of files with one name, a link from elsewhere means the one nearest the top.
        paths.sort_by_key(|path| path.matches('/').count());
        let mut names = HashMap::new();
        for path in paths {
            let whole = format!("/{}", loose(path));
            let endings = whole.rmatch_indices('/').take(MAX_PARTS).map(|(slash, _)| &whole[slash + 1..]);
            for key in endings.chain([whole.as_str()]) {
                names.entry(key.to_owned()).or_insert_with(|| name_of(path));
            }
        }
        Self(names)
    }

    fn find(&self, target: &str, from: &str) -> Option<&String> {
        let (target, from) = (loose(target), loose(from));
        let mut beside: Vec<&str> = from.split('/').collect();
        beside.pop();
        for part in target.split('/').filter(|part| *part != ".") {
            match part {
                ".." => beside.truncate(beside.len().saturating_sub(1)),
                _ => beside.push(part),
            }
        }
        self.0.get(&format!("/{}", beside.join("/"))).or_else(|| self.0.get(&target))
    }

    /// Links in code, and those to what is not here, stay as they are. `from` is the note's own path.
    pub fn rewrite(&self, markdown: &str, from: &str) -> String {
        static LINK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(!?)\[\[([^\[\]\n]+)\]\]").unwrap());
        let code = code_in(markdown);
        let rewritten = LINK.replace_all(markdown, |link: &Captures| {
            let place = link.get(0).map_or(0..0, |whole| whole.range());
            let next_code = code.get(code.partition_point(|code| code.end <= place.start));
            let is_literal =
                next_code.is_some_and(|code| code.start < place.end) || markdown[..place.start].ends_with('\\');
            let card_link = if is_literal { None } else { self.card_link(&link[2], !link[1].is_empty(), from) };
            card_link.unwrap_or_else(|| link[0].to_owned())
        });
        rewritten.into_owned()
    }

    fn card_link(&self, inside: &str, is_embedded: bool, from: &str) -> Option<String> {
        let (target, alias) = inside.split_once('|').unwrap_or((inside, ""));
        // In a table, the bar has a backslash before it.
        let target = target.trim_end_matches('\\');
        let (file, heading) = target.split_once('#').unwrap_or((target, ""));
        let name = self.find(file, from).filter(|_| !alias.starts_with("teak:"))?;
        let is_size = is_embedded && alias.chars().all(|letter| letter.is_ascii_digit() || letter == 'x');
        let title = file.rsplit('/').next()?.trim().trim_end_matches(".md");
        let label = match (alias.trim(), heading.trim()) {
            (alias, _) if !alias.is_empty() && !is_size => alias.replace('|', " "),
            // A caret starts the id of a block, which means nothing to a reader.
            (_, heading) if heading.is_empty() || heading.starts_with('^') => title.to_owned(),
            (_, heading) => format!("{title} > {heading}"),
        };
        Some(format!("[[{label}|teak:{name}]]"))
    }
}

fn code_in(markdown: &str) -> Vec<Range<usize>> {
    let events = Parser::new(markdown).into_offset_iter();
    let code = events.filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    code.map(|(_, place)| place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_finds_its_file_by_name_or_path_and_keeps_a_label() {
        let targets = Targets::new(vec!["Work/Tea.md", "Tea.md", "Work/Old/Café.md", "pictures/cup.png"]);
        for (from, link, label, path) in [
            ("Plan.md", "[[tea]]", "tea", "Tea.md"),
            ("Work/Plan.md", "[[Tea]]", "Tea", "Work/Tea.md"),
            ("Work/Plan.md", "[[../Tea.md#Green]]", "Tea > Green", "Tea.md"),
            ("Plan.md", "[[Work/Tea#^b1]]", "Tea", "Work/Tea.md"),
            ("Plan.md", "[[Old/Cafe\u{301}\\|the bar]]", "the bar", "Work/Old/Café.md"),
            ("Plan.md", "![[cup.png|300]]", "cup.png", "pictures/cup.png"),
        ] {
            assert_eq!(targets.rewrite(link, from), format!("[[{label}|teak:{}]]", name_of(path)), "{link}");
        }
    }

    #[test]
    fn only_links_to_known_files_outside_code_change() {
        let (mut random, targets) = (fastrand::Rng::with_seed(7), Targets::new(vec!["é.md"]));
        let card_link = format!("[[é|teak:{}]]", name_of("é.md"));
        let links = ["[[é]]", "![[é]]", "[[é.md]]", "[[É#a|é]]"];
        let others = ["`[[é]]`", "\n```\n[[é]]\n```\n", "\\[[é]]", "[[b]]", "[[#é]]", "[[", "]]", "|", "茶", "\n\n茶"];
        for _ in 0..3000 {
            let (mut note, mut expected) = (String::from("a"), String::from("a"));
            for _ in 0..random.usize(..12) {
                let is_link = random.bool();
                let piece = if is_link { random.choice(links) } else { random.choice(others) }.unwrap();
                note.extend([" ", piece]);
                expected.extend([" ", if is_link { card_link.as_str() } else { piece }]);
            }
            assert_eq!(targets.rewrite(&note, "a.md"), expected, "{note:?}");
            assert_eq!(targets.rewrite(&expected, "a.md"), expected, "{note:?}");
        }
    }
}
