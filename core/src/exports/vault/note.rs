//! The pieces that a note is made of.

use serde_json::Value;

use crate::text;

pub struct Note(String);

impl Note {
    /// `fields` is an object, and becomes the front matter. Those that are null are left out.
    pub fn new(fields: &Value) -> Self {
        let fields = fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let lines: String = fields.map(|(name, value)| format!("{name}: {}\n", yaml(value))).collect();
        Self(format!("---\n{lines}---\n"))
    }

    /// Adds nothing if it is blank.
    pub fn block(&mut self, markdown: &str) {
        if !markdown.trim().is_empty() {
            self.0.extend(["\n", markdown.trim_end(), "\n"]);
        }
    }

    /// Adds nothing if it is blank.
    pub fn section(&mut self, heading: &str, markdown: &str) {
        if !markdown.trim().is_empty() {
            self.block(&format!("## {}", inline(heading)));
            self.block(markdown);
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// JSON is YAML, but for a few characters that YAML wants escaped.
fn yaml(value: &Value) -> String {
    let mut written = String::new();
    for c in value.to_string().chars() {
        match c {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                written.push_str(&format!("\\u{:04x}", u32::from(c)));
            }
            _ => written.push(c),
        }
    }
    written
}

/// For text that is not Markdown, so that no part of it becomes a link, a tag or HTML.
pub fn escaped(plain: &str) -> String {
    let mut escaped = String::with_capacity(plain.len());
    for c in plain.chars() {
        if r"\`*<[#$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Escaped, and on one line.
pub fn inline(plain: &str) -> String {
    escaped(&text::collapsed(plain))
}

pub fn quoted(markdown: &str) -> String {
    markdown.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

pub fn highlight(quote: &str, note: Option<&str>) -> String {
    let quote = quoted(&escaped(quote));
    note.and_then(text::non_blank).map_or_else(|| quote.clone(), |note| format!("{quote}\n\n{note}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn no_value_can_break_out_of_the_front_matter() {
        let note = Note::new(&json!({ "title": "a: \"b\"\n---\u{85}", "url": null, "tags": ["no", "x, y"] }));
        assert_eq!(note.finish(), "---\ntitle: \"a: \\\"b\\\"\\n---\\u0085\"\ntags: [\"no\",\"x, y\"]\n---\n");
    }
}
