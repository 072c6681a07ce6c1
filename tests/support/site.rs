//! A web site on loopback that remembers who called.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::body::{self, Body};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::any;
use axum::serve::ListenerExt;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tower_http::services::ServeDir;

/// A server on a thread of its own, so that sync and async tests can both use it. Dropping it stops it.
///
/// ```text
/// let shop = Site::pages(&[("/", "<h1>Shop</h1>")]);
/// let other = Site::at("127.0.0.2").pages(&[("/", "<h1>Elsewhere</h1>")]);
/// ```
pub struct Site {
    address: SocketAddr,
    log: Arc<Mutex<Log>>,
    _stop: oneshot::Sender<()>,
}

/// A site that has its address but serves nothing yet, so that its pages can name it, or each other.
pub struct Bound {
    listener: TcpListener,
}

/// A request as the site saw it.
#[derive(Clone, Debug)]
pub struct Seen {
    pub method: String,
    /// With the query, if there was one.
    pub path: String,
    pub headers: HeaderMap,
    pub body: String,
}

#[derive(Default)]
struct Log {
    connections: usize,
    requests: Vec<Seen>,
}

impl Site {
    /// Takes a free port on the loopback address `ip`.
    pub fn at(ip: &str) -> Bound {
        Bound::new(ip.parse().expect("an IP address"))
    }

    /// [`Bound::pages`] on 127.0.0.1.
    pub fn pages(pages: &[(&str, &str)]) -> Self {
        Bound::new(Ipv4Addr::LOCALHOST.into()).pages(pages)
    }

    /// [`Bound::folder`] on 127.0.0.1.
    pub fn folder(folder: impl AsRef<Path>) -> Self {
        Bound::new(Ipv4Addr::LOCALHOST.into()).folder(folder)
    }

    /// [`Bound::router`] on 127.0.0.1.
    pub fn router(router: Router) -> Self {
        Bound::new(Ipv4Addr::LOCALHOST.into()).router(router)
    }

    /// The address and port, as in `127.0.0.1:40123`: a grant of this site alone.
    pub fn host(&self) -> String {
        self.address.to_string()
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// The URL of `path`, which starts with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Every request so far, in order.
    pub fn requests(&self) -> Vec<Seen> {
        self.log.lock().requests.clone()
    }

    /// The path and query of every request so far, but for the browser's own request for an icon.
    pub fn paths(&self) -> Vec<String> {
        self.requests().into_iter().map(|seen| seen.path).filter(|path| path != "/favicon.ico").collect()
    }

    /// How many TCP connections were accepted, whether or not a request followed.
    pub fn connections(&self) -> usize {
        self.log.lock().connections
    }

    /// Fails the test if anything so much as connected.
    #[track_caller]
    pub fn assert_untouched(&self) {
        assert_eq!(self.connections(), 0, "{} was reached, with requests for {:?}", self.address, self.paths());
    }
}

impl Bound {
    fn new(ip: IpAddr) -> Self {
        assert!(ip.is_loopback(), "test sites stay on loopback");
        let listener = TcpListener::bind((ip, 0)).unwrap_or_else(|error| panic!("cannot listen on {ip}: {error}"));
        listener.set_nonblocking(true).unwrap();
        Self { listener }
    }

    /// Serves each `(path, body)` to any method. The path's extension gives the type, and HTML is the default.
    pub fn pages(self, pages: &[(&str, &str)]) -> Site {
        let router = pages.iter().fold(Router::new(), |router, &(path, body)| {
            let mime = mime_guess::from_path(path).first_raw().unwrap_or("text/html");
            let response = ([(header::CONTENT_TYPE, format!("{mime}; charset=utf-8"))], body.to_owned());
            router.route(path, any(async move || response))
        });
        self.router(router)
    }

    /// Serves the files in `folder`.
    pub fn folder(self, folder: impl AsRef<Path>) -> Site {
        self.router(Router::new().fallback_service(ServeDir::new(folder)))
    }

    /// Serves whatever `router` answers.
    pub fn router(self, router: Router) -> Site {
        let address = self.listener.local_addr().unwrap();
        let log = Arc::<Mutex<Log>>::default();
        let (stop, stopped) = oneshot::channel();
        let serving = serve(self.listener, router, log.clone());
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.spawn(serving);
            let _ = runtime.block_on(stopped);
        });
        Site { address, log, _stop: stop }
    }
}

async fn serve(listener: TcpListener, router: Router, log: Arc<Mutex<Log>>) {
    let router = router.layer(middleware::from_fn_with_state(log.clone(), record));
    let listener = tokio::net::TcpListener::from_std(listener).unwrap().tap_io(move |stream| {
        let _ = stream.set_nodelay(true);
        log.lock().connections += 1;
    });
    axum::serve(listener, router).await.unwrap();
}

async fn record(State(log): State<Arc<Mutex<Log>>>, request: Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    let body = body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    log.lock().requests.push(Seen {
        method: head.method.to_string(),
        path: head.uri.to_string(),
        headers: head.headers.clone(),
        body: String::from_utf8_lossy(&body).into_owned(),
    });
    next.run(Request::from_parts(head, Body::from(body))).await
}
