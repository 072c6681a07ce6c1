//! The HTTP server: commands, scripts, MCP and a health check, all behind one token.

mod commands;
mod guard;
mod methods;

use std::num::NonZeroU16;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use futures_util::StreamExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::Server;
use super::mcp::{Connection, Endpoint};
use super::roster::Roster;
use crate::command::{Code, Error, Result};
use crate::{Limits, Script};
use guard::Guard;

/// How long a client may take to send a body.
const BODY_PATIENCE: Duration = Duration::from_secs(30);
/// The requests that may be under way at once, for each task that there may be.
const REQUESTS_PER_TASK: usize = 16;

/// How a [`Server`] takes HTTP requests.
#[derive(Clone)]
pub struct HttpOptions {
    /// What every request must bring, as a bearer token or as the first segment of its path.
    pub token: String,
    /// Names that the `Host` header may give, besides `localhost` and IP addresses.
    pub hosts: Vec<String>,
    /// Tasks, MCP clients and scripts that may hold a session at once.
    pub max_tasks: NonZeroU16,
    /// How long a task or MCP client keeps its session with no call.
    pub idle_timeout: Duration,
    /// Bytes in the body of a request.
    pub max_body: usize,
}

struct Front {
    guard: Guard,
    roster: Arc<Roster>,
    mcp: StreamableHttpService<Connection, LocalSessionManager>,
    requests: Semaphore,
    max_body: usize,
    stopping: CancellationToken,
}

pub(super) async fn serve(
    server: Server,
    listener: TcpListener,
    options: HttpOptions,
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let failed = |error| Error::new(Code::Network, format!("cannot serve HTTP: {error}"));
    let host = server.host.clone();
    host.reserve_port(listener.local_addr().map_err(failed)?.port());
    let (idle_timeout, front) = (options.idle_timeout, Arc::new(Front::new(server, options)));
    let router = Router::new().fallback(respond).with_state(front.clone());
    let serving = axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), router)
        .with_graceful_shutdown(front.stopping.clone().cancelled_owned());
    let housekeeping = async {
        front.roster.restock();
        // The first script need not wait for the JavaScript runner to be compiled.
        let (empty, limits) = (Script::javascript(""), Limits::default());
        let stopping = async {
            stop.await;
            front.stopping.cancel();
        };
        tokio::join!(stopping, host.prepare(&empty, &limits), front.roster.expire(idle_timeout))
    };
    tokio::select! {
        served = serving.into_future() => served.map_err(failed),
        _ = housekeeping => Ok(()),
    }
}

async fn respond(State(front): State<Arc<Front>>, request: Request) -> Response {
    front.route(request).await.unwrap_or_else(|(status, error)| {
        let mut response = (status, Json(commands::envelope(error.into()))).into_response();
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    })
}

impl Front {
    fn new(server: Server, options: HttpOptions) -> Self {
        let max_tasks = usize::from(options.max_tasks.get());
        let (roster, stopping) = (Arc::new(Roster::new(server, max_tasks)), CancellationToken::new());
        let endpoint = Endpoint::new(roster.clone(), stopping.clone());
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(options.idle_timeout);
        // The guard has checked the host and origin.
        let config =
            StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(options.max_body);
        Self {
            guard: Guard::new(options.token.trim(), options.hosts),
            mcp: StreamableHttpService::new(move || Ok(endpoint.connection()), Arc::new(sessions), config),
            requests: Semaphore::new(max_tasks * REQUESTS_PER_TASK),
            roster,
            max_body: options.max_body,
            stopping,
        }
    }

    async fn route(&self, mut request: Request) -> Result<Response, (StatusCode, Error)> {
        self.guard.admit(&mut request)?;
        // A base URL is as often given with a final slash as without.
        let path = request.uri().path().trim_matches('/').to_owned();
        let is_command = match (request.method(), path.as_str()) {
            (_, "mcp") => return Ok(self.mcp(request).await),
            (&Method::GET | &Method::HEAD, "health") => {
                let data = json!({ "version": env!("CARGO_PKG_VERSION"), "tasks": self.roster.in_use() });
                return Ok(Json(commands::success(data)).into_response());
            }
            (&Method::POST, "playwright/command") => true,
            (&Method::POST, "run") => false,
            _ => {
                let error = Error::invalid("there is no such endpoint")
                    .note("there are POST /playwright/command, POST /run, /mcp and GET /health");
                return Err((StatusCode::NOT_FOUND, error));
            }
        };
        let answered = match self.requests.try_acquire() {
            Err(_) => Err(Error::new(Code::Limit, "the server is busy: too many requests are under way")),
            Ok(_under_way) => {
                let body = self.read(request).await?;
                if is_command {
                    commands::command(&self.roster, &body).await
                } else {
                    commands::run(&self.roster, &body).await
                }
            }
        };
        answered.map(|envelope| Json(envelope).into_response()).map_err(|error| match error.code {
            _ if is_command => (StatusCode::OK, error),
            Code::Invalid => (StatusCode::BAD_REQUEST, error),
            _ => (StatusCode::SERVICE_UNAVAILABLE, error),
        })
    }

    async fn read(&self, request: Request) -> Result<Bytes, (StatusCode, Error)> {
        match tokio::time::timeout(BODY_PATIENCE, axum::body::to_bytes(request.into_body(), self.max_body)).await {
            Ok(Ok(body)) => Ok(body),
            // The other way to fail is a broken connection, on which no answer arrives.
            Ok(Err(_)) => {
                let message = format!("the body is over its limit of {} bytes (--max-body)", self.max_body);
                Err((StatusCode::PAYLOAD_TOO_LARGE, Error::new(Code::Limit, message)))
            }
            Err(_) => Err((StatusCode::REQUEST_TIMEOUT, Error::new(Code::Timeout, "the body did not arrive in time"))),
        }
    }

    async fn mcp(&self, request: Request) -> Response {
        let only_listens = request.method() == Method::GET;
        let response = self.mcp.handle(request).await.map(Body::new);
        if !only_listens {
            return response;
        }
        // Such a stream has no end of its own, and would hold up the shutdown.
        let stopping = self.stopping.clone().cancelled_owned();
        response.map(|body| Body::from_stream(body.into_data_stream().take_until(stopping)))
    }
}
