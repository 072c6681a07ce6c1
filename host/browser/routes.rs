//! Paused requests: the navigation gate, and the requests that a script asked to answer itself.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::fetch::{
    self, ContinueRequestParams, FailRequestParams, FulfillRequestParams, HeaderEntry, RequestId, RequestPattern,
};
use chromiumoxide::cdp::browser_protocol::network::{ErrorReason, ResourceType, SetCacheDisabledParams};
use futures_util::future::join_all;
use serde::Deserialize;
use url::Url;

use super::connection::{Fault, Link};
use super::driver::Shared;
use super::feed::Heard;
use super::frames::site_of;
use super::job::Job;
use super::state::Role;
use super::traffic::RawRequest;
use crate::command::{Code, Error, Event, Glob, Headers, Id, Result, RouteAnswer, is_credential};

const PATIENCE_WITH_PAGE: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Paused {
    request_id: RequestId,
    #[serde(default)]
    network_id: String,
    frame_id: String,
    resource_type: String,
    request: RawRequest,
    redirected_request_id: Option<RequestId>,
}

/// A request that is held for the script.
#[derive(Clone)]
pub(super) struct Route {
    link: Link,
    key: RequestId,
    site: Url,
    /// The site of the page that gets the answer.
    page_site: Url,
    is_document: bool,
    headers: Headers,
}

/// Pauses what must be judged: a tab's documents always, and everything while the script has routes.
pub(super) fn enable_interception(
    link: &Link,
    is_main: bool,
    is_routed: bool,
) -> impl Future<Output = Result<fetch::EnableReturns, Fault>> + use<> {
    let pattern =
        RequestPattern { resource_type: (!is_routed).then_some(ResourceType::Document), ..Default::default() };
    if is_routed {
        link.send(SetCacheDisabledParams::new(true));
    }
    let patterns = if is_main || is_routed { vec![pattern] } else { Vec::new() };
    link.call(fetch::EnableParams { patterns: Some(patterns), handle_auth_requests: None })
}

fn entries(headers: impl IntoIterator<Item = (String, String)>) -> Option<Vec<HeaderEntry>> {
    Some(headers.into_iter().map(|(name, value)| HeaderEntry { name, value }).collect())
}

fn fulfilment(key: RequestId, status: u16, headers: Headers, body: &[u8]) -> FulfillRequestParams {
    let phrase = reqwest::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
    FulfillRequestParams {
        response_headers: entries(headers),
        response_phrase: Some(phrase.unwrap_or("Unknown").into()),
        body: Some(BASE64_STANDARD.encode(body).into()),
        ..FulfillRequestParams::new(key, status)
    }
}

impl Heard<'_> {
    pub fn on_request_paused(&mut self, paused: Paused) -> Option<()> {
        let link = self.link.clone();
        let tab = self.tab();
        if tab.role == Role::Scratch {
            link.send(fulfilment(paused.request_id, 200, vec![("Content-Type".into(), "text/html".into())], b""));
        } else if paused.frame_id == tab.main().key && paused.resource_type == "Document" {
            let url = Url::parse(&paused.request.url).ok();
            let from =
                std::mem::replace(&mut tab.last_hop, url.clone()).filter(|_| paused.redirected_request_id.is_some());
            tokio::spawn(self.driver.clone().judge_navigation(self.tab, link, url?, from, paused));
        } else {
            self.route_or_continue(paused);
        }
        Some(())
    }

    fn route_or_continue(&mut self, paused: Paused) {
        let context = self.tab().context;
        let is_wanted = self.state.contexts[&context].intercepts.iter().any(|glob| glob.matches(&paused.request.url));
        let (link, id) = (self.link.clone(), self.tab);
        if !is_wanted {
            return link.send(ContinueRequestParams::new(paused.request_id));
        }
        let tab = self.tab();
        let key = paused.network_id.clone();
        if key.is_empty() || tab.traffic.request(&key).is_some_and(|known| known.url == paused.request.url) {
            return self.route(link, paused);
        }
        // The page tells a request's true kind and identity a moment later. A worker never does.
        tab.early.insert(key.clone(), (link.clone(), paused));
        let driver = Arc::downgrade(self.driver);
        tokio::spawn(async move {
            tokio::time::sleep(PATIENCE_WITH_PAGE).await;
            let driver = driver.upgrade()?;
            let state = &mut driver.state.lock();
            state.tab(id).ok()?;
            Heard { driver: &driver, state, tab: id, link: &link }.route_early(&key)
        });
    }

    pub fn route_early(&mut self, key: &str) -> Option<()> {
        let (link, paused) = self.tab().early.remove(key)?;
        self.route(link, paused);
        Some(())
    }

    fn route(&mut self, link: Link, paused: Paused) {
        let key = paused.request_id;
        let headers = paused.request.headers();
        let (mut request, site, is_readable) = self.describe(paused.request, &paused.frame_id, &paused.resource_type);
        let tab = self.tab();
        let Some(page_site) = tab.frame(request.frame).filter(|_| is_readable).map(|frame| frame.site.clone()) else {
            return link.send(ContinueRequestParams::new(key));
        };
        let route = request.id;
        if let Some(known) = tab.traffic.request(&paused.network_id).filter(|known| known.url == request.url) {
            (request.id, request.resource_type) = (known.id, known.resource_type.clone());
        }
        let is_document = paused.resource_type == "Document";
        tab.routes.insert(route, Route { link, key, site, page_site, is_document, headers });
        // A popup's first request is held before the popup has anything to show.
        self.driver.list_popup(self.state, self.tab);
        self.emit(Event::Route { route, request });
    }
}

impl Shared {
    async fn judge_navigation(self: Arc<Self>, id: Id, link: Link, url: Url, from: Option<Url>, paused: Paused) {
        let decision = self.gate.admit(&url, from.as_ref()).await;
        let mut state = self.state.lock();
        let Ok(tab) = state.tab(id) else { return };
        let Err(refusal) = decision else {
            return Heard { driver: &self, state: &mut state, tab: id, link: &link }.route_or_continue(paused);
        };
        tab.frames[0].refusal = Some(refusal);
        // An aborted navigation shows no error page, so the tab stays as it was.
        link.send(FailRequestParams::new(paused.request_id, ErrorReason::Aborted));
        if tab.role == Role::Popup {
            self.drop_tab(&mut state, id);
        }
    }

    pub async fn intercept(&self, context: Id, patterns: &[String]) -> Result<()> {
        let globs = patterns.iter().map(|pattern| Glob::new(pattern)).collect::<Result<_>>()?;
        let mut changes = Vec::new();
        {
            let mut state = self.state.lock();
            state.context(context)?.intercepts = globs;
            for tab in state.tabs.values().filter(|tab| tab.context == context) {
                let enable = |link| enable_interception(link, link == tab.link(), !patterns.is_empty());
                changes.extend(tab.links.iter().map(enable));
            }
        }
        join_all(changes).await;
        Ok(())
    }
}

impl Job<'_> {
    pub async fn answer_route(&self, id: Id, answer: &RouteAnswer) -> Result<()> {
        let held = self.driver.state.lock().tabs.values_mut().find_map(|tab| tab.routes.remove(&id));
        let route =
            held.ok_or_else(|| Error::new(Code::Closed, "that route is answered already, or its tab is closed"))?;
        // An answer that is refused or cancelled must not leave the page waiting.
        let mut unanswered = Unanswered(Some(&route));
        let (link, key) = (&route.link, route.key.clone());
        let sent = match answer {
            RouteAnswer::Continue => link.call(ContinueRequestParams::new(key)).await.map(drop),
            RouteAnswer::Abort { reason } => {
                let name = reason.as_deref().unwrap_or("failed");
                let reason: ErrorReason =
                    name.parse().map_err(|_| Error::invalid(format!("{name:?} is not an error code")))?;
                link.call(FailRequestParams::new(key, reason)).await.map(drop)
            }
            RouteAnswer::Rewrite { url, method, headers, body } => {
                let site = match url {
                    Some(url) => {
                        site_of(url).ok_or_else(|| Error::invalid(format!("{url:?} is not an http or https URL")))?
                    }
                    None => route.site.clone(),
                };
                // The page takes the answer for the first site's own, so another site's amounts to eval.
                if site != route.site {
                    return Err(Error::invalid("a route cannot be sent on to another origin")
                        .note("fetch it, and fulfill the route"));
                }
                self.clear_route(&site, headers.as_ref().unwrap_or(&Vec::new()), &site).await?;
                let hidden = route
                    .headers
                    .iter()
                    .filter(|(name, _)| is_credential(name) && self.driver.gate.cookies(&site).is_err());
                let rewrite = ContinueRequestParams {
                    url: url.clone(),
                    method: method.clone(),
                    post_data: body.as_ref().map(|body| BASE64_STANDARD.encode(&body.0).into()),
                    headers: headers.as_ref().and_then(|headers| entries(headers.iter().chain(hidden).cloned())),
                    ..ContinueRequestParams::new(key)
                };
                link.call(rewrite).await.map(drop)
            }
            RouteAnswer::Fulfill { status, headers, body } => {
                let page = if route.is_document { &route.site } else { &route.page_site };
                self.clear_route(page, headers, &route.site).await?;
                link.call(fulfilment(key, *status, with_cors(&route, headers.clone()), &body.0)).await.map(drop)
            }
        };
        match sent {
            // The page may have given the request up.
            Err(Fault::Refused(why)) if !why.contains("Invalid InterceptionId") => Err(Fault::Refused(why).into()),
            _ => {
                unanswered.0 = None;
                Ok(())
            }
        }
    }

    async fn clear_route(&self, site: &Url, headers: &Headers, server: &Url) -> Result<()> {
        if headers.iter().any(|(name, _)| is_credential(name)) {
            self.driver.gate.cookies(server)?;
        }
        self.clear(site, None).await?;
        self.proceed(site)
    }
}

/// Lets the page read a made-up answer from another origin, as Playwright does.
fn with_cors(route: &Route, mut headers: Headers) -> Headers {
    let is_set = headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("access-control-allow-origin"));
    if route.site != route.page_site && !route.is_document && !is_set {
        headers.push(("Access-Control-Allow-Origin".into(), route.page_site.origin().ascii_serialization()));
        headers.push(("Access-Control-Allow-Credentials".into(), "true".into()));
    }
    headers
}

struct Unanswered<'a>(Option<&'a Route>);

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        if let Some(route) = self.0 {
            route.link.send(FailRequestParams::new(route.key.clone(), ErrorReason::BlockedByClient));
        }
    }
}
