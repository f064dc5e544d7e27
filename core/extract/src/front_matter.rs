//! The YAML at the top of a Markdown file.

use yaml_rust2::{
    Yaml, YamlLoader,
    scanner::{Scanner, TokenType},
    yaml::Hash,
};

/// Each is a copy, so a few lines of aliases to aliases would fill the memory.
const MAX_ALIASES: usize = 8;

#[derive(Default)]
pub struct FrontMatter(Hash);

impl FrontMatter {
    /// With the text after it. What is not a YAML mapping stays part of the text.
    pub fn split(markdown: &str) -> (Self, &str) {
        let parsed = || {
            let (yaml, after) = markdown
                .strip_prefix("---")?
                .trim_start_matches([' ', '\t'])
                .strip_prefix('\n')?
                .split_once("\n---")?;
            let (rest_of_line, body) = after.split_once('\n').unwrap_or((after, ""));
            let aliases = Scanner::new(yaml.chars()).filter(|token| matches!(token.1, TokenType::Alias(_)));
            if aliases.count() > MAX_ALIASES {
                return None;
            }
            let fields = YamlLoader::load_from_str(yaml).ok()?.pop()?.into_hash()?;
            rest_of_line.trim().is_empty().then_some((Self(fields), body))
        };
        parsed().unwrap_or((Self::default(), markdown))
    }

    /// How many fields have a value.
    pub fn filled(&self) -> usize {
        self.0.values().filter(|value| !value.is_null() && value.as_vec().is_none_or(|list| !list.is_empty())).count()
    }

    /// The value of the first of these fields that there is, in any case.
    fn value(&self, names: &[&str]) -> Option<&Yaml> {
        let named =
            |name: &&str| self.0.iter().find(|(key, _)| key.as_str().is_some_and(|key| key.eq_ignore_ascii_case(name)));
        names.iter().find_map(named).map(|(_, value)| value)
    }

    pub fn text(&self, names: &[&str]) -> Option<String> {
        scalar(self.value(names)?)
    }

    /// A single value is a list of one.
    pub fn list(&self, names: &[&str]) -> Vec<String> {
        match self.value(names) {
            Some(Yaml::Array(items)) => items.iter().filter_map(scalar).collect(),
            value => value.and_then(scalar).into_iter().collect(),
        }
    }
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(flag) => Some(flag.to_string()),
        _ => None,
    }
}
