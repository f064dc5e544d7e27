//! Writing to a terminal or a pipe. Colour reaches only a terminal.

use std::{
    fmt::Display,
    io::{self, Write},
    time::Duration,
};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

pub fn json(data: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(data)?)?)
}

/// For a command that prints one result after another.
pub fn json_line(data: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(data)?)?)
}

pub fn text(text: &str) -> Result<()> {
    let text = text.trim_end_matches('\n');
    Ok(if text.is_empty() { Ok(()) } else { writeln!(anstream::stdout(), "{text}") }?)
}

/// For the person, and kept out of a pipe's way.
pub fn hint(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", dim(message));
}

/// What the person must do for the command to go on.
pub fn ask(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", harmless(message));
}

pub fn complain(message: &str) {
    let label = styled(AnsiColor::Red.on_default().bold(), "error:");
    let _ = writeln!(anstream::stderr(), "{label} {}", one_line(message, usize::MAX));
}

fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn bold(text: impl Display) -> String {
    styled(Style::new().bold(), text)
}

pub fn dim(text: impl Display) -> String {
    styled(Style::new().dimmed(), text)
}

/// Saved text without the control characters that a terminal would obey.
pub fn harmless(text: &str) -> String {
    let lines = text.replace("\r\n", "\n").replace('\r', "\n");
    lines.chars().filter(|&c| !c.is_control() || c == '\n' || c == '\t').collect()
}

/// Each line behind a `>`.
pub fn quoted(text: &str) -> String {
    harmless(text).lines().map(|line| format!("> {line}\n")).collect()
}

pub fn one_line(text: &str, max_chars: usize) -> String {
    let mut line = harmless(text).split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(max_chars) {
        line.replace_range(end.., "…");
    }
    line
}

/// Drawn only on a terminal, and gone once it is dropped.
pub fn progress(label: &str, total: u64, counter: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{msg}} {{bar:30}} {counter}")).expect("the template is valid");
    ProgressBar::new(total).with_style(style).with_message(one_line(label, 40)).with_finish(ProgressFinish::AndClear)
}

/// As `progress`, for work of unknown length.
pub fn spinner(label: &str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(one_line(label, 60)).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

pub fn date(milliseconds: i64) -> String {
    local(milliseconds, "%Y-%m-%d")
}

pub fn time(milliseconds: i64) -> String {
    local(milliseconds, "%Y-%m-%d %H:%M:%S")
}

/// In this machine's time zone.
fn local(milliseconds: i64, format: &str) -> String {
    let time = jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime(format).to_string()
}

/// Rows in columns, under a heading.
pub fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = rows.map(|row| row.map(|cell| one_line(&cell, 100)));
    let rows: Vec<_> = [heading.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let lines = rows.iter().enumerate().map(|(number, row)| {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        if number == 0 { dim(line.trim_end()) } else { line.trim_end().into() }
    });
    lines.collect::<Vec<_>>().join("\n")
}
