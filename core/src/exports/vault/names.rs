//! File names that Windows, macOS and Linux all take, and that can stand in a wiki link.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::text;

/// Well short of a file system's limit, since Windows also limits the whole path.
const MAX_STEM_BYTES: usize = 120;
const MAX_ENDING_BYTES: usize = 16;

/// Each is unique in the whole vault, since a link names no folder.
#[derive(Default)]
pub struct Names {
    /// How many have been asked for under each folded name.
    taken: HashMap<String, u32>,
}

impl Names {
    /// Without `.md`, as a link has it.
    pub fn note(&mut self, title: &str) -> String {
        self.unique(&safe(title), "")
    }

    pub fn file(&mut self, name: &str) -> String {
        let is_ending =
            |ending: &str| (1..=MAX_ENDING_BYTES).contains(&ending.len()) && ending.chars().all(char::is_alphanumeric);
        match name.rsplit_once('.').filter(|(_, ending)| is_ending(ending)) {
            Some((stem, ending)) => self.unique(&safe(stem), &format!(".{ending}")),
            None => self.unique(&safe(name), ""),
        }
    }

    fn unique(&mut self, stem: &str, ending: &str) -> String {
        let wanted = format!("{stem}{ending}");
        let count = self.taken.entry(folded(&wanted)).or_default();
        *count += 1;
        match *count {
            1 => wanted,
            number => self.unique(&format!("{stem} {number}"), ending),
        }
    }
}

/// Alike for two names that a file system or a link cannot tell apart.
fn folded(name: &str) -> String {
    let caseless = name.to_lowercase().to_uppercase();
    caseless.trim_end_matches(".MD").nfd().collect()
}

fn safe(title: &str) -> String {
    let spaced =
        text::cut(title, 1000).nfc().collect::<String>().replace(|c: char| r#"<>:"/\|?*#^[]"#.contains(c), " ");
    let name = text::shown_name(&spaced).unwrap_or_default();
    match name[..name.floor_char_boundary(MAX_STEM_BYTES)].trim_matches(['.', ' ']) {
        "" => "Untitled".into(),
        name if is_device(name) => format!("_{name}"),
        name => name.into(),
    }
}

/// Windows keeps these names for devices, whatever their ending.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
        || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_that_every_system_takes() {
        for (title, name) in [
            ("../a/b: [c]?", "a b c"),
            (" .hidden. ", "hidden"),
            ("nul.txt", "_nul.txt"),
            ("Com1", "_Com1"),
            ("Comet", "Comet"),
            ("***", "Untitled"),
        ] {
            assert_eq!(safe(title), name);
        }
        assert_eq!(safe(&"茶".repeat(200)), "茶".repeat(40));
    }

    #[test]
    fn names_differ_whatever_their_case_and_composition() {
        let mut names = Names::default();
        let notes = ["Café 2", "café", "CAFE\u{301}", "tea.png"].map(|title| names.note(title));
        assert_eq!(notes, ["Café 2", "café", "CAFÉ 2 2", "tea.png"]);
        assert_eq!(["Tea.PNG", "café.md"].map(|name| names.file(name)), ["Tea 2.PNG", "café 3.md"]);
    }
}
