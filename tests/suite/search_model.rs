//! Keyword search against a naive matcher, over random libraries and random queries.

use fastrand::Rng;
use serde_json::json;
use teak_tests::{Stack, User};

/// No two share a stem, and none stands in an address.
const WORDS: [&str; 8] = ["otter", "badger", "heron", "walrus", "quokka", "lantern", "compost", "violin"];
const TAGS: [&str; 5] = ["zoo", "deep work", "otter", "secret", "hidden"];
const TYPES: [&str; 3] = ["text", "link", "quote"];
const SITES: [&str; 3] = ["forge.example", "gist.forge.example", "lab.example"];
/// The last is never made.
const FOLDERS: [&str; 3] = ["Essays", "Reading list", "Nowhere"];

type Word = &'static str;

fn pick(random: &mut Rng, choices: &[Word]) -> Word {
    choices[random.usize(..choices.len())]
}

fn one_in(random: &mut Rng, times: u8) -> bool {
    random.u8(..times) == 0
}

fn hides(tag: &str) -> bool {
    matches!(tag, "secret" | "hidden")
}

struct Card {
    id: String,
    kind: Word,
    content: Vec<Word>,
    notes: Vec<Word>,
    tags: Vec<Word>,
    site: Option<Word>,
    folders: Vec<Word>,
    is_favorited: bool,
    is_pinned: bool,
    is_archived: bool,
    is_trashed: bool,
}

impl Card {
    fn random(random: &mut Rng, may_pin: bool) -> Self {
        let kind = pick(random, &TYPES);
        let is_archived = one_in(random, 5);
        Self {
            id: String::new(),
            kind,
            content: (0..random.usize(1..7)).map(|_| pick(random, &WORDS)).collect(),
            notes: (0..random.usize(..3)).map(|_| pick(random, &WORDS)).collect(),
            tags: TAGS.into_iter().filter(|tag| one_in(random, if hides(tag) { 8 } else { 3 })).collect(),
            site: (kind == "link" || one_in(random, 3)).then(|| pick(random, &SITES)),
            folders: FOLDERS[..2].iter().copied().filter(|_| one_in(random, 3)).collect(),
            is_favorited: one_in(random, 3),
            is_pinned: may_pin && !is_archived,
            is_archived,
            is_trashed: one_in(random, 12),
        }
    }

    fn save(&mut self, user: &User, number: usize, folder_ids: &[(Word, String)]) {
        let (content, notes) = (self.content.join(" "), self.notes.join(" "));
        let mut body = json!({ "cardType": self.kind, "content": content, "notes": notes, "tags": self.tags });
        if let Some(site) = self.site {
            let field = if self.kind == "link" { "url" } else { "sourceUrl" };
            body[field] = json!(format!("https://{}{site}/{number}", if number < 20 { "www." } else { "" }));
        }
        self.id = user.save(body);
        let path = format!("/v1/cards/{}", self.id);
        let folders: Vec<_> =
            folder_ids.iter().filter(|(name, _)| self.folders.contains(name)).map(|(_, id)| id).collect();
        user.patch(&path, json!({ "folderIds": folders, "isArchived": self.is_archived })).ok();
        if self.is_favorited {
            user.patch(&format!("{path}/favorite"), json!({ "isFavorited": true })).ok();
        }
        if self.is_pinned {
            user.patch(&format!("{path}/pin"), json!({ "isPinned": true })).ok();
        }
        if self.is_trashed {
            user.delete(&path).status(204);
        }
    }
}

enum Query {
    Word(Word),
    Phrase([Word; 2]),
    Tag(Word),
    Type(Word),
    Site(Word),
    Folder(Word),
    Favorite,
    Pinned,
    Archived,
    Not(Box<Query>),
    All(Vec<Query>),
    Any(Vec<Query>),
}

impl Query {
    /// An `All` never stands right inside another, where it would only be more of the same terms.
    fn random(random: &mut Rng, depth: u8, is_in_all: bool) -> Self {
        let parts = |random: &mut Rng, is_in_all: bool| -> Vec<Self> {
            (0..random.usize(2..4)).map(|_| Self::random(random, depth - 1, is_in_all)).collect()
        };
        match if depth == 0 { 0 } else { random.u8(..7) } {
            1 => Self::Not(Box::new(Self::random(random, depth - 1, false))),
            2..=4 if !is_in_all => Self::All(parts(random, true)),
            5 | 6 => Self::Any(parts(random, false)),
            _ if one_in(random, 5) => Self::Not(Box::new(Self::term(random))),
            _ => Self::term(random),
        }
    }

    fn term(random: &mut Rng) -> Self {
        match random.u8(..16) {
            0..=4 => Self::Word(pick(random, &WORDS)),
            5 | 6 => Self::Phrase([pick(random, &WORDS), pick(random, &WORDS)]),
            7..=9 => Self::Tag(pick(random, &TAGS)),
            10 => Self::Type(pick(random, &TYPES)),
            11 => Self::Site(pick(random, &SITES)),
            12 => Self::Folder(pick(random, &FOLDERS)),
            13 => Self::Favorite,
            14 => Self::Pinned,
            _ => Self::Archived,
        }
    }

    /// One of the ways to write it.
    fn written(&self, random: &mut Rng) -> String {
        let mut any_case = |word: &str| if random.bool() { word.to_uppercase() } else { word.to_owned() };
        match self {
            Self::Word(word) => any_case(word),
            Self::Phrase(words) => format!("\"{}\"", any_case(&words.join(" "))),
            Self::Tag(tag) if tag.contains(' ') => format!("tag:\"{}\"", any_case(tag)),
            Self::Tag(tag) => format!("{}{tag}", pick(random, &["#", "tag:", "TAG:"])),
            Self::Type(kind) => format!("type:{kind}"),
            Self::Site(site) => format!("site:{site}"),
            Self::Folder(name) => format!("folder:\"{}\"", any_case(name)),
            Self::Favorite => "is:fav".into(),
            Self::Pinned => "is:pinned".into(),
            Self::Archived => "is:archived".into(),
            Self::Not(inner) if matches!(**inner, Self::Not(_) | Self::All(_) | Self::Any(_)) => {
                format!("-({})", inner.written(random))
            }
            Self::Not(inner) => format!("-{}", inner.written(random)),
            Self::All(parts) => parts.iter().map(|part| part.written_as_part(random)).collect::<Vec<_>>().join(" "),
            Self::Any(sides) => sides.iter().map(|side| side.written_as_part(random)).collect::<Vec<_>>().join(" OR "),
        }
    }

    fn written_as_part(&self, random: &mut Rng) -> String {
        match self {
            Self::Any(_) => format!("({})", self.written(random)),
            Self::All(_) if random.bool() => format!("({})", self.written(random)),
            _ => self.written(random),
        }
    }

    fn matches(&self, card: &Card) -> bool {
        match self {
            Self::Word(word) => [&card.content, &card.notes, &card.tags].iter().any(|field| field.contains(word)),
            Self::Phrase(words) => {
                [&card.content, &card.notes].iter().any(|field| field.windows(2).any(|pair| pair == words.as_slice()))
            }
            Self::Tag(tag) => card.tags.contains(tag),
            Self::Type(kind) => card.kind == *kind,
            Self::Site(site) => card.site == Some(*site),
            Self::Folder(name) => card.folders.contains(name),
            Self::Favorite => card.is_favorited,
            Self::Pinned => card.is_pinned,
            Self::Archived => card.is_archived,
            Self::Not(inner) => !inner.matches(card),
            // Of several types, or several sites, one is enough.
            Self::All(parts) => parts.iter().all(|part| match part {
                Self::Type(_) => parts.iter().any(|other| matches!(other, Self::Type(_)) && other.matches(card)),
                Self::Site(_) => parts.iter().any(|other| matches!(other, Self::Site(_)) && other.matches(card)),
                _ => part.matches(card),
            }),
            Self::Any(sides) => sides.iter().any(|side| side.matches(card)),
        }
    }

    /// Whether the card matches through a part that names a tag which hides it.
    fn reveals(&self, card: &Card) -> bool {
        match self {
            Self::Tag(tag) => hides(tag) && self.matches(card),
            Self::All(parts) | Self::Any(parts) => self.matches(card) && parts.iter().any(|part| part.reveals(card)),
            _ => false,
        }
    }

    fn opens_archive(&self) -> bool {
        match self {
            Self::Archived => true,
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::opens_archive),
            _ => false,
        }
    }

    fn finds(&self, card: &Card) -> bool {
        let is_shelved = !card.is_trashed && (!card.is_archived || self.opens_archive());
        is_shelved && if card.tags.iter().any(|tag| hides(tag)) { self.reveals(card) } else { self.matches(card) }
    }
}

#[test]
fn keyword_search_finds_what_a_naive_matcher_finds() {
    let stack = Stack::start();
    let mut faults = Vec::new();
    for seed in [1, 2] {
        let (user, mut random) = (stack.user(), Rng::with_seed(seed));
        let folder_ids = [FOLDERS[0], FOLDERS[1]].map(|name| {
            (name, user.post("/v1/folders", json!({ "name": name })).status(201)["id"].as_str().unwrap().to_owned())
        });
        let mut cards: Vec<Card> = (0..60).map(|number| Card::random(&mut random, number < 12)).collect();
        for (number, card) in cards.iter_mut().enumerate() {
            card.save(&user, number, &folder_ids);
        }

        let mut fruitful = 0;
        for _ in 0..200 {
            let query = Query::random(&mut random, 3, false);
            let q = query.written(&mut random);
            let mut expected: Vec<&str> = cards.iter().filter(|card| query.finds(card)).map(|card| &*card.id).collect();
            expected.sort_unstable();
            fruitful += usize::from(!expected.is_empty());
            for sort in ["newest", "relevance"] {
                let mut found = user.list(&[("q", q.as_str()), ("mode", "keyword"), ("sort", sort), ("limit", "100")]);
                found.sort_unstable();
                if found != expected {
                    let missed = expected.iter().filter(|id| !found.iter().any(|other| other.as_str() == **id)).count();
                    let (found, expected) = (found.len(), expected.len());
                    faults.push(format!("seed {seed}, {sort}: `{q}` found {found} and missed {missed} of {expected}"));
                }
            }
        }
        assert!(fruitful >= 60, "seed {seed}: only {fruitful} queries should find anything, which proves little");
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{} faults, shortest first:\n{:.3000}", faults.len(), faults.join("\n"));
}
