//! Starting a chapter review, and saving it.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Saved;
use crate::{Reason, Refusal, pb};

/// A chapter to review.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReviewQuery {
    /// The id of an uploaded book. Give exactly one of this and `editionId`.
    #[schemars(extend("format" = "uuid"))]
    book_id: Option<String>,
    /// The id of a catalog book.
    #[schemars(extend("format" = "uuid"))]
    edition_id: Option<String>,
    /// The slug of a chapter that the reader has reached.
    #[schemars(length(min = 1, max = 300))]
    chapter_slug: String,
    /// Which part of a long chapter, up to `partCount`. 1 by default.
    #[schemars(range(min = 1))]
    part: Option<i64>,
}

impl From<ReviewQuery> for pb::GetChapterReviewRequest {
    fn from(ReviewQuery { book_id, edition_id, chapter_slug, part }: ReviewQuery) -> Self {
        Self { target: Some(pb::Target { book_id, edition_id }), chapter_slug, part }
    }
}

/// A chapter's review, to save.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewReview {
    /// The id of an uploaded book. Give exactly one of this and `editionId`.
    #[schemars(extend("format" = "uuid"))]
    book_id: Option<String>,
    /// The id of a catalog book.
    #[schemars(extend("format" = "uuid"))]
    edition_id: Option<String>,
    /// The slug of the chapter that was reviewed.
    #[schemars(length(min = 1, max = 300))]
    chapter_slug: String,
    /// `{recall, blocks, applications, openThreads, closedThreadIds}`, in the book's language, and up to 40,000
    /// characters as JSON.
    // Decoding would stop at the first fault, and core lists them all.
    #[schemars(schema_with = "review_schema", extend("x-verbatim" = true))]
    review: Value,
}

impl From<NewReview> for pb::SaveChapterReviewRequest {
    fn from(NewReview { book_id, edition_id, chapter_slug, review }: NewReview) -> Self {
        Self { target: Some(pb::Target { book_id, edition_id }), chapter_slug, review_json: review.to_string() }
    }
}

fn review_schema(_: &mut SchemaGenerator) -> Schema {
    fn text(most: u32, about: &str) -> Value {
        json!({ "type": "string", "minLength": 1, "maxLength": most, "description": about })
    }
    fn list(items: Value, least: u32, most: u32, about: &str) -> Value {
        json!({ "type": "array", "items": items, "minItems": least, "maxItems": most, "description": about })
    }
    fn object(fields: Value, required: &[&str]) -> Schema {
        json_schema!({ "type": "object", "properties": fields, "required": required, "additionalProperties": false })
    }
    let question = json!({
        "prompt": text(500, "Asks for the rule, and is clear without the book. No two blocks may share one."),
        "answer": text(1500, "What the reader should be able to say."),
    });
    let highlight_id = json!({ "type": "string", "format": "uuid" });
    let block = json!({
        "title": text(120, "The idea's name."),
        "problem": text(1200, "A concrete case that shows it."),
        "rootCause": text(300, "Why that happens, on one line."),
        "rule": text(300, "What to remember, on one line."),
        "highlightIds": list(highlight_id, 0, 20, "Its highlights. If the chapter has any, some block must cite one."),
        "question": object(question, &["prompt", "answer"]),
    });
    let block = object(block, &["title", "problem", "rootCause", "rule", "highlightIds", "question"]);
    let thread = object(json!({ "text": text(300, "The question.") }), &["text"]);
    let recall = "The reader's own memory of the chapter. With `recallRequired` it needs 40 characters or more.";
    let review = json!({
        "recall": { "type": "string", "maxLength": 3000, "description": recall },
        "blocks": list(block.into(), 3, 6, "One for each idea that is worth keeping."),
        "applications": list(text(400, "One use."), 1, 5, "Where the reader can put the chapter to use."),
        "openThreads": list(thread.into(), 0, 10, "Questions that the chapter raises and leaves open."),
        "closedThreadIds": list(json!({ "type": "string" }), 0, 20, "The ids of earlier threads that it settles."),
    });
    object(review, &["blocks", "applications"])
}

/// The saved review, or one refusal with a line for each of its problems.
pub fn saved_review(response: pb::SaveChapterReviewResponse) -> Result<Saved<pb::SavedReview>, Refusal> {
    if let Some(saved) = response.saved {
        return Ok(Saved::new(saved));
    }
    let mut message = match response.problems.len() {
        1 => "The review has 1 problem and was not saved. Fix it, and send the whole review again.".to_owned(),
        count => format!("The review has {count} problems and was not saved. Fix them all, and send it again."),
    };
    for problem in &response.problems {
        message += &format!("\n{}: {} [{}]", problem.path, problem.message, problem.code);
    }
    // `because` would cut the list to fit a gRPC header, which this refusal never travels in.
    Err(Refusal { message, ..Reason::ReviewInvalid.because("") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_review_lists_every_problem() {
        let problem = |at| pb::ReviewProblem {
            path: format!("blocks[{at}].rule"),
            code: "multiline".into(),
            message: "must be on one line".into(),
        };
        let response = pb::SaveChapterReviewResponse { saved: None, problems: (0..30).map(problem).collect() };
        let Err(refusal) = saved_review(response) else { panic!("it counted as saved") };

        let lines: Vec<_> = refusal.message.lines().collect();
        assert_eq!((refusal.reason, lines.len()), (Reason::ReviewInvalid, 31));
        assert!(lines[0].contains("30 problems"), "{}", lines[0]);
        assert_eq!(lines[30], "blocks[29].rule: must be on one line [multiline]");
    }
}
