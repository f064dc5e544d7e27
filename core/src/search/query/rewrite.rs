//! Writes a saved query in its normal form, keeping the person's own spelling of each term.

use super::{
    Node, Term,
    parser::qualifier,
    tokens::{QUOTES, Token, key_and_value, tokens},
};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Qualifier,
    Phrase,
    Word,
}

/// Qualifiers, then phrases, then words, wherever no bracket or OR stands between them.
pub fn normalised(q: &str) -> String {
    with_renamed(q, |_| None)
}

/// As `normalised`. Where `rename` gives a key and a value for a qualifier, they take its place.
pub fn with_renamed<'a>(q: &str, rename: impl Fn(&Term) -> Option<(&'a str, &'a str)>) -> String {
    let (mut parts, mut run) = (Vec::new(), Vec::new());
    let mut minus = "";
    let term = |key: &str, value: &str, class, written: String| {
        let key = key.to_ascii_lowercase();
        match qualifier(&key, value.trim()).filter(|_| !value.trim().is_empty()) {
            Some(Node::Term(term)) if let Some((key, value)) = rename(&term) => {
                let is_plain = value.chars().all(char::is_alphanumeric);
                (Class::Qualifier, format!("{key}{}", if is_plain { value.into() } else { quoted(value) }))
            }
            None if key != "like:" && key != "mood:" => (class, written),
            _ => (Class::Qualifier, written),
        }
    };
    for token in tokens(q).into_iter().map(Some).chain([None]) {
        let sign = std::mem::take(&mut minus);
        let (class, written) = match token {
            Some(Token::Minus) => {
                minus = "-";
                continue;
            }
            Some(Token::Or) if !sign.is_empty() => (Class::Word, "OR".into()),
            Some(Token::Bare(bare)) => term(key_and_value(bare).0, key_and_value(bare).1, Class::Word, bare.into()),
            Some(Token::Quoted { prefix, text }) => {
                term(prefix, &text, Class::Phrase, format!("{prefix}{}", quoted(&text)))
            }
            mark => {
                run.sort_by(|a: &(Class, String), b| a.0.cmp(&b.0));
                parts.extend(run.drain(..).map(|(_, written)| written));
                parts.extend(mark.map(|mark| match mark {
                    Token::Open => format!("{sign}("),
                    Token::Close => ")".into(),
                    _ => "OR".into(),
                }));
                continue;
            }
        };
        run.push((class, format!("{sign}{written}")));
    }
    joined(&parts)
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().flat_map(|c| (c == '\\' || QUOTES.contains(&c)).then_some('\\').into_iter().chain([c]));
    format!("\"{}\"", escaped.collect::<String>())
}

fn joined(parts: &[String]) -> String {
    let mut text = parts.first().cloned().unwrap_or_default();
    for [before, part] in parts.array_windows() {
        // A word's own open bracket would take a closing one for its own, and a lone minus would negate it.
        let hugs = matches!(before.as_str(), "(" | "-(") || (part == ")" && !before.contains('(') && before != "-");
        text.extend([if hugs { "" } else { " " }, part]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{super::parse, *};

    fn without_order(node: &Node) -> String {
        let sorted = |nodes: &[Node]| {
            let mut parts: Vec<_> = nodes.iter().map(without_order).collect();
            parts.sort();
            parts
        };
        match node {
            Node::All(nodes) => format!("all{:?}", sorted(nodes)),
            Node::Any(nodes) => format!("any{:?}", sorted(nodes)),
            Node::Not(node) => format!("not {}", without_order(node)),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn the_normal_form_of_any_query_means_the_same_and_is_its_own_normal_form() {
        let pieces = ["(", ")", "-", "\"", "”", "\\", " ", " ", " OR ", "#", "tag:", "type:link", "mood:", "tea", "é"];
        let meaning =
            |q: &str| parse(q, true).map(|query| (without_order(&Node::All(query.nodes)), query.anchor)).unwrap();
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..10_000 {
            let q: String = (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect();
            let normal = normalised(&q);
            assert_eq!((meaning(&normal), normalised(&normal)), (meaning(&q), normal.clone()), "{q}");
        }
    }
}
