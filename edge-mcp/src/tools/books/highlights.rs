//! Highlights in books of either kind.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use teak_proto::{
    Core, Refusal,
    json::{Saved, UPLOAD_SOURCE},
    pb,
};

use super::{
    Effect::{Adds, Reads},
    Outcome, Reply, Tool,
    inputs::OfUpload,
    only, tool,
};
use crate::tools::inputs::Nothing;

const SHOWN: [&str; 6] = ["id", "chapterId", "color", "selectedText", "noteText", "createdAt"];

pub fn catalog_list() -> Tool {
    tool(
        "list_my_highlights",
        "List highlights in a catalog book",
        Reads,
        list_in_edition,
        "The reader's highlights in a catalog book, newest first. An upload's `bookId` finds nothing here: use \
         list_my_book_highlights for that.",
    )
}

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "save_highlight",
            "Highlight in a catalog book",
            Adds,
            save_in_edition,
            "Marks a passage of a catalog book for the reader. Take the ids from get_book, and copy the passage word \
             for word from get_chapter. Mark sparingly: a book takes 200 highlights from assistants. For an upload, \
             use save_my_highlight.",
        ),
        tool(
            "save_my_highlight",
            "Highlight in an uploaded book",
            Adds,
            save_in_upload,
            "Marks a passage of an upload for the reader. Copy the passage word for word from get_my_chapter, which \
             also gives the `chapterId`. Mark sparingly: a book takes 200 highlights from assistants. For a catalog \
             book, use save_highlight.",
        ),
        tool(
            "list_my_book_highlights",
            "List highlights in an uploaded book",
            Reads,
            list_in_upload,
            "The highlights in an upload, newest first, whether the reader or an assistant made them. They show what \
             caught the reader's eye, and what needs no second mark. For a catalog book, use list_my_highlights.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OfEdition<T> {
    /// The id of a catalog book, from get_book.
    #[schemars(extend("format" = "uuid"))]
    edition_id: String,
    #[serde(flatten)]
    rest: T,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Passage {
    /// The id of the chapter that holds the passage, and not its slug.
    #[schemars(extend("format" = "uuid"))]
    chapter_id: String,
    /// The chapter's own words, in their own case. Where they occur twice, the first is marked.
    #[schemars(length(min = 1, max = 5000))]
    selected_text: String,
    /// Yellow by default.
    color: Option<pb::HighlightColor>,
    /// A remark on the passage.
    #[schemars(length(max = 2000))]
    note_text: Option<String>,
}

fn edition(id: String) -> pb::Target {
    pb::Target { book_id: None, edition_id: Some(id) }
}

fn upload(id: &str) -> pb::Target {
    pb::Target { book_id: Some(id.into()), edition_id: None }
}

/// Answers with `rest`, and says which upload it is from.
fn from_upload(book_id: &str, rest: Value) -> Outcome {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct FromUpload {
        source: &'static str,
        book_id: String,
        #[serde(flatten)]
        rest: Value,
    }
    Reply::data_only(&FromUpload { source: UPLOAD_SOURCE, book_id: book_id.to_ascii_lowercase(), rest })
}

async fn list(core: Core, book: pb::Target) -> Result<Value, Refusal> {
    let listed = core.study().list_book_highlights(pb::ListBookHighlightsRequest { target: Some(book) }).await?;
    let shown = listed.get_ref().highlights.iter().map(|highlight| only(highlight, &SHOWN));
    let highlights: Vec<Value> = shown.collect::<Result<_, _>>()?;
    Ok(json!({ "highlights": highlights }))
}

async fn list_in_edition(core: Core, OfEdition { edition_id, .. }: OfEdition<Nothing>) -> Outcome {
    Reply::data_only(&list(core, edition(edition_id)).await?)
}

async fn list_in_upload(core: Core, OfUpload { book_id, .. }: OfUpload<Nothing>) -> Outcome {
    from_upload(&book_id, list(core, upload(&book_id)).await?)
}

async fn save(core: Core, book: pb::Target, passage: Passage) -> Result<Value, Refusal> {
    let request = pb::CreateBookHighlightRequest {
        target: Some(book),
        chapter_id: passage.chapter_id,
        selected_text: passage.selected_text,
        color: passage.color.unwrap_or_default().into(),
        note_text: passage.note_text.unwrap_or_default(),
        is_from_tool: true,
        ..Default::default()
    };
    let made = core.study().create_book_highlight(request).await?.into_inner();
    Ok(json!(Saved::new(only(&made.highlight, &SHOWN)?)))
}

async fn save_in_edition(core: Core, OfEdition { edition_id, rest }: OfEdition<Passage>) -> Outcome {
    Reply::data_only(&save(core, edition(edition_id), rest).await?)
}

async fn save_in_upload(core: Core, OfUpload { book_id, rest }: OfUpload<Passage>) -> Outcome {
    from_upload(&book_id, save(core, upload(&book_id), rest).await?)
}
