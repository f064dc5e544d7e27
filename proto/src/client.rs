//! The generated clients behind one handle, over whichever transport reaches core.

use std::task::{Context, Poll};

use http::{HeaderMap, HeaderName, HeaderValue, Request, Response, header::AUTHORIZATION};
use tonic::{body::Body, transport::Endpoint};
use tower::{BoxError, Service, ServiceExt, util::BoxCloneSyncService};

use crate::{MAX_MESSAGE_BYTES, pb};

type Transport = BoxCloneSyncService<Request<Body>, Response<Body>, BoxError>;

/// A way to core, together with the headers of the caller that it speaks for. Cheap to clone.
#[derive(Clone)]
pub struct Core {
    transport: Transport,
    headers: HeaderMap,
}

macro_rules! clients {
    ($($name:ident: $module:ident::$client:ident,)+) => {$(
        pub fn $name(&self) -> pb::$module::$client<Self> {
            pb::$module::$client::new(self.clone())
                .max_decoding_message_size(MAX_MESSAGE_BYTES)
        }
    )+};
}

impl Core {
    pub fn new<S>(transport: S) -> Self
    where
        S: Service<Request<Body>, Response = Response<Body>> + Clone + Send + Sync + 'static,
        S::Error: Into<BoxError>,
        S::Future: Send,
    {
        Self { transport: BoxCloneSyncService::new(transport.map_err(Into::into)), headers: HeaderMap::new() }
    }

    /// gRPC over cleartext HTTP/2. It connects on first use, and again after a failure.
    pub fn connect(url: &str) -> Result<Self, tonic::transport::Error> {
        let endpoint = Endpoint::from_shared(url.to_owned())?.connect_timeout(std::time::Duration::from_secs(5));
        Ok(Self::new(endpoint.connect_lazy()))
    }

    /// Sends this header with every call.
    pub fn with_header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.headers.insert(name, value);
        self
    }

    /// Calls as the holder of `token`. One that cannot stand in a header is sent as no credential.
    pub fn with_bearer(self, token: &str) -> Self {
        match HeaderValue::try_from(format!("Bearer {token}")) {
            Ok(value) => self.with_header(AUTHORIZATION, value),
            Err(_) => self,
        }
    }

    clients! {
        accounts: account_service_client::AccountServiceClient,
        activity: activity_service_client::ActivityServiceClient,
        admin: admin_service_client::AdminServiceClient,
        backups: backup_service_client::BackupServiceClient,
        books: book_service_client::BookServiceClient,
        cards: card_service_client::CardServiceClient,
        catalog: catalog_service_client::CatalogServiceClient,
        checkpoints: checkpoint_service_client::CheckpointServiceClient,
        devices: device_service_client::DeviceServiceClient,
        exports: export_service_client::ExportServiceClient,
        files: file_service_client::FileServiceClient,
        folders: folder_service_client::FolderServiceClient,
        highlights: highlight_service_client::HighlightServiceClient,
        imports: import_service_client::ImportServiceClient,
        keys: key_service_client::KeyServiceClient,
        oauth: o_auth_service_client::OAuthServiceClient,
        passages: passage_service_client::PassageServiceClient,
        reading: reading_service_client::ReadingServiceClient,
        reviews: review_service_client::ReviewServiceClient,
        search: search_service_client::SearchServiceClient,
        sign_in: sign_in_service_client::SignInServiceClient,
        study: study_service_client::StudyServiceClient,
        tags: tag_service_client::TagServiceClient,
        vocabulary: vocabulary_service_client::VocabularyServiceClient,
    }
}

impl Service<Request<Body>> for Core {
    type Response = Response<Body>;
    type Error = BoxError;
    type Future = <Transport as Service<Request<Body>>>::Future;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        self.transport.poll_ready(cx)
    }

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        request.headers_mut().extend(self.headers.clone());
        self.transport.call(request)
    }
}
