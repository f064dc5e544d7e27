//! Where chapters begin. Every piece of the flow lies in exactly one, so no choice made here can lose text.

use std::ops::Range;

use super::{
    flow::Flow,
    labels::{self, Label, two_words},
};

/// More letters than any one chapter is likely to have.
const LONG: usize = 100_000;
/// A table of contents with more entries than this goes down to sections, if it has levels.
const DETAILED: usize = 40;
/// Too few to be a chapter, or the end of one.
const OPENING: usize = 20;

/// An entry of a table of contents, or a heading that stands in for one.
#[derive(Clone)]
pub struct Mark {
    pub at: usize,
    pub depth: usize,
    pub title: String,
}

/// Whether a table of contents says enough to go by. Converters write a lone "Start" for a book that has none.
pub fn is_useful(flow: &Flow, entries: &[Mark]) -> bool {
    entries.len() > 1 || (entries.len() == 1 && flow.letters(0..flow.len()) < LONG)
}

fn heading_marks(flow: &Flow) -> impl Iterator<Item = Mark> {
    flow.headings.iter().map(|heading| {
        let lines: Vec<String> = flow.blocks(heading.pieces.clone()).map(|(_, line)| line).collect();
        Mark { at: heading.pieces.start, depth: heading.level, title: lines.join(" ") }
    })
}

/// The headings down to the highest level that occurs twice and is not that of parts or of front matter.
pub fn from_headings(flow: &Flow) -> Vec<Mark> {
    let mut marks: Vec<Mark> = heading_marks(flow).collect();
    let is_chapter = |mark: &&Mark| !matches!(labels::of(&mark.title), Some(Label::Part | Label::Matter));
    let repeats = |level: &usize| marks.iter().filter(|mark| mark.depth == *level).filter(is_chapter).count() > 1;
    let lowest = (1..=6).find(repeats).unwrap_or(2);
    marks.retain(|mark| mark.depth <= lowest);
    marks
}

/// Adds the files that `marks` leave out and that begin a chapter: every one if there was no table of contents, those
/// that open with a heading if the table is sparse, and otherwise those that call themselves a chapter.
pub fn add_unlisted_files(flow: &Flow, marks: &mut Vec<Mark>, has_contents: bool) {
    let mut listed = marks.clone();
    listed.sort_by_key(|mark| mark.at);
    let ends = flow.files.iter().skip(1).copied().chain([flow.len()]);
    let files: Vec<Range<usize>> = flow.files.iter().zip(ends).map(|(&start, end)| start..end).collect();
    let first_from = |at: usize| listed.partition_point(|mark| mark.at < at);
    let is_listed = |file: &&Range<usize>| listed.get(first_from(file.start)).is_some_and(|mark| mark.at < file.end);
    let is_sparse = files.iter().filter(is_listed).count() * 3 < files.len();
    let headings: Vec<Mark> = heading_marks(flow).collect();
    for (number, file) in files.iter().enumerate() {
        let opens_file = |mark: &&Mark| mark.at < file.end && flow.letters(file.start..mark.at) == 0;
        let Some((_, line)) = flow.blocks(file.clone()).next() else { continue };
        let own = listed.get(first_from(file.start)).filter(|mark| mark.at < file.end);
        if let Some(own) = own.filter(|mark| flow.letters(file.start..mark.at) < OPENING) {
            // An entry often points at the title, below a number that belongs with it.
            marks.iter_mut().filter(|mark| mark.at == own.at).for_each(|mark| mark.at = file.start);
            continue;
        }
        let heading = headings.get(headings.partition_point(|mark| mark.at < file.start)).filter(opens_file);
        let before = first_from(file.start).checked_sub(1).map(|last| two_words(&listed[last].title));
        let title = match heading {
            _ if labels::of(&line) == Some(Label::Chapter) && before != Some(two_words(&line)) => line,
            Some(heading) if is_sparse || !has_contents => heading.title.clone(),
            None if !has_contents && files.len() > 1 => format!("Section {}", number + 1),
            _ => continue,
        };
        marks.push(Mark { at: file.start, depth: 0, title });
    }
}

/// Whether the entries below one are sections of a chapter, and not chapters of a part.
fn holds_sections(flow: &Flow, parent: &Mark, below: &[Mark], is_detailed: bool) -> bool {
    let Some(last) = below.iter().map(|mark| mark.at).max() else { return false };
    let file = |at: usize| flow.files.partition_point(|&start| start <= at);
    let in_one_file = below.iter().all(|mark| file(mark.at) == file(parent.at));
    let children = || below.iter().filter(|mark| mark.depth == below[0].depth).map(|mark| labels::of(&mark.title));
    if children().any(|label| label == Some(Label::Chapter)) {
        return false;
    }
    match labels::of(&parent.title) {
        Some(Label::Chapter) => true,
        Some(Label::Part) => false,
        Some(Label::Matter) if children().any(|label| label == Some(Label::Numeral)) => false,
        _ if !in_one_file || flow.letters(parent.at..last) > 2 * LONG => false,
        Some(_) => !children().all(|label| label == Some(Label::Numbered)),
        None => {
            let is_section = |label: Option<Label>| label == Some(Label::Numeral) || (is_detailed && label.is_none());
            children().all(is_section) && flow.letters(parent.at..last) < LONG
        }
    }
}

/// In reading order. The first is at 0, and each chapter has text.
pub fn chapter_starts(flow: &Flow, marks: Vec<Mark>) -> Vec<Mark> {
    // Each with whether it has chapters below it.
    let mut kept: Vec<(Mark, bool)> = Vec::new();
    let mut rest = &marks[..];
    while let Some((mark, after)) = rest.split_first() {
        let below = after.iter().take_while(|next| next.depth > mark.depth).count();
        let is_whole = below < marks.len() - 1 && holds_sections(flow, mark, &after[..below], marks.len() > DETAILED);
        kept.push((mark.clone(), below > 0 && !is_whole));
        rest = if is_whole { &after[below..] } else { after };
    }
    let front = if kept.is_empty() { "" } else { "Front matter" };
    kept.insert(0, (Mark { at: 0, depth: 0, title: front.into() }, false));
    kept.sort_by_key(|(mark, _)| mark.at);

    let (mut starts, mut start) = (Vec::new(), 0);
    for (place, (mark, is_divider)) in kept.iter().enumerate() {
        let next = kept.get(place + 1);
        let end = next.map_or(flow.len(), |(next, _)| next.at);
        let in_title = mark.title.chars().filter(|c| !c.is_whitespace()).count();
        let letters = flow.letters(if next.is_some() { mark.at } else { start }..end);
        if letters > if *is_divider && next.is_some() { in_title } else { 0 } {
            starts.push(Mark { at: start, ..mark.clone() });
            start = end;
        }
    }
    starts
}
