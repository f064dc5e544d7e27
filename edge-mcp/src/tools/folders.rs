//! Folders and their rules.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use teak_proto::{
    Core,
    json::{FolderEdits, NewFolder},
    pb,
};

use super::{
    Effect::{Adds, Reads, Removes, Sets},
    Outcome, Reply, Tool,
    inputs::{Confirmed, Id, Nothing},
    reply::counted,
    tool,
};

pub fn tools() -> Vec<Tool> {
    vec![
        tool(
            "teak_v1_list_folders",
            "List folders",
            Reads,
            list,
            "Every folder, by name. To list a folder's cards, pass its id as `folder` to teak_v1_list_cards.",
        ),
        tool(
            "teak_v1_get_folder",
            "Get a folder",
            Reads,
            get,
            "One folder, with its rules and its latest `ruleRunId`.",
        ),
        tool(
            "teak_v1_create_folder",
            "Make a folder",
            Adds,
            create,
            "Makes a manual folder, which may have rules that file and tag cards, or a smart folder, which is a \
             saved search. Rules also run over the cards that are already there; `ruleRunId` names that run.",
        ),
        tool(
            "teak_v1_update_folder",
            "Edit a folder",
            Sets,
            update,
            "Changes a folder's name, colour, query or rules. New auto-tags, or a new or resumed auto-file query, \
             start a run over existing cards, which `ruleRunId` names and which can be undone for 24 hours.",
        ),
        tool(
            "teak_v1_add_cards_to_folder",
            "Add cards to a folder",
            Sets,
            |core, cards| change_cards(core, cards, false),
            "Puts up to 100 cards in a manual folder. `failedIds` are unknown, in Trash, or in 50 folders already.",
        ),
        tool(
            "teak_v1_remove_cards_from_folder",
            "Remove cards from a folder",
            Sets,
            |core, cards| change_cards(core, cards, true),
            "Takes up to 100 cards out of a manual folder. They keep their tags, and its rule will not refile them.",
        ),
        tool(
            "teak_v1_delete_folder",
            "Delete a folder",
            Removes,
            delete,
            "Deletes a folder and keeps its cards. Needs `confirm: true`.",
        ),
        tool(
            "teak_v1_get_folder_rule_run",
            "Get a rule run",
            Reads,
            run,
            "How far a rule run has got, how many cards it filed and tagged, and whether it can be undone.",
        ),
        tool(
            "teak_v1_undo_folder_rule_run",
            "Undo a rule run",
            Sets,
            undo,
            "Takes back the filing and tags of a rule run, within 24 hours. The rules stay, and do not redo it.",
        ),
    ]
}

async fn list(core: Core, _: Nothing) -> Outcome {
    let folders = core.folders().list_folders(pb::ListFoldersRequest {}).await?.into_inner();
    Reply::saying(format!("Fetched {}", counted(folders.items.len(), "folder")), &folders)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct InFolder<T> {
    /// The folder's id, from teak_v1_list_folders.
    folder_id: Id,
    #[serde(flatten)]
    rest: T,
}

async fn get(core: Core, InFolder { folder_id: Id(folder_id), .. }: InFolder<Nothing>) -> Outcome {
    let found = core.folders().get_folder(pb::GetFolderRequest { folder_id }).await?;
    Reply::saying("Fetched the folder", &found.into_inner().folder)
}

async fn create(core: Core, folder: NewFolder) -> Outcome {
    let created = core.folders().create_folder(pb::CreateFolderRequest::from(folder)).await?;
    Reply::saying("Made the folder", &created.into_inner().folder)
}

async fn update(core: Core, InFolder { folder_id: Id(folder_id), rest }: InFolder<FolderEdits>) -> Outcome {
    let updated =
        core.folders().update_folder(pb::UpdateFolderRequest { folder_id, changes: Some(rest.into()) }).await?;
    Reply::saying("Updated the folder", &updated.into_inner().folder)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Cards {
    /// The cards' ids.
    #[schemars(length(min = 1, max = 100))]
    card_ids: Vec<String>,
}

async fn change_cards(
    core: Core,
    InFolder { folder_id: Id(folder_id), rest }: InFolder<Cards>,
    remove: bool,
) -> Outcome {
    let request = pb::ChangeFolderCardsRequest { folder_id, card_ids: rest.card_ids, remove };
    let report = core.folders().change_folder_cards(request).await?.into_inner();
    let (done, failed) = (counted(report.updated_ids.len(), "card"), report.failed_ids.len());
    let summary = format!("{} {done}; {failed} failed", if remove { "Removed" } else { "Added" });
    Ok(Reply::saying(summary, &report)?.failed_if(failed > 0))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Delete {
    /// The folder's id, from teak_v1_list_folders.
    folder_id: Id,
    confirm: Confirmed,
}

async fn delete(core: Core, Delete { folder_id: Id(folder_id), confirm: Confirmed }: Delete) -> Outcome {
    core.folders().delete_folder(pb::DeleteFolderRequest { folder_id: folder_id.clone() }).await?;
    Reply::saying("Deleted the folder", &json!({ "status": "deleted", "folderId": folder_id }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RunRef {
    /// The folder's id, from teak_v1_list_folders.
    folder_id: Id,
    /// A `ruleRunId` of that folder.
    run_id: Id,
}

fn run_reply(run: Option<pb::RuleRun>) -> Outcome {
    let run = run.unwrap_or_default();
    Reply::saying(format!("The run is {}", run.status()), &run)
}

async fn run(core: Core, RunRef { folder_id: Id(folder_id), run_id: Id(run_id) }: RunRef) -> Outcome {
    run_reply(core.folders().get_rule_run(pb::GetRuleRunRequest { folder_id, run_id }).await?.into_inner().run)
}

async fn undo(core: Core, RunRef { folder_id: Id(folder_id), run_id: Id(run_id) }: RunRef) -> Outcome {
    run_reply(core.folders().undo_rule_run(pb::UndoRuleRunRequest { folder_id, run_id }).await?.into_inner().run)
}
