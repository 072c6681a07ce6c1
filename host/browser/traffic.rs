//! A tab's recent requests and responses, as far as the policy lets them be seen.

use std::collections::{BTreeMap, HashMap};

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::network::GetResponseBodyParams;
use serde::Deserialize;
use url::Url;

use super::Gate;
use super::connection::{Link, Notice};
use super::driver::Shared;
use super::frames::{Heard, site_of};
use crate::command::{Bytes, Code, Error, Event, Headers, Id, Request, Response, Result, Topic};

/// How many requests of a tab are remembered.
const KEPT: usize = 2000;

pub(super) fn is_credential(header: &str) -> bool {
    ["cookie", "set-cookie", "authorization", "proxy-authorization"]
        .iter()
        .any(|name| header.eq_ignore_ascii_case(name))
}

#[derive(Default)]
pub(super) struct Traffic {
    exchanges: BTreeMap<Id, Exchange>,
    /// The latest hop of each request, by the browser's id for it.
    by_key: HashMap<String, Id>,
}

struct Exchange {
    key: String,
    link: Link,
    site: Url,
    /// Whether the frame that made it may be read.
    is_reported: bool,
    request: Request,
    response: Option<Response>,
    /// The headers as they were on the wire, which come apart from the rest, and alone have the cookies.
    wire_headers: Option<Headers>,
    end: Option<Result<(), String>>,
}

impl Traffic {
    pub fn is_empty(&self) -> bool {
        self.exchanges.is_empty()
    }

    fn by_key(&mut self, key: &str) -> Option<&mut Exchange> {
        self.exchanges.get_mut(self.by_key.get(key)?)
    }

    /// The request with the browser's id `key`. A navigation's id is that of its request.
    pub fn request(&mut self, key: &str) -> Option<&Request> {
        self.by_key(key).map(|exchange| &exchange.request)
    }

    pub fn response(&mut self, key: &str) -> Option<Response> {
        self.by_key(key)?.response.clone()
    }
}

type RawHeaders = serde_json::Map<String, serde_json::Value>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RawRequest {
    pub url: String,
    method: String,
    headers: RawHeaders,
    post_data_entries: Option<Vec<BodyPart>>,
}

#[derive(Deserialize)]
struct BodyPart {
    #[serde(default)]
    bytes: Bytes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawResponse {
    status: u16,
    status_text: String,
    headers: RawHeaders,
}

/// The fields of the `Network` events that are of use.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct NetworkEvent {
    request_id: String,
    frame_id: String,
    r#type: String,
    request: RawRequest,
    #[serde(alias = "redirectResponse")]
    response: Option<RawResponse>,
    headers: RawHeaders,
    error_text: Option<String>,
    canceled: bool,
}

/// Chromium joins a repeated header's values with line breaks.
fn listed(headers: &RawHeaders) -> Headers {
    let values = headers.iter().filter(|(name, _)| !name.starts_with(':'));
    values
        .flat_map(|(name, values)| {
            values.as_str().unwrap_or_default().split('\n').map(|value| (name.clone(), value.to_owned()))
        })
        .collect()
}

fn visible(gate: &dyn Gate, site: &Url, mut headers: Headers) -> Headers {
    let (is_readable, shows_credentials) = (gate.read(site).is_ok(), gate.cookies(site).is_ok());
    headers.retain(|(name, _)| is_readable && (shows_credentials || !is_credential(name)));
    headers
}

impl RawRequest {
    pub fn headers(&self) -> Headers {
        listed(&self.headers)
    }
}

impl Heard<'_> {
    /// A request as the script may see it, the site that it goes to, and whether its frame may be read.
    pub fn describe(&mut self, raw: RawRequest, frame_key: &str, kind: &str) -> (Request, Url, bool) {
        let (driver, tab) = (self.driver, self.tab());
        let frame = tab.frames.iter().find(|frame| frame.key == frame_key).unwrap_or(tab.main());
        let site = site_of(&raw.url).unwrap_or_else(|| frame.site.clone());
        let parts = raw.post_data_entries.filter(|_| driver.gate.read(&site).is_ok());
        let request = Request {
            id: driver.ids.other(),
            tab: tab.id,
            frame: frame.id,
            url: raw.url,
            method: raw.method,
            resource_type: kind.to_lowercase(),
            headers: visible(&*driver.gate, &site, listed(&raw.headers)),
            body: parts.map(|parts| Bytes(parts.into_iter().flat_map(|part| part.bytes.0).collect())),
            redirected_from: None,
        };
        (request, site, driver.gate.read(&frame.site).is_ok())
    }

    pub fn on_traffic(&mut self, notice: &Notice) -> Option<()> {
        match notice.method {
            "Network.requestWillBeSent" => self.on_request(notice.read()?),
            "Network.responseReceived" => {
                let event: NetworkEvent = notice.read()?;
                self.on_response(&event.request_id, event.response?)
            }
            "Network.requestWillBeSentExtraInfo" | "Network.responseReceivedExtraInfo" => {
                self.on_wire_headers(&notice.read()?, notice.method.contains("request"))
            }
            "Network.loadingFinished" | "Network.loadingFailed" => self.on_end(notice.read()?),
            _ => None,
        }
    }

    fn report(&mut self, key: &str, event: impl FnOnce(&Exchange) -> Option<Event>) -> Option<()> {
        self.state.listens(Topic::Network).then_some(())?;
        let event = event(self.tab().traffic.by_key(key).filter(|exchange| exchange.is_reported)?)?;
        self.emit(event);
        Some(())
    }

    fn on_request(&mut self, event: NetworkEvent) -> Option<()> {
        let key = event.request_id;
        if event.request.url.starts_with("data:") {
            return None;
        }
        let (mut request, site, mut is_reported) = self.describe(event.request, &event.frame_id, &event.r#type);
        if let Some(redirect) = event.response {
            self.on_response(&key, redirect);
            self.on_end(NetworkEvent { request_id: key.clone(), ..NetworkEvent::default() });
            let gate = &self.driver.gate;
            let earlier = self.tab().traffic.by_key(&key)?;
            request.redirected_from = Some(earlier.request.id);
            // Where a site that may not be read sends its visitors is part of its answer.
            is_reported &= gate.read(&earlier.site).is_ok() || gate.read(&site).is_ok();
        }
        let link = self.link.clone();
        let traffic = &mut self.tab().traffic;
        traffic.by_key.insert(key.clone(), request.id);
        let exchange = Exchange {
            key: key.clone(),
            link,
            site,
            is_reported,
            request,
            response: None,
            wire_headers: None,
            end: None,
        };
        traffic.exchanges.insert(exchange.request.id, exchange);
        if traffic.exchanges.len() > KEPT {
            let (id, oldest) = traffic.exchanges.pop_first()?;
            if traffic.by_key.get(&oldest.key) == Some(&id) {
                traffic.by_key.remove(&oldest.key);
            }
        }
        self.report(&key, |exchange| Some(Event::Request { request: exchange.request.clone() }))
    }

    fn on_wire_headers(&mut self, event: &NetworkEvent, of_request: bool) -> Option<()> {
        let gate = &*self.driver.gate;
        let exchange = self.tab().traffic.by_key(&event.request_id)?;
        // They may belong to the next hop, whose request has not been heard of yet.
        if exchange.wire_headers.is_none() {
            let headers = visible(gate, &exchange.site, listed(&event.headers));
            if of_request { exchange.request.headers = headers } else { exchange.wire_headers = Some(headers) }
        }
        Some(())
    }

    fn on_response(&mut self, key: &str, raw: RawResponse) -> Option<()> {
        let (gate, link) = (&*self.driver.gate, self.link.clone());
        let exchange = self.tab().traffic.by_key(key)?;
        let mut headers = visible(gate, &exchange.site, listed(&raw.headers));
        headers.extend(
            exchange.wire_headers.iter().flatten().filter(|(name, _)| name.eq_ignore_ascii_case("set-cookie")).cloned(),
        );
        exchange.link = link;
        exchange.response = Some(Response {
            request: exchange.request.clone(),
            status: raw.status,
            status_text: raw.status_text,
            headers,
        });
        self.report(key, |exchange| Some(Event::Response { response: exchange.response.clone()? }))
    }

    fn on_end(&mut self, event: NetworkEvent) -> Option<()> {
        let (tab, link) = (self.tab, self.link.clone());
        if event.canceled {
            for frame in &mut self.tab().frames {
                frame.pending.take_if(|pending| *pending == event.request_id);
            }
        }
        let exchange = self.tab().traffic.by_key(&event.request_id)?;
        exchange.link = link;
        exchange.end = Some(event.error_text.clone().map_or(Ok(()), Err));
        self.report(&event.request_id, |exchange| {
            Some(Event::RequestEnded { tab, request: exchange.request.id, failure: event.error_text })
        })
    }
}

impl Shared {
    pub async fn response_body(&self, id: Id) -> Result<Bytes> {
        let unavailable = |why: &str| Error::new(Code::Network, format!("the response has no body to read: {why}"));
        let ended = self.until(|state| {
            let mut tabs = state.tabs.values();
            let found = tabs.find_map(|tab| Some((&tab.traffic, tab.traffic.exchanges.get(&id)?)));
            let (traffic, exchange) = found.ok_or_else(|| unavailable("it is too old, or its tab is closed"))?;
            self.gate.read(&exchange.site)?;
            if traffic.by_key.get(&exchange.key) != Some(&id) {
                return Err(unavailable("it is a redirect"));
            }
            let is_empty = exchange.response.as_ref().is_some_and(|response| matches!(response.status, 204 | 205));
            match &exchange.end {
                _ if is_empty => Ok(Some(None)),
                Some(Err(failure)) => Err(unavailable(failure)),
                Some(Ok(())) => Ok(Some(Some(exchange.link.call(GetResponseBodyParams::new(exchange.key.clone()))))),
                None => Ok(None),
            }
        });
        let Some(read) = ended.await? else { return Ok(Bytes::default()) };
        let body = read.await.map_err(|_| unavailable("the browser dropped it when the page navigated"))?;
        if body.base64_encoded {
            return BASE64_STANDARD.decode(body.body).map(Bytes).map_err(|error| unavailable(&error.to_string()));
        }
        Ok(Bytes(body.body.into_bytes()))
    }
}
