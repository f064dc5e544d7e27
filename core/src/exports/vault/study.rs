//! What a reader has left in a book, as a note.

use serde_json::json;

use super::note::{Note, highlight, inline};
use crate::{
    exports::{date, snapshot::Study},
    study::{insights::Insight, progress::Progress},
    vocabulary::Word,
};

/// Nothing for a book that was never opened. `file` is its path in the vault.
pub fn note(study: &Study, file: Option<&str>) -> Option<String> {
    if study.progress.is_none() && study.highlights.is_empty() && study.insights.is_empty() && study.words.is_empty() {
        return None;
    }
    let book = &study.book;
    let mut note =
        Note::new(&json!({ "title": book.title(), "type": "book", "authors": book.authors(), "tags": book.tags }));
    if let Some(path) = file {
        note.block(&format!("[[{path}]]"));
    }
    if let Some(progress) = &study.progress {
        note.section("Progress", &place(study, progress));
    }
    let on_whole = study.insights.iter().filter(|insight| insight.chapter_slug.is_none());
    note.section("The whole book", &on_whole.map(conclusion).collect::<String>());
    for (slug, title) in &study.chapters {
        note.section(title, &left_in(study, |chapter| chapter == Some(slug.as_str())));
    }
    note.section("No longer found in the book", &left_in(study, |chapter| title_of(study, chapter).is_none()));
    note.section("Words", &words(&study.words));
    Some(note.finish())
}

fn title_of<'a>(study: &'a Study, slug: Option<&str>) -> Option<&'a str> {
    study.chapters.iter().find(|(its, _)| Some(its.as_str()) == slug).map(|(_, title)| title.as_str())
}

fn place(study: &Study, progress: &Progress) -> String {
    if let Some(at) = progress.finished_at {
        return format!("Finished on {}.", date(at));
    }
    let chapter = title_of(study, progress.chapter_slug.as_deref()).map(|title| format!(", in {}", inline(title)));
    format!(
        "At {:.0}%{}. Last read on {}.",
        progress.fraction * 100.0,
        chapter.unwrap_or_default(),
        date(progress.read_at)
    )
}

/// The insights and then the highlights of the chapters whose slugs are chosen.
fn left_in(study: &Study, is_chosen: impl Fn(Option<&str>) -> bool) -> String {
    let insights = study.insights.iter().filter(|insight| insight.chapter_slug.is_some());
    let mut written: String =
        insights.filter(|insight| is_chosen(insight.chapter_slug.as_deref())).map(conclusion).collect();
    let mut marks: Vec<_> = study.highlights.iter().filter(|(chapter, _)| is_chosen(chapter.as_deref())).collect();
    marks.sort_by_key(|(_, mark)| (mark.page, mark.start));
    if !marks.is_empty() {
        written.push_str("### Highlights\n\n");
    }
    written.extend(marks.iter().map(|(_, mark)| highlight(&mark.exact, mark.note.as_deref()) + "\n\n"));
    written
}

fn conclusion(insight: &Insight) -> String {
    let heading = inline(insight.question.as_deref().unwrap_or("Insight"));
    // A review opens with its chapter's title, and its own headings belong under this one.
    let text = match insight.text.split_once('\n').filter(|_| insight.review.is_some()) {
        Some((_, review)) => review.replace("\n## ", "\n#### "),
        None => insight.text.clone(),
    };
    format!("### {heading}\n\n{}\n\n", text.trim_start_matches('\n').trim_end())
}

pub fn words(words: &[Word]) -> String {
    let item = |word: &Word| {
        let meanings: Vec<_> = word.translation.iter().chain(&word.definition).map(|text| inline(text)).collect();
        let colon = if meanings.is_empty() { "" } else { ": " };
        let sentence = word.sentence.as_deref().map(|sentence| format!("\n  > {}", inline(sentence)));
        format!("- **{}**{colon}{}{}", inline(&word.word), meanings.join("; "), sentence.unwrap_or_default())
    };
    words.iter().map(item).collect::<Vec<_>>().join("\n")
}
