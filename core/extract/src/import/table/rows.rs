//! Splits CSV into rows. The `csv` crate would let one unclosed quote swallow the rows after it without a word.

use std::{
    io::{self, BufRead, Seek},
    mem,
};

use crate::import::{NOT_UTF8, sink::MAX_ENTRY_BYTES};

pub struct Row {
    pub line: u64,
    /// Trimmed.
    pub cells: Vec<String>,
    pub fault: Option<&'static str>,
}

/// Leaves out rows that are blank.
pub struct Rows<R> {
    input: R,
    separator: u8,
    lines_read: u64,
}

impl<R: BufRead + Seek> Rows<R> {
    /// Starts after `lines_above` lines.
    pub fn new(mut input: R, separator: u8, lines_above: usize) -> io::Result<Self> {
        input.rewind()?;
        for _ in 0..lines_above {
            input.skip_until(b'\n')?;
        }
        Ok(Self { input, separator, lines_read: lines_above as u64 })
    }

    pub fn next_row(&mut self) -> io::Result<Option<Row>> {
        loop {
            let mut bytes = Vec::new();
            let first_length = self.input.read_until(b'\n', &mut bytes)?;
            if first_length == 0 {
                return Ok(None);
            }
            self.lines_read += 1;
            let line = self.lines_read;
            let mut splitter = Splitter::new(self.separator);
            splitter.feed(&bytes);
            while splitter.state == State::Quoted && !splitter.is_broken {
                let start = bytes.len();
                splitter.is_broken = self.input.read_until(b'\n', &mut bytes)? == 0 || start > MAX_ENTRY_BYTES;
                splitter.feed(&bytes[start..]);
                self.lines_read += 1;
            }
            if splitter.is_broken {
                // The lines after the first were rows of their own.
                self.input.seek_relative(first_length as i64 - bytes.len() as i64)?;
                self.lines_read = line;
                let cells = vec![String::from_utf8_lossy(&bytes[..first_length]).into_owned()];
                return Ok(Some(Row { line, cells, fault: Some("a quotation mark in it is never closed") }));
            }
            let cells = splitter.finish();
            if cells.iter().any(|cell| !cell.is_empty()) {
                return Ok(Some(Row { line, cells, fault: str::from_utf8(&bytes).err().map(|_| NOT_UTF8) }));
            }
        }
    }
}

pub fn cells_of(line: &str, separator: u8) -> Vec<String> {
    let mut splitter = Splitter::new(separator);
    splitter.feed(line.as_bytes());
    splitter.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Start,
    Plain,
    Quoted,
    /// At the end of a quoted cell, or halfway through a doubled quote.
    AfterQuote,
    Padding,
}

struct Splitter {
    separator: u8,
    state: State,
    cell: Vec<u8>,
    cells: Vec<String>,
    is_broken: bool,
}

impl Splitter {
    fn new(separator: u8) -> Self {
        Self { separator, state: State::Start, cell: Vec::new(), cells: Vec::new(), is_broken: false }
    }

    fn feed(&mut self, line: &[u8]) {
        for &byte in line {
            self.state = match (self.state, byte) {
                (State::Quoted, b'"') => State::AfterQuote,
                (State::Quoted, _) | (State::AfterQuote, b'"') => {
                    self.cell.push(byte);
                    State::Quoted
                }
                _ if byte == self.separator => {
                    self.end_cell();
                    State::Start
                }
                (State::Start, b'"') => State::Quoted,
                (State::Start, b' ') => State::Start,
                (State::AfterQuote | State::Padding, b' ' | b'\t' | b'\n') => State::Padding,
                // The quotes were part of the text, unless this one opens a cell of a later row.
                (State::AfterQuote | State::Padding, _) => {
                    self.is_broken |= self.cell.contains(&b'\n');
                    self.cell.insert(0, b'"');
                    self.cell.push(b'"');
                    self.cell.extend((self.state == State::Padding).then_some(b' '));
                    self.cell.push(byte);
                    State::Plain
                }
                (State::Start | State::Plain, _) => {
                    self.cell.push(byte);
                    State::Plain
                }
            };
        }
    }

    fn end_cell(&mut self) {
        self.cells.push(String::from_utf8_lossy(&mem::take(&mut self.cell)).trim().into());
    }

    fn finish(mut self) -> Vec<String> {
        self.end_cell();
        self.cells
    }
}
