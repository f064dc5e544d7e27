//! The pages' words in eight languages, and which of them a visitor gets.

use std::sync::LazyLock;

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use http::{header::ACCEPT_LANGUAGE, request::Parts};
use teak_proto::pb;

/// English comes first, as the default.
const SOURCES: [(&str, &str); 8] = [
    ("en", include_str!("../../locales/en.ftl")),
    ("es", include_str!("../../locales/es.ftl")),
    ("pt-BR", include_str!("../../locales/pt-BR.ftl")),
    ("de", include_str!("../../locales/de.ftl")),
    ("fr", include_str!("../../locales/fr.ftl")),
    ("ja", include_str!("../../locales/ja.ftl")),
    ("ko", include_str!("../../locales/ko.ftl")),
    ("zh-Hans", include_str!("../../locales/zh-Hans.ftl")),
];

pub struct Locale {
    pub tag: &'static str,
    messages: FluentBundle<FluentResource>,
}

impl Locale {
    fn load((tag, source): (&'static str, &str)) -> Self {
        let mut messages = FluentBundle::new_concurrent(vec![tag.parse().expect("the tags are well formed")]);
        let resource = FluentResource::try_new(source.to_owned()).expect("the translations parse");
        messages.add_resource(resource).expect("no message is given twice");
        Self { tag, messages }
    }

    pub fn format(&self, id: &str, arguments: Option<&FluentArgs>) -> Option<String> {
        let pattern = self.messages.get_message(id)?.value()?;
        Some(self.messages.format_pattern(pattern, arguments, &mut Vec::new()).into_owned())
    }

    pub fn text(&self, id: &str) -> String {
        self.format(id, None).unwrap_or_else(|| id.into())
    }
}

pub fn all() -> &'static [Locale] {
    static ALL: LazyLock<[Locale; 8]> = LazyLock::new(|| SOURCES.map(Locale::load));
    ALL.as_slice()
}

/// By the path's prefix, else the account's choice, else the browser's.
pub fn choose(request: &Parts, profile: Option<&pb::Profile>) -> &'static Locale {
    let named = |tag: &str| all().iter().find(|locale| locale.tag == tag);
    let prefix = request.uri.path().split('/').nth(1).unwrap_or("");
    named(prefix)
        .or_else(|| named(&profile?.locale))
        .or_else(|| preferred(request.headers.get(ACCEPT_LANGUAGE)?.to_str().ok()?))
        .unwrap_or(&all()[0])
}

/// Teak has one locale for each language, so regions and scripts are ignored.
fn preferred(accept_language: &str) -> Option<&'static Locale> {
    fn language(tag: &str) -> &str {
        tag.trim().split('-').next().unwrap_or("")
    }
    let offers = accept_language.split(',').filter_map(|offer| {
        let (tag, weight) = offer.split_once(';').unwrap_or((offer, "q=1"));
        let weight = weight.trim().strip_prefix("q=")?.parse::<f32>().ok()?;
        let locale = all().iter().find(|locale| language(locale.tag).eq_ignore_ascii_case(language(tag)))?;
        (weight > 0.0).then_some((locale, weight))
    });
    offers.reduce(|best, offer| if offer.1 > best.1 { offer } else { best }).map(|(locale, _)| locale)
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs};

    use super::*;

    fn leading_id(text: &str) -> &str {
        text.split(|c: char| !c.is_ascii_lowercase() && c != '-').next().unwrap()
    }

    /// Each message's id, with the variables that it takes.
    fn outline(source: &str) -> BTreeSet<(&str, BTreeSet<&str>)> {
        let messages = source.lines().filter_map(|line| line.split_once(" = "));
        messages.map(|(id, text)| (id, text.split('$').skip(1).map(leading_id).collect())).collect()
    }

    #[test]
    fn every_message_is_translated() {
        assert_eq!(all().iter().map(|locale| locale.tag).collect::<Vec<_>>(), teak_proto::words::LOCALES);
        let english = outline(SOURCES[0].1);
        for (tag, source) in SOURCES {
            let translated = outline(source);
            let differences: Vec<_> = english.symmetric_difference(&translated).collect();
            assert!(differences.is_empty(), "{tag} and en differ in {differences:?}");
        }
    }

    #[test]
    fn every_message_in_use_exists() {
        // Where to look, what comes before the quoted id, and how the id begins.
        for (folder, call, prefix) in [
            ("templates", ".t(", ""),
            ("templates", ".t_with(", ""),
            ("src/web", "", "problem-"),
            ("src/web", "", "setup-"),
        ] {
            let files = fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            for path in files.map(|file| file.unwrap().path()).filter(|path| !path.ends_with("locales.rs")) {
                for rest in fs::read_to_string(&path).unwrap().split(&format!("{call}\"{prefix}")).skip(1) {
                    let id = format!("{prefix}{}", leading_id(rest));
                    assert!(all()[0].messages.has_message(&id), "{} uses {id}", path.display());
                }
            }
        }
    }

    #[test]
    fn the_most_wanted_language_that_we_have_wins() {
        for (header, tag) in [
            ("de-AT,de;q=0.9,en;q=0.8", Some("de")),
            ("nl, en;q=0.5, PT;q=0.7", Some("pt-BR")),
            ("zh-CN, ja", Some("zh-Hans")),
            ("fr;q=0, *", None),
            (";;,q=", None),
        ] {
            assert_eq!(preferred(header).map(|locale| locale.tag), tag, "{header}");
        }
    }
}
