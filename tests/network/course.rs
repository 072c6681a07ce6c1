//! A site whose page tries every way in `pages/ways.js`, each against a listener of its own on a second address.

use std::collections::BTreeMap;
use std::net::UdpSocket;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{RawQuery, State};
use axum::response::{Html, Response};
use axum::routing::{any, get};
use parking_lot::Mutex;
use tower_http::services::ServeDir;

use crate::support::{HANG, Site, eventually, repo};

/// Where the listeners are. The page itself is on 127.0.0.1.
pub const SECOND: &str = "127.0.0.2";

pub struct Course {
    pub site: Site,
    progress: Arc<Mutex<Progress>>,
}

#[derive(Default)]
struct Progress {
    /// What the page is told to call the second site.
    second_name: String,
    ways: Vec<Way>,
    listed: bool,
}

pub struct Way {
    pub name: String,
    /// The group in `ways.js`.
    pub kind: String,
    /// Whether the page has finished with it.
    pub ended: bool,
    listener: Listener,
}

enum Listener {
    Tcp(Site),
    Udp(UdpSocket),
}

impl Way {
    pub fn port(&self) -> u16 {
        match &self.listener {
            Listener::Tcp(site) => site.port(),
            Listener::Udp(socket) => socket.local_addr().unwrap().port(),
        }
    }

    /// Whether a connection or a datagram came.
    pub fn touched(&self) -> bool {
        match &self.listener {
            Listener::Tcp(site) => site.connections() > 0,
            Listener::Udp(socket) => socket.peek_from(&mut [0]).is_ok(),
        }
    }

    /// Whether an HTTP request came.
    pub fn requested(&self) -> bool {
        matches!(&self.listener, Listener::Tcp(site) if !site.requests().is_empty())
    }
}

impl Course {
    /// The page reaches for the TCP listeners by `second_name`, and for the UDP ones by their address.
    pub fn new(second_name: &str) -> Self {
        let progress = Arc::new(Mutex::new(Progress { second_name: second_name.into(), ..Progress::default() }));
        let router = Router::new()
            .route("/", get(Html("<!doctype html><body><script type=module src=attempt.js></script>")))
            .route("/listener", get(listen))
            .route("/listed", get(async |State(progress): Shared| progress.lock().listed = true))
            .route("/ended", get(end))
            .route("/reply", any(reply))
            .fallback_service(ServeDir::new(repo("tests/network/pages")));
        Self { site: Site::router(router.with_state(progress.clone())), progress }
    }

    /// The names of the ways that pass `test`.
    pub fn ways(&self, test: impl Fn(&Way) -> bool) -> Vec<String> {
        self.progress.lock().ways.iter().filter(|way| test(way)).map(|way| way.name.clone()).collect()
    }

    /// Waits until every way passes `test`, and names those that never do.
    #[track_caller]
    pub fn wait_for_all(&self, what: &str, test: impl Fn(&Way) -> bool) {
        eventually("the page to list its ways", || self.progress.lock().listed.then_some(()));
        let started = Instant::now();
        loop {
            let behind = self.ways(|way| !test(way));
            if behind.is_empty() {
                return;
            }
            assert!(started.elapsed() < HANG, "these ways did not {what}: {behind:?}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

type Shared = State<Arc<Mutex<Progress>>>;

fn parameters(RawQuery(query): RawQuery) -> BTreeMap<String, String> {
    url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()).into_owned().collect()
}

async fn listen(State(progress): Shared, query: RawQuery) -> String {
    let (query, mut progress) = (parameters(query), progress.lock());
    let (listener, host) = if query["kind"] == "datagrams" {
        let socket = UdpSocket::bind((SECOND, 0)).unwrap();
        socket.set_nonblocking(true).unwrap();
        (Listener::Udp(socket), SECOND)
    } else {
        (Listener::Tcp(Site::at(SECOND).pages(&[("/", "second site")])), progress.second_name.as_str())
    };
    let way = Way { name: query["way"].clone(), kind: query["kind"].clone(), ended: false, listener };
    let url = format!("http://{host}:{}/", way.port());
    progress.ways.push(way);
    url
}

async fn end(State(progress): Shared, query: RawQuery) {
    let name = &parameters(query)["way"];
    progress.lock().ways.iter_mut().find(|way| way.name == *name).unwrap().ended = true;
}

/// Answers with the `status` and `body` in the query. Its other parameters are headers.
pub async fn reply(query: RawQuery) -> Response<String> {
    let mut parts = parameters(query);
    let status = parts.remove("status").unwrap_or("200".into());
    let body = parts.remove("body").unwrap_or_default();
    parts.entry("content-type".into()).or_insert("text/html".into());
    let response = parts.iter().fold(Response::builder(), |response, (name, value)| response.header(name, value));
    response.status(status.as_str()).body(body).unwrap()
}
