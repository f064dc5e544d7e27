//! A query's marks and terms, before they have a meaning.

pub const QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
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

pub fn tokens(q: &str) -> Vec<Token<'_>> {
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

/// A bare term's would-be qualifier, such as `tag:` or `#`, and its value.
pub fn key_and_value(bare: &str) -> (&str, &str) {
    bare.split_at(if bare.starts_with('#') { 1 } else { bare.find(':').map_or(0, |colon| colon + 1) })
}
