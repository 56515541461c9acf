//! gRPC's standard services: health, and reflection in both of its versions.

use std::{collections::BTreeSet, convert::Infallible, pin::Pin};

use http::{HeaderMap, Request, Response};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::time::timeout;
use tonic::body::Body;
use tonic_health::{
    ServingStatus,
    pb::health_server::{self, HealthServer},
    server::{HealthReporter, HealthService},
};
use tower_service::Service;

use super::{Transport, memory::CALL_BYTES, peer::Peer};
use crate::{
    policy::Action,
    refusal::{Reason, Refusal},
};

const REFLECTION_V1: &str = "grpc.reflection.v1.ServerReflection";
const REFLECTION_V1ALPHA: &str = "grpc.reflection.v1alpha.ServerReflection";
/// Their requests hold one name.
const MAX_REQUEST_BYTES: usize = 4 << 10;
/// tonic gives each stream a buffer in each direction.
const HEALTH_STREAM_BYTES: usize = CALL_BYTES + (16 << 10);
/// Those buffers grow with descriptors that the client has not taken.
const REFLECTION_STREAM_BYTES: usize = CALL_BYTES + (192 << 10);

type Answer = Pin<Box<dyn Future<Output = Result<Response<Body>, Infallible>> + Send>>;
type Handler = Box<dyn Fn(Request<Incoming>) -> Answer + Send + Sync>;

pub struct StandardServices {
    handlers: [(&'static str, Handler); 3],
    health: HealthReporter,
    served: BTreeSet<&'static str>,
}

impl StandardServices {
    pub async fn new(served: BTreeSet<&'static str>) -> anyhow::Result<Self> {
        let reflection = || {
            let builder = tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(pairingd_proto::FILE_DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                // So that a tool can print the details of a refusal.
                .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET);
            let listed = served.iter().chain(&[health_server::SERVICE_NAME]);
            listed.fold(builder, |builder, &name| builder.with_service_name(name))
        };
        let v1 = reflection().with_service_name(REFLECTION_V1).build_v1()?;
        let v1alpha = reflection().with_service_name(REFLECTION_V1ALPHA).build_v1alpha()?;
        let health = HealthReporter::new();
        let health_server = HealthServer::new(HealthService::from_health_reporter(health.clone()));
        let handlers = [
            (health_server::SERVICE_NAME, handler(health_server.max_decoding_message_size(MAX_REQUEST_BYTES))),
            (REFLECTION_V1, handler(v1.max_decoding_message_size(MAX_REQUEST_BYTES))),
            (REFLECTION_V1ALPHA, handler(v1alpha.max_decoding_message_size(MAX_REQUEST_BYTES))),
        ];
        let services = Self { handlers, health, served };
        services.set_status(ServingStatus::Serving).await;
        Ok(services)
    }

    pub async fn set_not_serving(&self) {
        self.set_status(ServingStatus::NotServing).await;
    }

    /// Answers whatever is not a served method of pairingd's own.
    pub async fn answer(
        &self,
        transport: &Transport,
        peer: &Peer,
        mut request: Request<Incoming>,
    ) -> Result<Response<Body>, Refusal> {
        let service = request.uri().path().split('/').nth(1);
        let Some((name, handler)) = self.handlers.iter().find(|&&(name, _)| Some(name) == service) else {
            // Clients refuse long trailers, so the caller's text is cut.
            let message = format!("{:.128} is not served by this version of pairingd", request.uri().path());
            return Err(Refusal::new(Reason::Unimplemented, message));
        };
        let memory = if *name == health_server::SERVICE_NAME {
            peer.lobby.reserve(HEALTH_STREAM_BYTES)?
        } else {
            transport.gate.admit(Action::Describe, &peer.remote, request.headers()).map_err(|denied| denied.refusal)?;
            peer.lobby.reserve(REFLECTION_STREAM_BYTES)?
        };
        // These services read no header, and a stream may last for long.
        *request.headers_mut() = HeaderMap::new();
        let late = |_| Refusal::slow_sender(transport.limits.max_read);
        let Ok(response) = timeout(transport.limits.max_read, handler(request)).await.map_err(late)?;
        Ok(response.map(|body| match hyper::body::Body::is_end_stream(&body) {
            true => body,
            false => Body::new(body.map_frame(move |frame| {
                let _held_while_the_stream_lasts = &memory;
                frame
            })),
        }))
    }

    async fn set_status(&self, status: ServingStatus) {
        // The empty name stands for the whole server.
        for name in self.served.iter().chain(&[""]) {
            self.health.set_service_status(name, status).await;
        }
    }
}

/// tonic's generated servers are always ready, so `poll_ready` is not asked.
fn handler<S>(service: S) -> Handler
where
    S: Service<Request<Incoming>, Future = Answer> + Clone + Send + Sync + 'static,
{
    Box::new(move |request| service.clone().call(request))
}
