//! Core is healthy while it reaches its database.

use std::time::Duration;

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use teak_proto::pb;
use tonic::{Request, Response, Status};
use tonic_health::pb::{
    HealthCheckRequest, HealthCheckResponse, health_check_response::ServingStatus, health_server::Health,
};

use super::{Api, screen::CONTRACTS};
use crate::{
    Library,
    error::{Error, Result},
    store::sql,
};

pub async fn ready(library: &Library, _: pb::CheckReadyRequest) -> Result<pb::CheckReadyResponse> {
    let probe = library.store.read(async |db| sql!("SELECT count(*) FROM formats").integer(db).await).await;
    probe.map(|_| pb::CheckReadyResponse {}).map_err(|error| Error::Unavailable(error.into()))
}

impl Api {
    async fn health_of(&self, service: &str) -> ServingStatus {
        if !service.is_empty() && CONTRACTS.get_service_by_name(service).is_none() {
            return ServingStatus::ServiceUnknown;
        }
        ready(&self.0, pb::CheckReadyRequest {}).await.map_or(ServingStatus::NotServing, |_| ServingStatus::Serving)
    }
}

#[tonic::async_trait]
impl Health for Api {
    type WatchStream = BoxStream<'static, Result<HealthCheckResponse, Status>>;

    async fn check(&self, request: Request<HealthCheckRequest>) -> Result<Response<HealthCheckResponse>, Status> {
        match self.health_of(&request.get_ref().service).await {
            ServingStatus::ServiceUnknown => Err(Status::not_found("no such service")),
            status => Ok(Response::new(HealthCheckResponse { status: status.into() })),
        }
    }

    async fn watch(&self, request: Request<HealthCheckRequest>) -> Result<Response<Self::WatchStream>, Status> {
        let start = (self.clone(), request.into_inner().service, None);
        let changes = stream::unfold(start, async |(api, service, last)| {
            loop {
                let status = api.health_of(&service).await;
                if last != Some(status) {
                    return Some((Ok(HealthCheckResponse { status: status.into() }), (api, service, Some(status))));
                }
                tokio::time::sleep(Duration::from_secs(5)).await;
            }
        });
        Ok(Response::new(changes.boxed()))
    }
}
