//! The search language: `q` in, a tree out. Nothing but its size can make a query an error.

use std::{mem, vec};

use teak_proto::pb::CardType;

use super::words::analysis;
use crate::{
    cards::{Facet, colors::Color, web_url},
    error::{Result, invalid},
    tags,
};

const MAX_CHARS: usize = 4096;
const MAX_TERMS: usize = 128;
const MAX_DEPTH: usize = 32;
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    All(Vec<Node>),
    Any(Vec<Node>),
    Not(Box<Node>),
    /// Its words are looked up in every mode, and never matched by meaning.
    Literal(Box<Node>),
    Term(Term),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// Bare text. Only this may also be matched by its meaning.
    Word(String),
    Phrase(String),
    /// Words read in a picture.
    TextInImage(String),
    Has(Facet, String),
    Type(CardType),
    Is(Flag),
    /// By name.
    Folder(String),
    Price(Comparison, f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flag {
    Favorite,
    Archived,
    Pinned,
    Done,
    Todo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Below,
    AtMost,
    Exactly,
    AtLeast,
    Above,
}

/// What every result must be close to in meaning.
#[derive(Clone, Debug, PartialEq)]
pub enum Anchor {
    Card(String),
    Mood(String),
}

#[derive(Debug, Default, PartialEq)]
pub struct Query {
    /// `None` when nothing in `q` can be matched.
    pub root: Option<Node>,
    pub anchor: Option<Anchor>,
}

impl From<Term> for Node {
    fn from(term: Term) -> Self {
        Self::Term(term)
    }
}

impl Term {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Word(text) | Self::Phrase(text) | Self::TextInImage(text) => Some(text),
            _ => None,
        }
    }
}

impl Node {
    /// The terms that are not negated, in order.
    pub fn wanted(&self) -> Vec<&Term> {
        match self {
            Self::All(nodes) | Self::Any(nodes) => nodes.iter().flat_map(Self::wanted).collect(),
            Self::Not(_) => Vec::new(),
            Self::Literal(node) => node.wanted(),
            Self::Term(term) => vec![term],
        }
    }

    /// The text that stands for what the query is about.
    pub fn gist(&self) -> Vec<&Term> {
        match self {
            Self::All(nodes) | Self::Any(nodes) => nodes.iter().flat_map(Self::gist).collect(),
            Self::Term(term) if term.text().is_some() => vec![term],
            _ => Vec::new(),
        }
    }

    /// A query has one meaning, not one for each side of an OR. So a side that holds more than words is made literal,
    /// or the meaning of another side would pass for its own.
    pub fn with_literal_sides(self) -> Self {
        match self {
            Self::All(nodes) => Self::All(nodes.into_iter().map(Self::with_literal_sides).collect()),
            Self::Any(sides) => {
                let fixed = |side: Self| if side.is_only_words() { side } else { Self::Literal(side.into()) };
                Self::Any(sides.into_iter().map(fixed).collect())
            }
            other => other,
        }
    }

    fn is_only_words(&self) -> bool {
        match self {
            Self::All(nodes) | Self::Any(nodes) => nodes.iter().all(Self::is_only_words),
            other => matches!(other, Self::Term(Term::Word(_))),
        }
    }
}

/// A query has one anchor at most. If the caller gives one, `like:` and `mood:` are plain text.
pub fn parse(q: &str, anchor: Option<Anchor>) -> Result<Query> {
    if q.chars().nth(MAX_CHARS).is_some() {
        return Err(invalid(format!("q: a query may have at most {MAX_CHARS} characters")));
    }
    let tokens = tokens(q);
    if tokens.iter().filter(|token| matches!(token, Token::Bare(_) | Token::Quoted { .. })).count() > MAX_TERMS {
        return Err(invalid(format!("q: a query may have at most {MAX_TERMS} terms")));
    }
    let mut parser = Parser { tokens: tokens.into_iter(), anchor };
    let root = parser.any(0, false)?;
    Ok(Query { root, anchor: parser.anchor })
}

#[derive(Debug, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    Minus,
    Or,
    Bare(&'a str),
    /// `prefix` is what stands right before the quote, such as `tag:`.
    Quoted {
        prefix: &'a str,
        text: String,
    },
}

fn tokens(q: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = q.trim_start();
    while let Some(first) = rest.chars().next() {
        let negates = |after: &str| after.starts_with(|next: char| next != '-' && !next.is_whitespace());
        let (token, after) = match first {
            '(' => (Token::Open, &rest[1..]),
            ')' => (Token::Close, &rest[1..]),
            '-' if negates(&rest[1..]) => (Token::Minus, &rest[1..]),
            _ => match rest.split_at(bare_length(rest)) {
                (prefix, after) if after.starts_with(QUOTES) => {
                    let (text, after) = quoted(after);
                    (Token::Quoted { prefix, text }, after)
                }
                ("OR", after) => (Token::Or, after),
                (bare, after) => (Token::Bare(bare), after),
            },
        };
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

/// Brackets that a word opens are part of it, as in a URL. So is a quote, unless a qualifier's value can start there.
fn bare_length(text: &str) -> usize {
    let mut open = 0;
    for (at, c) in text.char_indices() {
        match c {
            '(' => open += 1,
            ')' if open == 0 => return at,
            ')' => open -= 1,
            _ if c.is_whitespace() => return at,
            _ if QUOTES.contains(&c) && (matches!(&text[..at], "" | "#") || text[..at].ends_with(':')) => return at,
            _ => {}
        }
    }
    text.len()
}

/// The text inside the quotes, and what follows them.
fn quoted(from_quote: &str) -> (String, &str) {
    let mut chars = from_quote.chars();
    chars.next();
    let mut text = String::new();
    while let Some(c) = chars.next().filter(|c| !QUOTES.contains(c)) {
        text.extend(if c == '\\' { chars.next() } else { Some(c) });
    }
    (text, chars.as_str())
}

struct Parser<'a> {
    tokens: vec::IntoIter<Token<'a>>,
    anchor: Option<Anchor>,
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
                    let (key, value) = bare.split_at(if bare.starts_with('#') { 1 } else { key_length(bare) });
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
            _ if value.is_empty() => return None,
            "like:" if is_card_id => Anchor::Card(value.into()),
            "mood:" => Anchor::Mood(value.into()),
            _ => return qualifier(&key, value).map(Some),
        };
        (self.anchor.is_none() && !negated).then(|| {
            self.anchor = Some(anchor);
            None
        })
    }
}

fn key_length(bare: &str) -> usize {
    bare.find(':').map_or(0, |colon| colon + 1)
}

/// Text with nothing to index, such as a lone dash, is dropped.
fn text(term: fn(String) -> Term, text: &str) -> Option<Node> {
    (!analysis::words(text).is_empty()).then(|| term(text.into()).into())
}

fn qualifier(key: &str, value: &str) -> Option<Node> {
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
            assert_eq!(parse(&written, None).unwrap().root, Some(tree), "{written}");
        }
    }

    #[test]
    fn no_mixture_of_marks_is_an_error() {
        let pieces =
            ["(", ")", "-", "\"", "“", "\\", " ", "OR", "#", ":", "tag:", "mood:", "price:", "<", "é", "学", "1"];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..10_000 {
            let q: String = (0..random.usize(..16)).map(|_| random.choice(pieces).unwrap()).collect();
            assert!(parse(&q, None).is_ok(), "{q}");
        }
    }

    #[test]
    fn only_the_first_anchor_that_is_not_negated_counts() {
        let id = "a".repeat(32);
        let query = parse(&format!("-mood:calm like:{id} mood:wild"), None).unwrap();
        let word = |text: &str| Node::from(Term::Word(text.into()));
        assert_eq!(query.anchor, Some(Anchor::Card(id)));
        assert_eq!(query.root, Some(Node::All(vec![Node::Not(word("mood:calm").into()), word("mood:wild")])));
    }
}
