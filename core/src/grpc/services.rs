//! Every RPC, with the scope that it needs and the function that answers it.

use teak_proto::{
    MAX_MESSAGE_BYTES,
    pb::{self, Scope},
};
use tonic::{Request, Response, Status, service::Routes};

use super::{Api, health};
use crate::{
    Library,
    accounts::{Actor, keys, users},
    cards,
    error::Result,
    jobs, search, tags,
};

macro_rules! services {
    (@answer $api:ident, $request:ident, Anyone, $answer:path) => { $answer(&$api.0, $request.into_inner()).await? };
    (@answer $api:ident, $request:ident, $scope:ident, $answer:path) => {{
        let (actor, message) = $api.admit($request, Scope::$scope).await?;
        $answer(&$api.0, &actor, message).await?
    }};
    ($($module:ident::$service:ident as $server:ident {
        $($rpc:ident($input:ident) -> $output:ident: $scope:ident => $answer:path;)+
    })+) => {
        $(#[tonic::async_trait]
        impl pb::$module::$service for Api {$(
            async fn $rpc(&self, request: Request<pb::$input>) -> Result<Response<pb::$output>, Status> {
                Ok(Response::new(services!(@answer self, request, $scope, $answer)))
            }
        )+})+

        pub fn add_to(routes: Routes, api: &Api) -> Routes {
            routes$(.add_service(pb::$module::$server::new(api.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)))+
        }
    };
}

services! {
    account_service_server::AccountService as AccountServiceServer {
        get_server_info(GetServerInfoRequest) -> GetServerInfoResponse: Anyone => server_info;
        check_ready(CheckReadyRequest) -> CheckReadyResponse: Anyone => health::ready;
        authenticate(AuthenticateRequest) -> AuthenticateResponse: Read => scope;
        get_me(GetMeRequest) -> GetMeResponse: Read => users::me;
        get_status(GetStatusRequest) -> GetStatusResponse: Read => jobs::report::status;
    }
    key_service_server::KeyService as KeyServiceServer {
        create_key(CreateKeyRequest) -> CreateKeyResponse: Account => keys::create;
        list_keys(ListKeysRequest) -> ListKeysResponse: Account => keys::list;
        revoke_key(RevokeKeyRequest) -> RevokeKeyResponse: Account => keys::revoke;
    }
    admin_service_server::AdminService as AdminServiceServer {
        create_user(CreateUserRequest) -> CreateUserResponse: Admin => users::create;
        list_users(ListUsersRequest) -> ListUsersResponse: Admin => users::list;
        list_jobs(ListJobsRequest) -> ListJobsResponse: Admin => jobs::report::list;
        retry_jobs(RetryJobsRequest) -> RetryJobsResponse: Admin => jobs::report::retry;
        reindex(ReindexRequest) -> ReindexResponse: Admin => search::reindex::start;
    }
    card_service_server::CardService as CardServiceServer {
        create_card(CreateCardRequest) -> CreateCardResponse: Write => cards::create::create;
        get_card(GetCardRequest) -> GetCardResponse: Read => cards::read::get;
        get_card_content(GetCardContentRequest) -> GetCardContentResponse: Read => cards::read::content;
        find_duplicate(FindDuplicateRequest) -> FindDuplicateResponse: Read => cards::read::duplicate;
        update_card(UpdateCardRequest) -> UpdateCardResponse: Write => cards::update::update;
        delete_card(DeleteCardRequest) -> DeleteCardResponse: Write => cards::trash::delete;
        restore_card(RestoreCardRequest) -> RestoreCardResponse: Write => cards::trash::restore;
        bulk_cards(BulkCardsRequest) -> BulkCardsResponse: Write => cards::bulk::run;
    }
    search_service_server::SearchService as SearchServiceServer {
        list_cards(ListCardsRequest) -> ListCardsResponse: Read => search::list;
    }
    tag_service_server::TagService as TagServiceServer {
        list_tags(ListTagsRequest) -> ListTagsResponse: Read => tags::list;
    }
}

async fn server_info(library: &Library, _: pb::GetServerInfoRequest) -> Result<pb::GetServerInfoResponse> {
    Ok(pb::GetServerInfoResponse { public_url: library.config.public_url.clone(), version: teak_proto::VERSION.into() })
}

async fn scope(_: &Library, actor: &Actor, _: pb::AuthenticateRequest) -> Result<pb::AuthenticateResponse> {
    Ok(pb::AuthenticateResponse { scope: actor.scope.into() })
}
