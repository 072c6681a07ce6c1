//! The policy's answers to the driver and the proxy, about what pages do of themselves.

use std::collections::HashSet;
use std::net::SocketAddr;
use std::sync::{Arc, Weak};

use async_trait::async_trait;
use parking_lot::Mutex;
use url::{Host, Url};

use super::describe::{place, shown_url};
use super::warden::{Warden, enforce};
use crate::browser::{Gate, Proxy};
use crate::command::{Effect, Error, Event, Result};
use crate::network::{Network, Reach, Rules, SocksProxy};
use crate::policy::{Decision, Endpoint, Grant, Need, Ruling, Site};

pub(super) struct SessionGate {
    warden: Arc<Warden>,
    network: Network,
    proxies: Mutex<Vec<Weak<SocksProxy>>>,
    /// Sites that the user would not let a page open, so that no page can nag.
    refused: Mutex<HashSet<Site>>,
}

impl SessionGate {
    pub fn new(warden: Arc<Warden>, network: Network) -> Self {
        Self { warden, network, proxies: Mutex::default(), refused: Mutex::default() }
    }

    /// Why the proxy at `address` last failed to connect to `url`.
    pub fn proxy_failure(&self, address: SocketAddr, url: &Url) -> Option<Error> {
        let proxy = self.proxies.lock().iter().filter_map(Weak::upgrade).find(|proxy| proxy.address() == address)?;
        proxy.failure(url)
    }

    /// A page may take its tab to any site that can be read. For others, the user is asked.
    async fn decide_admission(&self, url: &Url, action: &str) -> Ruling {
        let standing = || {
            let reading = self.warden.decide(Need::Read, url);
            if reading.allows() { reading } else { self.warden.decide(Need::Open, url) }
        };
        let ruling = standing();
        let Some(site) = Site::of(url).filter(|_| ruling.decision == Decision::Ask) else { return ruling };
        let turn = self.warden.turn_to_ask().await;
        let ruling = standing();
        if ruling.decision != Decision::Ask {
            return ruling;
        }
        if self.refused.lock().contains(&site) {
            return Ruling::deny("the user answered no before", ruling.remedy);
        }
        let answered = turn.ask(ruling, action, Effect::Navigate, Endpoint::of(url)).await;
        if !answered.allows() {
            self.refused.lock().insert(site);
        }
        answered
    }
}

#[async_trait]
impl Gate for SessionGate {
    async fn open_proxy(&self) -> Result<Box<dyn Proxy>> {
        let proxy = Arc::new(self.network.proxy(self.warden.clone()).await?);
        let mut proxies = self.proxies.lock();
        proxies.retain(|proxy| proxy.strong_count() > 0);
        proxies.push(Arc::downgrade(&proxy));
        Ok(Box::new(proxy))
    }

    async fn admit(&self, url: &Url, redirected_from: Option<&Url>) -> Result<()> {
        let cause =
            redirected_from.map_or("the page goes there".into(), |from| format!("{} redirected there", place(from)));
        let action = format!("open {} ({cause})", shown_url(url));
        let admitted = enforce(&self.decide_admission(url, &action).await, || action);
        match (&admitted, Site::of(url)) {
            (Ok(()), _) => self.warden.note(Need::Open, url),
            (Err(denial), Some(site)) => self.warden.report_blocked(site, denial),
            (Err(_), None) => {}
        }
        admitted
    }

    fn read(&self, site: &Url) -> Result<()> {
        enforce(&self.warden.decide(Need::Read, site), || format!("read {}", place(site)))
    }

    fn eval_origins(&self) -> String {
        self.warden.policy().eval_origins()
    }

    fn cookies(&self, site: &Url) -> Result<()> {
        enforce(&self.warden.decide(Need::Cookies, site), || format!("use the cookies of {}", place(site)))
    }

    fn clipboard(&self) -> Result<()> {
        enforce(&self.warden.use_grant(Grant::Clipboard), || "use the clipboard".into())
    }

    fn has_clipboard(&self) -> bool {
        self.warden.policy().decide_grant(Grant::Clipboard).allows()
    }

    fn emit(&self, event: Event) {
        // The driver asks `read` about much that the script never sees. These are what it may go on to read.
        let shown = match &event {
            Event::Navigated { url, .. } | Event::Download { url, .. } => url.parse().ok(),
            Event::Response { response } => response.request.url.parse().ok(),
            _ => None,
        };
        if let Some(url) = shown.filter(|url| self.warden.decide(Need::Read, url).allows()) {
            self.warden.note(Need::Read, &url);
        }
        self.warden.emit(event);
    }
}

impl Proxy for Arc<SocksProxy> {
    fn address(&self) -> SocketAddr {
        SocksProxy::address(self)
    }

    fn failure(&self, url: &Url) -> Option<Error> {
        SocksProxy::failure(self, url)
    }
}

impl Rules for Warden {
    fn connect(&self, host: &Host, port: u16) -> Result<Reach> {
        let endpoint = Endpoint::new(host, port);
        let policy = self.policy();
        enforce(&policy.decide(Need::Load, &endpoint), || format!("connect to {}", endpoint.site()))?;
        self.usage.lock().note(Need::Load, &endpoint);
        Ok(if policy.private_rule(&endpoint).is_some() { Reach::Private } else { Reach::Public })
    }

    fn blocked(&self, host: &Host, port: u16, why: &Error) {
        let site = Endpoint::new(host, port).site();
        self.usage.lock().forget_load(&site);
        self.report_blocked(site, why);
    }
}
