//! The grammar, and what each qualifier means.

use std::{mem, vec};

use super::{
    Anchor, Comparison, Flag, Node, Query, Term,
    tokens::{Token, key_and_value, tokens},
};
use crate::{
    cards::{Facet, colors::Color, web_url},
    error::{Result, invalid},
    search::words::analysis,
    tags,
};

const MAX_CHARS: usize = 4096;
const MAX_TERMS: usize = 128;
const MAX_DEPTH: usize = 32;

/// A search has one anchor at most. Unless it `may_anchor`, `like:` and `mood:` are plain text.
pub fn parse(q: &str, may_anchor: bool) -> Result<Query> {
    parse_with(q, true, may_anchor)
}

/// Only words, phrases, `OR` and `-`. All of the nodes must hold. The caller limits its length.
pub fn parse_words(q: &str) -> Result<Vec<Node>> {
    Ok(parse_with(q, false, false)?.nodes)
}

fn parse_with(q: &str, has_qualifiers: bool, may_anchor: bool) -> Result<Query> {
    if q.chars().nth(MAX_CHARS).is_some() {
        return Err(invalid(format!("q: a query may have at most {MAX_CHARS} characters")));
    }
    let mut tokens = tokens(q);
    tokens.retain(|token| has_qualifiers || !matches!(token, Token::Open | Token::Close));
    let terms = tokens.iter().filter(|token| matches!(token, Token::Bare(_) | Token::Quoted { .. })).count();
    if has_qualifiers && terms > MAX_TERMS {
        return Err(invalid(format!("q: a query may have at most {MAX_TERMS} terms")));
    }
    let mut parser = Parser { tokens: tokens.into_iter(), has_qualifiers, may_anchor, query: Query::default() };
    let nodes = match parser.any(0, false)? {
        Some(Node::All(nodes)) => nodes,
        Some(node) => vec![node],
        // Only marks, which no card can hold.
        None if parser.query.anchor.is_none() && !q.trim().is_empty() => vec![Node::NOTHING],
        None => Vec::new(),
    };
    Ok(Query { nodes, ..parser.query })
}

struct Parser<'a> {
    tokens: vec::IntoIter<Token<'a>>,
    has_qualifiers: bool,
    may_anchor: bool,
    query: Query,
}

impl Parser<'_> {
    /// Reads up to the bracket that closes this depth, or to the end.
    fn any(&mut self, depth: usize, negated: bool) -> Result<Option<Node>> {
        if depth > MAX_DEPTH {
            return Err(invalid(format!("q: brackets may be nested at most {MAX_DEPTH} deep")));
        }
        let (mut sides, mut side) = (Vec::new(), Vec::new());
        let mut minus = false;
        while let Some(token) = self.tokens.next() {
            let negate = mem::take(&mut minus);
            let node = match token {
                Token::Close if depth > 0 => break,
                Token::Close => None,
                Token::Minus => {
                    minus = true;
                    None
                }
                Token::Or if !negate => {
                    sides.extend(all(mem::take(&mut side)));
                    None
                }
                Token::Or => text(Term::Word, "OR"),
                Token::Open => self.any(depth + 1, negated || negate)?,
                Token::Bare(bare) => {
                    let (key, value) = key_and_value(bare);
                    self.term(key, value, negated || negate).unwrap_or_else(|| text(Term::Word, bare))
                }
                Token::Quoted { prefix, text: value } => self
                    .term(prefix, &value, negated || negate)
                    .unwrap_or_else(|| text(Term::Phrase, &format!("{prefix}{value}"))),
            };
            side.extend(node.map(|node| if negate { Node::Not(node.into()) } else { node }));
        }
        sides.extend(all(side));
        Ok(group(Node::Any, sides))
    }

    /// `None` if this is no qualifier, and `Some(None)` if it is the anchor.
    fn term(&mut self, key: &str, value: &str, negated: bool) -> Option<Option<Node>> {
        let (key, value) = (key.to_ascii_lowercase(), value.trim());
        let is_card_id =
            (31..=37).contains(&value.len()) && value.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'z'));
        let anchor = match key.as_str() {
            _ if value.is_empty() || !self.has_qualifiers => return None,
            "like:" if is_card_id => Anchor::Card(value.into()),
            "mood:" => Anchor::Mood(value.into()),
            _ => {
                self.query.folders.extend((key == "folder:").then(|| value.into()));
                return qualifier(&key, value).map(Some);
            }
        };
        (self.may_anchor && self.query.anchor.is_none() && !negated).then(|| {
            self.query.anchor = Some(anchor);
            None
        })
    }
}

/// Text with nothing to index, such as a lone dash, is dropped.
fn text(term: fn(String) -> Term, text: &str) -> Option<Node> {
    (!analysis::words(text).is_empty()).then(|| term(text.into()).into())
}

pub fn qualifier(key: &str, value: &str) -> Option<Node> {
    let word = value.to_lowercase();
    let term = match key {
        "#" if let Some(color) = Color::from_hex(value) => {
            let has_color = Term::Has(Facet::Hex, color.opaque_hex().into());
            return Some(Node::Any(vec![has_color.into(), Term::Phrase(format!("#{value}")).into()]));
        }
        "#" | "tag:" => Term::Has(Facet::Tag, tags::fold(value)),
        "type:" => Term::Type(word.strip_suffix('s').unwrap_or(&word).parse().ok()?),
        "site:" => {
            let url = web_url::parse(value).or_else(|| web_url::parse(&format!("https://{value}")))?;
            Term::Has(Facet::Site, web_url::site(&url))
        }
        "is:" => Term::Is(match word.as_str() {
            "fav" | "favs" | "favorite" | "favorites" | "favourite" | "favourites" | "starred" => Flag::Favorite,
            "archived" | "archive" => Flag::Archived,
            "pinned" => Flag::Pinned,
            "done" => Flag::Done,
            "todo" => Flag::Todo,
            _ => return None,
        }),
        "folder:" => Term::Folder(value.into()),
        "text:" => return text(Term::TextInImage, value),
        "price:" => price(value)?,
        _ => return None,
    };
    Some(term.into())
}

fn price(value: &str) -> Option<Term> {
    use Comparison::*;
    let signs = [("<=", AtMost), (">=", AtLeast), ("<", Below), (">", Above), ("=", Exactly), ("", Exactly)];
    let (amount, comparison) = signs.iter().find_map(|(sign, meant)| Some((value.strip_prefix(sign)?, *meant)))?;
    let is_plain = amount.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    amount
        .parse()
        .ok()
        .filter(|amount: &f64| is_plain && amount.is_finite())
        .map(|amount| Term::Price(comparison, amount))
}

/// A card has one type and one site, so several of either mean any of them.
fn all(nodes: Vec<Node>) -> Option<Node> {
    let (mut types, mut sites, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for node in nodes {
        match node {
            Node::Term(Term::Type(_)) => types.push(node),
            Node::Term(Term::Has(Facet::Site, _)) => sites.push(node),
            Node::All(inner) => others.extend(inner),
            _ => others.push(node),
        }
    }
    others.extend([types, sites].into_iter().filter_map(|choices| group(Node::Any, choices)));
    group(Node::All, others)
}

fn group(kind: fn(Vec<Node>) -> Node, mut nodes: Vec<Node>) -> Option<Node> {
    if nodes.len() > 1 { Some(kind(nodes)) } else { nodes.pop() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_tree(random: &mut fastrand::Rng, depth: u8, parent: u8) -> (Node, String) {
        let kind = if depth == 0 { 0 } else { random.u8(..4) };
        if kind == 0 || kind == parent {
            let terms = [
                (Term::Word("copy-on-write".into()), "copy-on-write"),
                (Term::Word("f(x)".into()), "f(x)"),
                (Term::Word("or".into()), "or"),
                (Term::Phrase("a \"b\" OR (c".into()), r#"“a \"b\" OR (c”"#),
                (Term::Has(Facet::Tag, "deep work".into()), "TAG:\"Deep Work\""),
                (Term::Is(Flag::Favorite), "is:starred"),
                (Term::Price(Comparison::AtMost, 9.5), "price:<=9.5"),
            ];
            let (term, written) = random.choice(terms).unwrap();
            return (term.into(), written.into());
        }
        let count = if kind == 1 { 1 } else { random.usize(2..4) };
        let (mut nodes, written): (Vec<_>, Vec<_>) = (0..count).map(|_| random_tree(random, depth - 1, kind)).unzip();
        match kind {
            1 => (Node::Not(nodes.remove(0).into()), format!("-({})", written[0])),
            2 => (Node::All(nodes), written.join(" ")),
            _ => (Node::Any(nodes), format!("({})", written.join(" OR "))),
        }
    }

    #[test]
    fn a_written_tree_is_read_back() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let (tree, written) = random_tree(&mut random, 4, 0);
            assert_eq!(group(Node::All, parse(&written, true).unwrap().nodes), Some(tree), "{written}");
        }
    }

    #[test]
    fn no_mixture_of_marks_is_an_error() {
        let pieces =
            ["(", ")", "-", "\"", "“", "\\", " ", "OR", "#", ":", "tag:", "mood:", "price:", "<", "é", "学", "1"];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..10_000 {
            let q: String = (0..random.usize(..16)).map(|_| random.choice(pieces).unwrap()).collect();
            assert!(parse(&q, true).is_ok(), "{q}");
        }
    }

    #[test]
    fn only_the_first_anchor_that_is_not_negated_counts() {
        let id = "a".repeat(32);
        let query = parse(&format!("-mood:calm like:{id} mood:wild"), true).unwrap();
        let word = |text: &str| Node::from(Term::Word(text.into()));
        assert_eq!(query.anchor, Some(Anchor::Card(id)));
        assert_eq!(query.nodes, [Node::Not(word("mood:calm").into()), word("mood:wild")]);
    }
}
