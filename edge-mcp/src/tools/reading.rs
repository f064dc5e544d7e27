//! Reading a card again, saving its paper, and choosing its image.

use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{
    Core,
    json::{NewThumbnail, UploadedThumbnail},
    pb,
};

use super::{
    Effect::{Adds, Resets, Sets},
    Outcome, Reply, Tool,
    inputs::{CardRef, Id},
    tool,
};

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "teak_v1_refresh_card",
            "Read a card again",
            Adds,
            refresh,
            "Clears a card's summary, added tags and transcript, and reads its page or file again in the background. A \
             link with highlights keeps its article. Allowed once a minute for a card, and for six cards a minute.",
        ),
        tool(
            "teak_v1_save_card_pdf",
            "Save an arXiv paper",
            Sets,
            save_pdf,
            "Saves the PDF of an arXiv link as a document card of its own. A second call gives that same card.",
        ),
        tool(
            "teak_v1_create_thumbnail_upload",
            "Start an image upload",
            Adds,
            upload_thumbnail,
            "Gives a URL for a link's new image. PUT the bytes there with the same Content-Type and no Authorization \
             header, and then call teak_v1_set_card_thumbnail.",
        ),
        tool(
            "teak_v1_set_card_thumbnail",
            "Set a link's image",
            Adds,
            set_thumbnail,
            "Makes an image from teak_v1_create_thumbnail_upload the link's own. A refresh leaves it in place.",
        ),
        tool(
            "teak_v1_reset_card_thumbnail",
            "Reset a link's image",
            Resets,
            reset_thumbnail,
            "Deletes a link's uploaded image, and goes back to the one that Teak found.",
        ),
    ]
}

async fn refresh(core: Core, CardRef { card_id: Id(card_id) }: CardRef) -> Outcome {
    let queued = core.reading().refresh_card(pb::RefreshCardRequest { card_id }).await?;
    Reply::saying("Teak will read the card again", queued.get_ref())
}

async fn save_pdf(core: Core, CardRef { card_id: Id(card_id) }: CardRef) -> Outcome {
    let saved = core.reading().save_card_pdf(pb::SaveCardPdfRequest { card_id }).await?.into_inner();
    Reply::saying(format!("{}: {}", if saved.created { "Saved" } else { "Already in Teak" }, saved.card_id), &saved)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OfLink<T> {
    /// The id of a link card.
    card_id: Id,
    #[serde(flatten)]
    image: T,
}

async fn upload_thumbnail(core: Core, OfLink { card_id, image }: OfLink<NewThumbnail>) -> Outcome {
    let reserved = core.reading().create_thumbnail_upload(image.of(card_id.0)).await?;
    Reply::saying("Ready for the image's bytes", &reserved.into_inner().upload)
}

async fn set_thumbnail(core: Core, OfLink { card_id: Id(card_id), image }: OfLink<UploadedThumbnail>) -> Outcome {
    let set =
        core.reading().set_card_thumbnail(pb::SetCardThumbnailRequest { card_id, file_key: image.file_key }).await?;
    Reply::saying("Updated the card", &set.into_inner().card)
}

async fn reset_thumbnail(core: Core, CardRef { card_id: Id(card_id) }: CardRef) -> Outcome {
    let reset = core.reading().reset_card_thumbnail(pb::ResetCardThumbnailRequest { card_id }).await?;
    Reply::saying("Updated the card", &reset.into_inner().card)
}
