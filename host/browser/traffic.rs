//! A tab's recent requests and responses, as far as the policy lets them be seen.

use std::collections::{BTreeMap, HashMap, VecDeque};

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::network::GetResponseBodyParams;
use serde::Deserialize;
use url::Url;

use super::Gate;
use super::connection::{Link, Notice};
use super::driver::Shared;
use super::feed::Heard;
use super::frames::site_of;
use crate::command::{Bytes, Code, Error, Event, Headers, Id, Request, Response, Result, Topic, is_credential};

/// How many requests of a tab are remembered.
const KEPT: usize = 2000;

#[derive(Default)]
pub(super) struct Traffic {
    exchanges: BTreeMap<Id, Exchange>,
    /// The latest hop of each request, by the browser's id for it.
    by_key: HashMap<String, Id>,
    wires: HashMap<String, Wire>,
}

/// A request's headers as they were on the wire. They alone have the cookies, and come in no fixed order with the rest.
#[derive(Default)]
struct Wire {
    request: Option<RawHeaders>,
    /// One for each hop.
    responses: VecDeque<RawHeaders>,
    /// How many hops were reported before theirs came.
    missed: usize,
}

struct Exchange {
    key: String,
    link: Link,
    site: Url,
    /// Whether the frame that made it may be read.
    is_reported: bool,
    request: Request,
    response: Option<Response>,
    /// A response that is not reported yet, and whether wire headers are to come for it.
    held: Option<(RawResponse, bool)>,
    end: Option<Result<(), String>>,
}

impl Traffic {
    pub fn is_empty(&self) -> bool {
        self.exchanges.is_empty()
    }

    fn by_key(&mut self, key: &str) -> Option<&mut Exchange> {
        self.exchanges.get_mut(self.by_key.get(key)?)
    }

    fn wire(&mut self, key: String) -> &mut Wire {
        // Headers that come after their request has ended are never claimed.
        if self.wires.len() > KEPT {
            self.wires.retain(|key, _| {
                self.by_key
                    .get(key)
                    .and_then(|id| self.exchanges.get(id))
                    .is_some_and(|exchange| exchange.end.is_none())
            });
        }
        self.wires.entry(key).or_default()
    }

    pub fn is_under_way(&mut self, key: &str) -> bool {
        self.by_key(key).is_some_and(|exchange| exchange.end.is_none())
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
    #[serde(alias = "redirectHasExtraInfo")]
    has_extra_info: bool,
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
                // A navigation's wire headers, if it has any, come first, and its command is waiting.
                let at_once = event.r#type == "Document";
                self.on_response(&event.request_id, event.response?, event.has_extra_info, at_once)
            }
            "Network.requestWillBeSentExtraInfo" => self.on_wire_request(notice.read()?),
            "Network.responseReceivedExtraInfo" => self.on_wire_response(notice.read()?),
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
            self.on_response(&key, redirect, event.has_extra_info, true);
            self.end(&key, None);
            let gate = &self.driver.gate;
            let earlier = self.tab().traffic.by_key(&key)?;
            request.redirected_from = Some(earlier.request.id);
            // Where a site that may not be read sends its visitors is part of its answer.
            is_reported &= gate.read(&earlier.site).is_ok() || gate.read(&site).is_ok();
        }
        let link = self.link.clone();
        let traffic = &mut self.tab().traffic;
        traffic.by_key.insert(key.clone(), request.id);
        let exchange =
            Exchange { key: key.clone(), link, site, is_reported, request, response: None, held: None, end: None };
        traffic.exchanges.insert(exchange.request.id, exchange);
        if traffic.exchanges.len() > KEPT {
            let (id, oldest) = traffic.exchanges.pop_first()?;
            if traffic.by_key.get(&oldest.key) == Some(&id) {
                traffic.by_key.remove(&oldest.key);
            }
        }
        self.report(&key, |exchange| Some(Event::Request { request: exchange.request.clone() }));
        self.route_early(&key)
    }

    fn on_wire_request(&mut self, event: NetworkEvent) -> Option<()> {
        self.tab().traffic.wire(event.request_id).request.get_or_insert(event.headers);
        Some(())
    }

    fn on_wire_response(&mut self, event: NetworkEvent) -> Option<()> {
        let wire = self.tab().traffic.wire(event.request_id.clone());
        match wire.missed.checked_sub(1) {
            Some(fewer) => wire.missed = fewer,
            None => wire.responses.push_back(event.headers),
        }
        self.release_response(&event.request_id, false)
    }

    fn on_response(&mut self, key: &str, raw: RawResponse, has_wire_headers: bool, at_once: bool) -> Option<()> {
        let link = self.link.clone();
        let exchange = self.tab().traffic.by_key(key)?;
        (exchange.link, exchange.held) = (link, Some((raw, has_wire_headers)));
        self.release_response(key, at_once)
    }

    /// Reports a response once its wire headers have come, or with `at_once` without them.
    fn release_response(&mut self, key: &str, at_once: bool) -> Option<()> {
        let gate = &*self.driver.gate;
        let Traffic { exchanges, by_key, wires } = &mut self.tab().traffic;
        let exchange = exchanges.get_mut(by_key.get(key)?)?;
        let wire = wires.entry(key.to_owned()).or_default();
        let (raw, has_wire_headers) = exchange.held.take_if(|held| at_once || !held.1 || !wire.responses.is_empty())?;
        let on_wire = if has_wire_headers { wire.responses.pop_front() } else { None };
        wire.missed += usize::from(has_wire_headers && on_wire.is_none());
        // Across redirects there is no telling which hop, and so which site, a request's wire headers are for.
        let is_direct = exchange.request.redirected_from.is_none() && !(300..400).contains(&raw.status);
        if let Some(sent) = wire.request.as_ref().filter(|_| is_direct) {
            exchange.request.headers = visible(gate, &exchange.site, listed(sent));
        }
        let headers = visible(gate, &exchange.site, listed(&on_wire.unwrap_or(raw.headers)));
        let request = exchange.request.clone();
        exchange.response = Some(Response { request, status: raw.status, status_text: raw.status_text, headers });
        self.report(key, |exchange| Some(Event::Response { response: exchange.response.clone()? }))
    }

    fn on_end(&mut self, event: NetworkEvent) -> Option<()> {
        if event.canceled {
            let tab = self.tab();
            let was_navigation = tab
                .frames
                .iter_mut()
                .any(|frame| frame.pending.take_if(|pending| *pending == event.request_id).is_some());
            // A navigation that is dropped though it got content has become a download.
            tab.watch.expects_download |= was_navigation
                && tab.traffic.response(&event.request_id).is_some_and(|response| response.status == 200);
        }
        self.release_response(&event.request_id, true);
        self.tab().traffic.wires.remove(&event.request_id);
        self.end(&event.request_id, event.error_text)
    }

    fn end(&mut self, key: &str, failure: Option<String>) -> Option<()> {
        let (tab, link) = (self.tab, self.link.clone());
        let exchange = self.tab().traffic.by_key(key)?;
        (exchange.link, exchange.end) = (link, Some(failure.clone().map_or(Ok(()), Err)));
        self.report(key, |exchange| Some(Event::RequestEnded { tab, request: exchange.request.id, failure }))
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
