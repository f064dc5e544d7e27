//! The generated clients, straight to core.

use serde_json::json;
use teak_proto::{
    Reason, Refusal,
    pb::{self, bulk_item::Action},
};
use teak_tests::{Stack, User, block_on};
use tonic::{Code, Response, Status};
use tonic_health::pb::{HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient};

#[track_caller]
fn answer<T>(call: impl Future<Output = Result<Response<T>, Status>>) -> T {
    block_on(call).unwrap().into_inner()
}

#[track_caller]
fn refusal<T>(call: impl Future<Output = Result<Response<T>, Status>>) -> (Code, Reason) {
    let Err(status) = block_on(call) else { panic!("the call succeeded") };
    (status.code(), Refusal::from(status).reason)
}

fn new_card(content: &str) -> pb::NewCard {
    pb::NewCard { content: Some(content.into()), ..Default::default() }
}

fn save(content: &str) -> pb::CreateCardRequest {
    pb::CreateCardRequest { card: Some(new_card(content)), ..Default::default() }
}

fn find(user: &User, q: &str) -> Vec<pb::Card> {
    let request =
        pb::ListCardsRequest { q: q.into(), include: vec![pb::FieldGroup::Content.into()], ..Default::default() };
    answer(user.grpc().search().list_cards(request)).items
}

#[test]
fn a_generated_client_saves_finds_and_changes_a_card() {
    let stack = Stack::start();
    let user = stack.user();
    let mut cards = user.grpc().cards();
    user.note("Something else");

    let card = answer(cards.create_card(save("“Keep the lantern lit”"))).card.unwrap();

    assert_eq!(card.r#type(), pb::CardType::Quote);
    let found = find(&user, "lantern");
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].id, card.id);
    assert_eq!(found[0].content.as_ref().unwrap().content, "Keep the lantern lit");
    assert!(found[0].metadata.is_none() && found[0].links.is_none());

    let changes = pb::CardChanges { tags: Some(pb::Strings { values: vec!["Night".into()] }), ..Default::default() };
    answer(cards.update_card(pb::UpdateCardRequest { card_id: card.id.clone(), changes: Some(changes) }));
    assert_eq!(user.card(&card.id)["tags"], json!(["Night"]));
    let tags = answer(user.grpc().tags().list_tags(pb::ListTagsRequest {})).items;
    assert_eq!(tags, [pb::Tag { name: "night".into(), count: 1 }]);

    answer(cards.delete_card(pb::DeleteCardRequest { card_id: card.id.clone(), permanent: false }));
    assert!(find(&user, "lantern").is_empty());
    answer(cards.restore_card(pb::RestoreCardRequest { card_id: card.id }));
    assert_eq!(find(&user, "lantern").len(), 1);
}

#[test]
fn a_refusal_carries_its_reason() {
    let stack = Stack::start();
    let user = stack.user();
    let too_long = "a".repeat(512 * 1024 + 1);
    for (caller, content, code, reason) in [
        (&stack.anonymous(), "A note", Code::Unauthenticated, Reason::Unauthorized),
        (&stack.with_key("nonsense"), "A note", Code::Unauthenticated, Reason::InvalidApiKey),
        (&user.with_scope("read"), "A note", Code::PermissionDenied, Reason::Forbidden),
        (&user, " ", Code::InvalidArgument, Reason::InvalidInput),
        (&user, "a\u{0}b", Code::InvalidArgument, Reason::InvalidInput),
        (&user, too_long.as_str(), Code::InvalidArgument, Reason::ContentTooLarge),
    ] {
        assert_eq!(refusal(caller.grpc().cards().create_card(save(content))), (code, reason));
    }
    assert!(user.list(&[]).is_empty());

    let core = user.grpc();
    let foreign = pb::GetCardRequest { card_id: stack.admin().note("Not theirs") };
    assert_eq!(refusal(core.cards().get_card(foreign)), (Code::NotFound, Reason::NotFound));
    assert_eq!(refusal(core.admin().list_users(pb::ListUsersRequest {})).1, Reason::Forbidden);
    let borrowed = pb::CreateKeyRequest {
        email: answer(stack.admin().grpc().accounts().get_me(pb::GetMeRequest {})).data.unwrap().email,
        ..Default::default()
    };
    assert_eq!(refusal(core.keys().create_key(borrowed)).1, Reason::Forbidden);
}

#[test]
fn core_checks_what_no_edge_would_send() {
    let stack = Stack::start();
    let user = stack.user();
    let core = user.grpc();
    let id = user.note("Keep the lantern lit");
    let unknown_type =
        pb::CreateCardRequest { card: Some(pb::NewCard { r#type: 99, ..new_card("A note") }), ..Default::default() };

    for (_, reason) in [
        refusal(core.cards().create_card(pb::CreateCardRequest::default())),
        refusal(core.cards().create_card(unknown_type)),
        refusal(core.cards().update_card(pb::UpdateCardRequest { card_id: id.clone(), changes: None })),
        refusal(core.cards().bulk_cards(pb::BulkCardsRequest::default())),
        refusal(core.search().list_cards(pb::ListCardsRequest { limit: 101, ..Default::default() })),
    ] {
        assert_eq!(reason, Reason::InvalidInput);
    }
    assert_eq!(user.list(&[]), [id]);
}

#[test]
fn one_batch_may_mix_actions() {
    let stack = Stack::start();
    let user = stack.user();
    let old = user.note("Trim the wick");
    let items = vec![
        pb::BulkItem { card_id: String::new(), action: Some(Action::Create(new_card("Fill the lantern"))) },
        pb::BulkItem { card_id: old.clone(), action: None },
        pb::BulkItem { card_id: old.clone(), action: Some(Action::Trashed(true)) },
    ];

    let results = answer(user.grpc().cards().bulk_cards(pb::BulkCardsRequest { items, ..Default::default() })).results;

    let codes: Vec<_> = results.iter().map(|result| result.failure.as_ref().map(|fault| fault.code.as_str())).collect();
    assert_eq!(codes, [None, Some("INVALID_INPUT"), None]);
    assert_eq!(user.list(&[]), [results[0].card_id.as_str()]);
    assert_eq!(user.list(&[("trashed", "true")]), [old]);
}

#[test]
fn health_and_server_facts_need_no_credential() {
    let stack = Stack::start();
    let core = stack.anonymous().grpc();

    let health = answer(HealthClient::new(core.clone()).check(HealthCheckRequest::default()));

    assert_eq!(health.status(), ServingStatus::Serving);
    answer(core.accounts().check_ready(pb::CheckReadyRequest {}));
    assert_eq!(answer(core.accounts().get_server_info(pb::GetServerInfoRequest {})).public_url, stack.rest_url);
}
