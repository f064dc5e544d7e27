//! The V2 tools: records of conversations about an upload.

use teak_proto::{
    Core,
    json::{CheckpointQuery, NewCheckpoint, NewShare, Saved},
};

use super::{
    Effect::{Reads, Sets},
    Interface, Outcome, Reply, Tool,
    inputs::OfUpload,
    tool,
};

pub fn tools() -> Vec<Tool> {
    let tools = [
        tool(
            "share_chapter",
            "Keep a chapter's text",
            Sets,
            share,
            "Keeps a private copy of the text that you send for a chapter of an upload, for a checkpoint to point to \
             as `sharedChapterId`. The copy never changes, and is shown to nobody else. Pass the chapter's slug as \
             `chapterKey`. Call it only when the reader has asked or opted in.",
        ),
        tool(
            "save_checkpoint",
            "Save a checkpoint",
            Sets,
            save,
            "Adds a record of where a conversation about an upload stands; unlike save_insight, it replaces nothing. \
             Save only when the reader has asked or opted in. Keep their thoughts apart from your suggestions, and \
             never pass yours off as theirs. The four lists need an item between them, and hold 32 KiB together. \
             Pass the chapter's slug as `chapterKey`.",
        ),
        tool(
            "list_checkpoints",
            "List checkpoints",
            Reads,
            list,
            "An upload's checkpoints, oldest first, for taking up an earlier conversation. Pass a chapter's slug as \
             `chapterKey` for only that chapter's. While `hasMore` is true, send `cursor` back for the next page.",
        ),
    ];
    tools.into_iter().map(|declared| Tool { interface: Interface::BooksV2, ..declared }).collect()
}

async fn share(core: Core, OfUpload { book_id, rest }: OfUpload<NewShare>) -> Outcome {
    Reply::data_only(&Saved::new(core.checkpoints().share_chapter(rest.of(book_id)).await?.into_inner()))
}

async fn save(core: Core, OfUpload { book_id, rest }: OfUpload<NewCheckpoint>) -> Outcome {
    Reply::data_only(&Saved::new(core.checkpoints().save_checkpoint(rest.of(book_id)).await?.into_inner()))
}

async fn list(core: Core, OfUpload { book_id, rest }: OfUpload<CheckpointQuery>) -> Outcome {
    Reply::data_only(core.checkpoints().list_checkpoints(rest.of(book_id)).await?.get_ref())
}
