//! Reading a card again, its saved copy, its paper and its image.

use aide::axum::routing::{get_with, post_with, put_with};
use teak_proto::{
    json::{NewThumbnail, UploadedThumbnail},
    pb,
};

use super::{
    Routes, about,
    answers::{Answer, Json, MaybeNew, Refused},
    inputs::{Body, Caller, Ids},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/v1/cards/{cardId}/refresh", post_with(refresh, about("refreshCard", "Have a card read again")))
        .api_route(
            "/v1/cards/{cardId}/saved-copy",
            get_with(saved_copy, about("getSavedCopy", "Get a signed URL for Teak's copy of a link's page")),
        )
        .api_route(
            "/v1/cards/{cardId}/save-pdf",
            post_with(save_pdf, about("saveCardPdf", "Save an arXiv link's paper as a card")),
        )
        .api_route(
            "/v1/cards/{cardId}/thumbnail/upload",
            post_with(
                upload_thumbnail,
                about("createThumbnailUpload", "Get a signed URL to PUT a link's new image to"),
            ),
        )
        .api_route(
            "/v1/cards/{cardId}/thumbnail",
            put_with(set_thumbnail, about("setCardThumbnail", "Make an uploaded image the link's own"))
                .delete_with(reset_thumbnail, about("resetCardThumbnail", "Go back to the image that Teak found")),
        )
}

async fn refresh(Caller(core): Caller, Ids([card_id]): Ids<1>) -> Answer<pb::RefreshCardResponse, 202> {
    Ok(Json(core.reading().refresh_card(pb::RefreshCardRequest { card_id }).await?.into_inner()))
}

async fn saved_copy(Caller(core): Caller, Ids([card_id]): Ids<1>) -> Answer<pb::GetSavedCopyResponse> {
    Ok(Json(core.reading().get_saved_copy(pb::GetSavedCopyRequest { card_id }).await?.into_inner()))
}

async fn save_pdf(Caller(core): Caller, Ids([card_id]): Ids<1>) -> Result<MaybeNew<pb::SaveCardPdfResponse>, Refused> {
    let saved = core.reading().save_card_pdf(pb::SaveCardPdfRequest { card_id }).await?.into_inner();
    Ok(MaybeNew { is_new: saved.created, body: saved })
}

async fn upload_thumbnail(
    Caller(core): Caller,
    Ids([card_id]): Ids<1>,
    Body(image): Body<NewThumbnail>,
) -> Answer<pb::Upload> {
    Ok(Json(core.reading().create_thumbnail_upload(image.of(card_id)).await?.into_inner().upload.unwrap_or_default()))
}

async fn set_thumbnail(
    Caller(core): Caller,
    Ids([card_id]): Ids<1>,
    Body(image): Body<UploadedThumbnail>,
) -> Answer<pb::Card> {
    let set =
        core.reading().set_card_thumbnail(pb::SetCardThumbnailRequest { card_id, file_key: image.file_key }).await?;
    Ok(Json(set.into_inner().card.unwrap_or_default()))
}

async fn reset_thumbnail(Caller(core): Caller, Ids([card_id]): Ids<1>) -> Answer<pb::Card> {
    let reset = core.reading().reset_card_thumbnail(pb::ResetCardThumbnailRequest { card_id }).await?;
    Ok(Json(reset.into_inner().card.unwrap_or_default()))
}
