//! Reads a review from raw JSON, and goes on past each fault so that all of them can be listed.

use std::{collections::HashSet, ops::RangeInclusive};

use serde_json::Value;
use teak_proto::pb;

use super::{Block, Flashcard, METHOD_VERSION, Review, Thread};
use crate::{
    books::chapters::Chapter,
    study::{highlights::Placed, normalised},
    text,
};

const MAX_CHARS: usize = 40_000;
const MIN_RECALL_CHARS: usize = 40;
/// Far more than a review within its counts can have.
const MAX_PROBLEMS: usize = 300;

pub fn read(
    json: &str,
    chapter: &Chapter,
    marks: &[Placed],
    open: &[pb::OpenThread],
) -> Result<Review, Vec<pb::ReviewProblem>> {
    let mut check = Check { chapter, marks, problems: Vec::new(), prompts: HashSet::new() };
    let review = match serde_json::from_str(if json.is_empty() { "null" } else { json }) {
        Ok(value) => check.review(&value, open),
        Err(fault) => check.fault("review", "invalid_json", format!("is not JSON: {fault}")),
    };
    review.filter(|_| check.problems.is_empty()).ok_or(check.problems)
}

struct Check<'a> {
    chapter: &'a Chapter,
    marks: &'a [Placed<'a>],
    problems: Vec<pb::ReviewProblem>,
    prompts: HashSet<String>,
}

fn without_repeats<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}

impl Check<'_> {
    fn fault<T>(&mut self, path: &str, code: &str, message: impl Into<String>) -> Option<T> {
        if self.problems.len() < MAX_PROBLEMS {
            self.problems.push(pb::ReviewProblem { path: path.into(), code: code.into(), message: message.into() });
        }
        None
    }

    fn note(&mut self, path: &str, code: &str, message: impl Into<String>) {
        self.fault::<()>(path, code, message);
    }

    /// `prefix` comes before its keys in a path.
    fn object(&mut self, path: &str, prefix: &str, value: &Value, keys: &[&str]) -> Option<()> {
        let fields = match value {
            Value::Object(fields) => fields,
            Value::Null => return self.fault(path, "required", "is required"),
            _ => return self.fault(path, "invalid_json", "must be an object"),
        };
        for key in fields.keys().filter(|key| !keys.contains(&key.as_str())) {
            let key = text::collapsed(text::cut(key, 60));
            self.note(&format!("{prefix}{key}"), "unknown_property", "is not a key that a review has here");
        }
        Some(())
    }

    /// Trimmed. One that is too long is given all the same, so that its other faults show.
    fn text(&mut self, path: &str, value: &Value, max_chars: usize) -> Option<String> {
        let text = match value {
            Value::String(text) => text.trim(),
            Value::Null => "",
            _ => return self.fault(path, "invalid_json", "must be a string"),
        };
        match text.chars().count() {
            0 => return self.fault(path, "required", "is required, and may not be blank"),
            count if count > max_chars => {
                self.note(path, "too_long", format!("has {count} characters, and may have {max_chars}"))
            }
            _ => {}
        }
        Some(text.into())
    }

    fn line(&mut self, path: &str, value: &Value) -> Option<String> {
        let line = self.text(path, value, 300)?;
        if line.contains(['\n', '\r', '\u{2028}', '\u{2029}']) {
            self.note(path, "multiline", "must be on one line");
        }
        Some(line)
    }

    /// The items that `read` makes something of.
    fn list<T>(
        &mut self,
        path: &str,
        value: &Value,
        count: RangeInclusive<usize>,
        mut read: impl FnMut(&mut Self, &str, &Value) -> Option<T>,
    ) -> Option<Vec<T>> {
        let items = match value {
            Value::Array(items) => items,
            Value::Null => return self.fault(path, "required", "is required"),
            _ => return self.fault(path, "invalid_json", "must be an array"),
        };
        if !count.contains(&items.len()) {
            self.note(
                path,
                "count",
                format!("has {} items, and needs {} to {}", items.len(), count.start(), count.end()),
            );
        }
        let items = items.iter().take(2 * count.end()).enumerate();
        Some(items.filter_map(|(index, item)| read(self, &format!("{path}[{index}]"), item)).collect())
    }

    fn review(&mut self, value: &Value, open: &[pb::OpenThread]) -> Option<Review> {
        let keys = ["recall", "blocks", "applications", "openThreads", "closedThreadIds", "methodVersion"];
        self.object("review", "", value, &keys)?;
        let size = value.to_string().chars().count();
        if size > MAX_CHARS {
            self.note("review", "too_large", format!("has {size} characters as JSON, and may have {MAX_CHARS}"));
        }
        let is_here = |mark: &&Placed| mark.chapter.is_some_and(|its| its.key == self.chapter.key);
        let own: Vec<&String> = self.marks.iter().filter(is_here).map(|mark| &mark.highlight.id).collect();
        let recall = self.recall(&value["recall"], own.is_empty());
        let blocks = self.list("blocks", &value["blocks"], 3..=6, Self::block).unwrap_or_default();
        if !own.is_empty() && !blocks.iter().flat_map(|block| &block.highlight_ids).any(|id| own.contains(&id)) {
            self.note(
                "blocks",
                "highlight_required",
                "this chapter has highlights, so some block's highlightIds must cite one",
            );
        }
        let applications =
            self.list("applications", &value["applications"], 1..=5, |check, path, item| check.text(path, item, 400));
        let none = Value::Array(Vec::new());
        let optional = |key| Some(&value[key]).filter(|list: &&Value| !list.is_null()).unwrap_or(&none);
        let mut seen = HashSet::new();
        let open_threads = self.list("openThreads", optional("openThreads"), 0..=10, |check, path, item| {
            check.object(path, &format!("{path}."), item, &["text", "id"])?;
            let thread = Thread::new(&check.chapter.slug, check.text(&format!("{path}.text"), &item["text"], 300)?);
            seen.insert(thread.id.clone()).then_some(thread)
        });
        let closed = self.list("closedThreadIds", optional("closedThreadIds"), 0..=20, |check, path, item| {
            check.closed(path, item, open)
        });
        Some(Review {
            method_version: METHOD_VERSION,
            recall,
            blocks,
            applications: applications?,
            open_threads: open_threads?,
            closed_thread_ids: without_repeats(closed?),
        })
    }

    fn recall(&mut self, value: &Value, is_required: bool) -> Option<String> {
        if value.is_null() || value.as_str().is_some_and(|recall| recall.trim().is_empty()) {
            let message = "is required, since this chapter has no highlights; ask what the reader remembers";
            return is_required.then(|| self.fault("recall", "recall_required", message)).flatten();
        }
        let recall = self.text("recall", value, 3000)?;
        if is_required && recall.chars().count() < MIN_RECALL_CHARS {
            self.note("recall", "too_short", format!("needs at least {MIN_RECALL_CHARS} characters"));
        }
        Some(recall)
    }

    fn block(&mut self, path: &str, value: &Value) -> Option<Block> {
        self.object(
            path,
            &format!("{path}."),
            value,
            &["title", "problem", "rootCause", "rule", "highlightIds", "question"],
        )?;
        let at = |key| format!("{path}.{key}");
        Some(Block {
            title: self.text(&at("title"), &value["title"], 120).unwrap_or_default(),
            problem: self.text(&at("problem"), &value["problem"], 1200).unwrap_or_default(),
            root_cause: self.line(&at("rootCause"), &value["rootCause"]).unwrap_or_default(),
            rule: self.line(&at("rule"), &value["rule"]).unwrap_or_default(),
            highlight_ids: without_repeats(
                self.list(&at("highlightIds"), &value["highlightIds"], 0..=20, Self::citation).unwrap_or_default(),
            ),
            question: self.question(&at("question"), &value["question"]).unwrap_or_default(),
        })
    }

    fn citation(&mut self, path: &str, value: &Value) -> Option<String> {
        let id = self.text(path, value, usize::MAX)?.to_lowercase();
        match self.marks.iter().find(|mark| mark.highlight.id == id) {
            None => self.fault(path, "unknown_highlight", "is not one of the reader's highlights in this book"),
            Some(mark) if mark.chapter.is_some_and(|its| its.number > self.chapter.number) => {
                self.fault(path, "highlight_beyond_chapter", "is a highlight in a later chapter")
            }
            Some(_) => Some(id),
        }
    }

    fn question(&mut self, path: &str, value: &Value) -> Option<Flashcard> {
        self.object(path, &format!("{path}."), value, &["prompt", "answer"])?;
        let prompt = self.text(&format!("{path}.prompt"), &value["prompt"], 500);
        if prompt.as_ref().is_some_and(|prompt| !self.prompts.insert(normalised(prompt))) {
            self.note(&format!("{path}.prompt"), "duplicate_question", "repeats the prompt of an earlier block");
        }
        let answer = self.text(&format!("{path}.answer"), &value["answer"], 1500);
        Some(Flashcard { prompt: prompt?, answer: answer? })
    }

    fn closed(&mut self, path: &str, value: &Value, open: &[pb::OpenThread]) -> Option<String> {
        let id = self.text(path, value, usize::MAX)?;
        let ids: Vec<&str> = open.iter().map(|thread| thread.id.as_str()).collect();
        match ids[..] {
            _ if ids.contains(&id.as_str()) => Some(id),
            [] => self.fault(path, "unknown_thread", "is not an open thread; none is open at this chapter"),
            _ => self.fault(path, "unknown_thread", format!("is not an open thread; those are {}", ids.join(", "))),
        }
    }
}
