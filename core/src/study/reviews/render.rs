//! A review as Markdown.

use teak_proto::pb;

use super::Review;
use crate::text::collapsed;

/// `open` are the threads that were open at its chapter.
pub fn markdown(chapter_title: &str, review: &Review, open: &[pb::OpenThread]) -> String {
    let mut paragraphs = vec![format!("# {chapter_title}")];
    paragraphs.extend(review.recall.iter().map(|recall| format!("## What I remembered\n\n{recall}")));
    for block in &review.blocks {
        paragraphs.extend([
            format!("## {}", collapsed(&block.title)),
            format!("**Example:** {}", block.problem),
            format!("**Cause:** {}", block.root_cause),
            format!("> {}", block.rule),
            format!("**Question:** {}", block.question.prompt),
            format!("**Answer:** {}", block.question.answer),
        ]);
    }
    let closed = open.iter().filter(|thread| review.closed_thread_ids.contains(&thread.id));
    let lists: [(_, Vec<&String>); 3] = [
        ("Applications", review.applications.iter().collect()),
        ("Threads opened", review.open_threads.iter().map(|thread| &thread.text).collect()),
        ("Threads closed", closed.map(|thread| &thread.text).collect()),
    ];
    for (heading, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
        let items: String = items.into_iter().map(|item| format!("\n- {}", item.replace('\n', "\n  "))).collect();
        paragraphs.push(format!("## {heading}\n{items}"));
    }
    paragraphs.join("\n\n")
}
