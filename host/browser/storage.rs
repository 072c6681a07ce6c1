//! A context's cookies and local storage.

use chromiumoxide::cdp::browser_protocol::network::{
    CookieParam, CookiePartitionKey, SetBypassServiceWorkerParams, TimeSinceEpoch,
};
use chromiumoxide::cdp::browser_protocol::page::NavigateParams;
use chromiumoxide::cdp::browser_protocol::storage::{GetCookiesParams, SetCookiesParams};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::driver::Shared;
use super::job::{Job, Setback};
use super::state::Role;
use super::world::Document;
use crate::command::{Cookie, CookieFilter, Error, Id, OriginStorage, Result, StorageItem, StorageState};

#[derive(Deserialize)]
struct Jar {
    cookies: Vec<StoredCookie>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredCookie {
    partition_key: Option<CookiePartitionKey>,
    #[serde(flatten)]
    cookie: Cookie,
}

/// Whether a browser would send `cookie` to `url`.
fn is_for(cookie: &Cookie, url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let in_domain = match cookie.domain.strip_prefix('.') {
        Some(domain) => host == domain || host.ends_with(&cookie.domain),
        None => host == cookie.domain,
    };
    let rest = url.path().strip_prefix(&cookie.path);
    let in_path = rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || cookie.path.ends_with('/'));
    let is_secure = url.scheme() == "https" || ["localhost", "127.0.0.1", "[::1]"].contains(&host);
    in_domain && in_path && (is_secure || !cookie.secure)
}

fn parameter(cookie: &Cookie) -> Result<CookieParam> {
    let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    if cookie.url.is_some() != cookie.domain.is_empty() {
        return Err(Error::invalid(format!("the cookie {:?} needs either a url, or a domain and a path", cookie.name)));
    }
    let same_site = cookie.same_site.as_ref().map(|value| value.parse());
    Ok(CookieParam {
        url: cookie.url.clone(),
        domain: given(&cookie.domain),
        path: given(&cookie.path),
        secure: cookie.secure.then_some(true),
        http_only: Some(cookie.http_only),
        same_site: same_site.transpose().map_err(|_| Error::invalid("sameSite must be Strict, Lax or None"))?,
        expires: cookie.expires.filter(|expires| *expires >= 0.0).map(TimeSinceEpoch::new),
        partition_key: cookie.partition_key.as_ref().map(|site| CookiePartitionKey::new(site, true)),
        ..CookieParam::new(&cookie.name, &cookie.value)
    })
}

impl Shared {
    pub async fn cookies(&self, context: Id, urls: &[String]) -> Result<Vec<Cookie>> {
        let parse =
            |url: &String| Url::parse(url).map_err(|error| Error::invalid(format!("{url:?} is not a URL: {error}")));
        let urls = urls.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let browser_context_id = Some(self.state.lock().context(context)?.key.clone().into());
        let jar: Jar = self.browser.root.call_as(GetCookiesParams { browser_context_id }).await?;
        let cookies = jar.cookies.into_iter().map(|StoredCookie { partition_key, cookie }| Cookie {
            partition_key: partition_key.map(|key| key.top_level_site),
            same_site: cookie.same_site.or(Some("Lax".into())),
            ..cookie
        });
        Ok(cookies.filter(|cookie| urls.is_empty() || urls.iter().any(|url| is_for(cookie, url))).collect())
    }

    pub async fn add_cookies(&self, context: Id, cookies: &[Cookie]) -> Result<()> {
        if cookies.is_empty() {
            return Ok(());
        }
        let cookies = cookies.iter().map(parameter).collect::<Result<_>>()?;
        let browser_context_id = Some(self.state.lock().context(context)?.key.clone().into());
        self.browser.root.call(SetCookiesParams { cookies, browser_context_id }).await?;
        Ok(())
    }

    pub async fn clear_cookies(&self, context: Id, filter: &CookieFilter) -> Result<()> {
        let mut cookies = self.cookies(context, &[]).await?;
        let fits = |wanted: &Option<String>, value: &String| wanted.as_ref().is_none_or(|wanted| wanted == value);
        cookies.retain(|cookie| {
            fits(&filter.name, &cookie.name) && fits(&filter.domain, &cookie.domain) && fits(&filter.path, &cookie.path)
        });
        cookies.iter_mut().for_each(|cookie| cookie.expires = Some(1.0));
        self.add_cookies(context, &cookies).await
    }
}

/// A tab that the session never sees, opened only if some origin has no document to ask.
struct Scratch<'a> {
    job: &'a Job<'a>,
    context: Id,
    tab: Option<Id>,
}

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        self.tab.map(|tab| self.job.driver.close_tab(tab));
    }
}

impl Scratch<'_> {
    async fn document_of(&mut self, origin: &Url) -> Result<Document> {
        let driver = self.job.driver;
        let shown = {
            let state = driver.state.lock();
            let mut tabs = state.tabs.values().filter(|tab| tab.context == self.context && tab.dialog.is_none());
            tabs.find(|tab| tab.main().site == *origin && !tab.main().is_navigating())
                .and_then(|tab| tab.document(tab.main()))
        };
        if let Some(document) = shown {
            return Ok(document);
        }
        let tab = match self.tab {
            Some(tab) => tab,
            None => *self.tab.insert(driver.open_tab(self.context).await?),
        };
        let opened = {
            let mut state = driver.state.lock();
            let tab = state.tab(tab)?;
            tab.role = Role::Scratch;
            tab.link().send(SetBypassServiceWorkerParams::new(true));
            tab.link().call(NavigateParams::new(origin.as_str()))
        };
        opened.await?;
        let committed = driver.until(|state| {
            let tab = state.tab(tab)?;
            Ok(tab.document(tab.main()).filter(|document| document.site == *origin))
        });
        committed.await
    }

    /// Stores `items` for `origin`, and gives all that it then holds.
    async fn exchange(&mut self, origin: &Url, items: &[StorageItem]) -> Result<Vec<StorageItem>> {
        loop {
            match self.document_of(origin).await?.call("storage", json!([items])).await {
                Ok(items) => return Ok(items),
                Err(Setback::Failed(error)) => return Err(error),
                Err(_) => tokio::task::yield_now().await,
            }
        }
    }
}

fn parse_origin(origin: &str) -> Result<Url> {
    super::frames::site_of(origin).ok_or_else(|| Error::invalid(format!("{origin:?} is not an origin")))
}

impl Job<'_> {
    pub async fn load_storage(&self, context: Id, storage: &StorageState) -> Result<()> {
        self.driver.add_cookies(context, &storage.cookies).await?;
        let mut scratch = Scratch { job: self, context, tab: None };
        for stored in storage.origins.iter().filter(|stored| !stored.local_storage.is_empty()) {
            scratch.exchange(&parse_origin(&stored.origin)?, &stored.local_storage).await?;
        }
        Ok(())
    }

    pub async fn storage_state(&self, context: Id) -> Result<StorageState> {
        let mut storage = StorageState { cookies: self.driver.cookies(context, &[]).await?, origins: Vec::new() };
        let origins = self.driver.state.lock().context(context)?.origins.clone();
        let mut scratch = Scratch { job: self, context, tab: None };
        for origin in origins {
            let site = parse_origin(&origin)?;
            if self.driver.gate.read(&site).is_err() {
                continue;
            }
            let local_storage = scratch.exchange(&site, &[]).await?;
            if !local_storage.is_empty() {
                storage.origins.push(OriginStorage { origin, local_storage, ..OriginStorage::default() });
            }
        }
        Ok(storage)
    }
}
