//! Highlights in a link's article.

use aide::axum::routing::{get_with, patch_with};
use teak_proto::{
    json::{HighlightNote, NewHighlight},
    pb,
};

use super::{
    Routes, about,
    answers::{Answer, Json, MaybeNew, NoContent, Refused},
    inputs::{Body, Caller, Ids},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/v1/cards/{cardId}/highlights",
            get_with(list, about("listHighlights", "List a link's highlights, in the order of its article"))
                .post_with(create, about("createHighlight", "Highlight a passage, found by its words")),
        )
        .api_route(
            "/v1/highlights/{highlightId}",
            patch_with(update, about("updateHighlight", "Write or clear a highlight's note"))
                .delete_with(delete, about("deleteHighlight", "Delete a highlight and its note")),
        )
}

async fn list(Caller(core): Caller, Ids([card_id]): Ids<1>) -> Answer<pb::ListHighlightsResponse> {
    Ok(Json(core.highlights().list_highlights(pb::ListHighlightsRequest { card_id }).await?.into_inner()))
}

async fn create(
    Caller(core): Caller,
    Ids([card_id]): Ids<1>,
    Body(new): Body<NewHighlight>,
) -> Result<MaybeNew<pb::Highlight>, Refused> {
    let made = core.highlights().create_highlight(new.in_card(card_id)).await?.into_inner();
    Ok(MaybeNew { is_new: made.created, body: made.highlight.unwrap_or_default() })
}

async fn update(Caller(core): Caller, Ids([id]): Ids<1>, Body(note): Body<HighlightNote>) -> Answer<pb::Highlight> {
    Ok(Json(core.highlights().update_highlight(note.of(id)).await?.into_inner().highlight.unwrap_or_default()))
}

async fn delete(Caller(core): Caller, Ids([highlight_id]): Ids<1>) -> Result<NoContent, Refused> {
    core.highlights().delete_highlight(pb::DeleteHighlightRequest { highlight_id }).await?;
    Ok(NoContent)
}
