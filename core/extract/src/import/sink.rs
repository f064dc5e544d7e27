//! Where readers put their entries. The limits that hold for every format are kept here.

use std::{collections::HashMap, io::Write, mem};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Body, Entry, Item, Options, Packed, Summary};

pub const MAX_ENTRY_BYTES: usize = 32 << 20;
const MAX_LABEL_CHARS: usize = 200;
/// For all that an archive holds, against the limit on its cards.
const ALL_PER_CARD: u64 = 5;
const MAX_WARNINGS: usize = 100;
const NOT_STORED: &str = "the server could not store the file's entries";

pub struct Sink<'a> {
    pub options: &'a Options,
    /// The files beside a table in a ZIP, by their names without the ending, until a row takes them.
    pub loose_files: HashMap<String, Packed>,
    output: &'a mut dyn Write,
    summary: Summary,
    /// Cards or not.
    pushed: u64,
}

impl<'a> Sink<'a> {
    pub fn new(options: &'a Options, output: &'a mut dyn Write) -> Self {
        Self { options, loose_files: HashMap::new(), output, summary: Summary::default(), pushed: 0 }
    }

    /// An error is the whole file's.
    pub fn push(&mut self, mut entry: Entry) -> Result<()> {
        crate::truncate(&mut entry.label, MAX_LABEL_CHARS);
        let mut line = line_of(&entry)?;
        if line.len() > MAX_ENTRY_BYTES {
            entry.body = Body::Failed(format!("it is larger than {} MiB", MAX_ENTRY_BYTES >> 20));
            line = line_of(&entry)?;
        }
        self.summary.total += u64::from(!matches!(entry.body, Body::Other(..)));
        let limit = self.options.max_entries;
        ensure!(self.summary.total <= limit, "the file has more than {limit} entries; import it in parts");
        self.pushed += 1;
        ensure!(self.pushed <= limit * ALL_PER_CARD, "the archive has more than {} entries", limit * ALL_PER_CARD);
        writeln!(self.output, "{line}").context(NOT_STORED)
    }

    pub fn push_card(&mut self, row: u64, item: Item) -> Result<()> {
        let label = item.content.as_ref().or(item.url.as_ref()).cloned().unwrap_or_default();
        self.push(Entry { row: Some(row), label, body: Body::Card(Box::new(item)) })
    }

    pub fn push_failure(&mut self, row: u64, label: &str, reason: &str) -> Result<()> {
        self.push(Entry { row: Some(row), label: label.trim().into(), body: Body::Failed(reason.into()) })
    }

    /// The same warning is given once.
    pub fn warn(&mut self, warning: String) {
        let (warning, warnings) = (warning.replace('\0', ""), &mut self.summary.warnings);
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// The source that the person named if it is one of `aliases`, or else `source`.
    pub fn source_among(&self, source: &'static str, aliases: &[&'static str]) -> &'static str {
        aliases.iter().copied().find(|&alias| self.options.source.as_deref() == Some(alias)).unwrap_or(source)
    }

    pub fn finish(self, source: &str) -> Result<Summary> {
        self.output.flush().context(NOT_STORED)?;
        Ok(Summary { source: source.into(), ..self.summary })
    }
}

/// Without NUL, which PostgreSQL cannot store.
fn line_of(entry: &Entry) -> Result<String> {
    let line = serde_json::to_string(entry)?;
    if !line.contains("\\u0000") {
        return Ok(line);
    }
    let mut value = serde_json::to_value(entry)?;
    remove_nuls(&mut value);
    Ok(value.to_string())
}

fn remove_nuls(value: &mut Value) {
    match value {
        Value::String(text) => text.retain(|character| character != '\0'),
        Value::Array(items) => items.iter_mut().for_each(remove_nuls),
        Value::Object(fields) => {
            *fields = mem::take(fields).into_iter().map(|(name, field)| (name.replace('\0', ""), field)).collect();
            fields.values_mut().for_each(remove_nuls);
        }
        _ => {}
    }
}
