//! `/v1/folders`.

use aide::axum::routing::{get_with, post_with};
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{
    Core,
    json::{FolderEdits, NewFolder},
    pb,
};

use super::{
    Routes, about,
    answers::{Answer, Json, NoContent, Refused},
    inputs::{Body, Caller, Ids},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/v1/folders",
            get_with(list, about("listFolders", "List folders by name"))
                .post_with(create, about("createFolder", "Make a manual or smart folder")),
        )
        .api_route(
            "/v1/folders/{folderId}",
            get_with(get, about("getFolder", "Get a folder"))
                .patch_with(update, about("updateFolder", "Change a folder or its rules"))
                .delete_with(delete, about("deleteFolder", "Delete a folder and keep its cards")),
        )
        .api_route(
            "/v1/folders/{folderId}/cards",
            post_with(add_cards, about("addCardsToFolder", "Put up to 100 cards in a folder"))
                .delete_with(remove_cards, about("removeCardsFromFolder", "Take up to 100 cards out of a folder")),
        )
        .api_route(
            "/v1/folders/{folderId}/rule-runs/{runId}",
            get_with(run, about("getRuleRun", "See how far a rule run has got")),
        )
        .api_route(
            "/v1/folders/{folderId}/rule-runs/{runId}/undo",
            post_with(undo, about("undoRuleRun", "Take back what a rule run did, within 24 hours")),
        )
}

async fn list(Caller(core): Caller) -> Answer<pb::ListFoldersResponse> {
    Ok(Json(core.folders().list_folders(pb::ListFoldersRequest {}).await?.into_inner()))
}

async fn create(Caller(core): Caller, Body(folder): Body<NewFolder>) -> Answer<pb::Folder, 201> {
    let created = core.folders().create_folder(pb::CreateFolderRequest::from(folder)).await?;
    Ok(Json(created.into_inner().folder.unwrap_or_default()))
}

async fn get(Caller(core): Caller, Ids([folder_id]): Ids<1>) -> Answer<pb::Folder> {
    Ok(Json(
        core.folders().get_folder(pb::GetFolderRequest { folder_id }).await?.into_inner().folder.unwrap_or_default(),
    ))
}

async fn update(Caller(core): Caller, Ids([folder_id]): Ids<1>, Body(edits): Body<FolderEdits>) -> Answer<pb::Folder> {
    let updated =
        core.folders().update_folder(pb::UpdateFolderRequest { folder_id, changes: Some(edits.into()) }).await?;
    Ok(Json(updated.into_inner().folder.unwrap_or_default()))
}

async fn delete(Caller(core): Caller, Ids([folder_id]): Ids<1>) -> Result<NoContent, Refused> {
    core.folders().delete_folder(pb::DeleteFolderRequest { folder_id }).await?;
    Ok(NoContent)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct FolderCards {
    #[schemars(length(min = 1, max = 100))]
    card_ids: Vec<String>,
}

type Report = Answer<pb::ChangeFolderCardsResponse>;

async fn change_cards(core: Core, folder_id: String, FolderCards { card_ids }: FolderCards, remove: bool) -> Report {
    let request = pb::ChangeFolderCardsRequest { folder_id, card_ids, remove };
    Ok(Json(core.folders().change_folder_cards(request).await?.into_inner()))
}

async fn add_cards(Caller(core): Caller, Ids([folder_id]): Ids<1>, Body(cards): Body<FolderCards>) -> Report {
    change_cards(core, folder_id, cards, false).await
}

async fn remove_cards(Caller(core): Caller, Ids([folder_id]): Ids<1>, Body(cards): Body<FolderCards>) -> Report {
    change_cards(core, folder_id, cards, true).await
}

async fn run(Caller(core): Caller, Ids([folder_id, run_id]): Ids<2>) -> Answer<pb::RuleRun> {
    let found = core.folders().get_rule_run(pb::GetRuleRunRequest { folder_id, run_id }).await?;
    Ok(Json(found.into_inner().run.unwrap_or_default()))
}

async fn undo(Caller(core): Caller, Ids([folder_id, run_id]): Ids<2>) -> Answer<pb::RuleRun> {
    let undoing = core.folders().undo_rule_run(pb::UndoRuleRunRequest { folder_id, run_id }).await?;
    Ok(Json(undoing.into_inner().run.unwrap_or_default()))
}
