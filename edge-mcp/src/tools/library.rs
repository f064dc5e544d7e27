//! The `library` toolset: passages, activity and undo, across cards and books alike.

use teak_proto::{
    Core, Refusal,
    json::{ActivityQuery, PassageSearch, Undo},
    pb,
};

use super::{
    Effect::{Reads, Resets},
    Outcome, Reply, Tool,
    reply::counted,
    tool,
};

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "teak_v1_search_passages",
            "Search passages",
            Reads,
            search_passages,
            "Finds the few sentences that answer a question, by words and by meaning, in notes, saved articles, \
             documents, transcripts, uploaded books and the catalog. Try it before reading a whole text. Each `text` \
             is an exact quotation, characters `start` to `end` of its source: cite it with its `title` and `url`. \
             `id` is a cardId, a bookId or a catalog slug, as `source` says. Chapters that the person has not reached \
             in a book they are reading are left out, as are Trash and hidden cards.",
        ),
        tool(
            "teak_v1_list_activity",
            "List activity",
            Reads,
            list_activity,
            "Who changed what in the library during the last 30 days, newest first, with a sentence for each call. A \
             client is one key, app, device or browser. Give an entry's `id` to teak_v1_undo_activity.",
        ),
        tool(
            "teak_v1_undo_activity",
            "Undo activity",
            Resets,
            undo,
            "Puts back what was changed by the entries in `ids`, from teak_v1_list_activity, or by all from `since` \
             on. Cards and books that they made go to Trash. Whatever was edited later stays, and is listed in \
             `conflicts`: tell the person. An assistant can undo only its own entries. See what would change with \
             `dryRun: true`, and then call again with `confirm: true` instead. To take an undo back, undo its \
             `activityId`.",
        ),
    ]
}

async fn search_passages(core: Core, search: PassageSearch) -> Outcome {
    let found = core.passages().search_passages(pb::SearchPassagesRequest::from(search)).await?.into_inner();
    Reply::saying(format!("Found {}", counted(found.items.len(), "passage")), &found)
}

async fn list_activity(core: Core, query: ActivityQuery) -> Outcome {
    let page = core.activity().list_activity(pb::ListActivityRequest::from(query)).await?.into_inner();
    Reply::saying(format!("Fetched {}", counted(page.items.len(), "action")), &page)
}

async fn undo(core: Core, undo: Undo) -> Outcome {
    let is_confirmed = undo.confirm == Some(true);
    let request = pb::UndoActivityRequest::from(undo);
    if !request.dry_run && !is_confirmed {
        return Err(Refusal::invalid("confirm: must be true, unless dryRun is"));
    }
    let verb = if request.dry_run { "Would undo" } else { "Undid" };
    let report = core.activity().undo_activity(request).await?.into_inner();
    let (undone, conflicts) = (counted(report.undone as usize, "action"), counted(report.conflicts.len(), "conflict"));
    Reply::saying(format!("{verb} {undone}, with {conflicts}"), &report)
}
