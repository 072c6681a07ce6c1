//! HTTP requests that the host sends for a script, through its context's proxy.

use std::collections::VecDeque;
use std::net::SocketAddr;

use parking_lot::Mutex;
use reqwest::header::{CONTENT_LENGTH, HOST, HeaderMap, HeaderName, HeaderValue, TRANSFER_ENCODING};
use reqwest::{Client, Method, Proxy, Response};
use url::{Position, Url};

use crate::command::{Bytes, Code, Error, Fetched, Headers, Outcome, Result};
use crate::http_client::{self, root_cause};

const MAX_CLIENTS: usize = 32;

/// Sends one request and follows no redirect. The body may be `max_bytes` long once decompressed.
///
/// If no connection could be made the outcome is `NotStarted`, and the proxy's `failure` has the real cause.
pub(crate) async fn send(
    proxy: SocketAddr,
    url: &Url,
    method: &str,
    headers: &Headers,
    body: Option<Vec<u8>>,
    max_bytes: u64,
) -> Result<Fetched> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Error::invalid(format!("cannot request a {}: URL, only http: and https:", url.scheme())));
    }
    let verb = Method::from_bytes(method.as_bytes()).ok().filter(|verb| verb != Method::CONNECT);
    let verb = verb.ok_or_else(|| Error::invalid(format!("{method:?} is not a method that a request can use")))?;
    let headers = header_map(headers, url)?;

    let failed = |error: reqwest::Error| {
        let outcome = if error.is_connect() || error.is_builder() { Outcome::NotStarted } else { Outcome::Unknown };
        Error::new(Code::Network, format!("{method} {url} failed: {}", root_cause(&error))).with_outcome(outcome)
    };
    let mut request = client(proxy, url).map_err(failed)?.request(verb, url.clone());
    if let Some(body) = body {
        request = request.body(body);
    }
    let mut response = request.headers(headers).send().await.map_err(failed)?;

    let mut content = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        if (content.len() + chunk.len()) as u64 > max_bytes {
            let message = format!("the response to {method} {url} is over the limit of {max_bytes} bytes");
            return Err(Error::new(Code::Limit, message).with_outcome(Outcome::Completed));
        }
        content.extend_from_slice(&chunk);
    }
    Ok(fetched(url, &response, content))
}

fn header_map(headers: &Headers, url: &Url) -> Result<HeaderMap> {
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        let malformed = || Error::invalid(format!("the header {name:?} has a character that HTTP does not allow"));
        let parsed = HeaderName::try_from(name).map_err(|_| malformed())?;
        // One server may answer for many sites, and picks among them by this header.
        if parsed == HOST && !value.eq_ignore_ascii_case(&url[Position::BeforeHost..Position::AfterPort]) {
            return Err(Error::invalid("the Host header must name the URL's own host"));
        }
        // The body decides its framing: a false length would let it pass for a second request.
        if parsed != CONTENT_LENGTH && parsed != TRANSFER_ENCODING {
            let value = HeaderValue::try_from(value).map_err(|_| malformed())?;
            map.try_append(parsed, value).map_err(|_| Error::new(Code::Limit, "the request has too many headers"))?;
        }
    }
    Ok(map)
}

/// Recent clients are kept for their open connections, and because loading the system's certificates is slow.
fn client(proxy: SocketAddr, url: &Url) -> reqwest::Result<Client> {
    static RECENT: Mutex<VecDeque<((SocketAddr, bool), Client)>> = Mutex::new(VecDeque::new());
    let secure = url.scheme() == "https";
    if let Some((_, client)) = RECENT.lock().iter().find(|(key, _)| *key == (proxy, secure)) {
        return Ok(client.clone());
    }
    let client = http_client::builder(url).proxy(Proxy::all(format!("socks5h://{proxy}"))?).build()?;
    let mut recent = RECENT.lock();
    recent.push_front(((proxy, secure), client.clone()));
    recent.truncate(MAX_CLIENTS);
    Ok(client)
}

fn fetched(url: &Url, response: &Response, body: Vec<u8>) -> Fetched {
    let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    Fetched {
        url: url.to_string(),
        status: response.status().as_u16(),
        status_text: response.status().canonical_reason().unwrap_or_default().to_owned(),
        headers: response.headers().iter().map(|(name, value)| (name.to_string(), text(value))).collect(),
        body: Bytes(body),
    }
}
