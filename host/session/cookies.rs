//! Keeps cookies and storage to the sites that are granted, on their way in and out.

use url::Url;

use super::ticket::Ticket;
use super::warden::Warden;
use super::{Open, wrong_reply};
use crate::command::{Command, Cookie, CookieFilter, Error, Id, Reply, Result, StorageState};
use crate::policy::Need;

/// The part of a saved state that belongs to sites that can be opened. The script sees none of it.
pub(super) fn readable_part(warden: &Warden, state: StorageState) -> StorageState {
    part(warden, Need::Read, state)
}

/// The part of a state that the script may see and set.
pub(super) fn usable_part(warden: &Warden, state: StorageState) -> StorageState {
    part(warden, Need::Cookies, state)
}

/// Takes out of a reply the cookies and storage that the script may not see.
pub(super) fn visible_part(warden: &Warden, reply: Reply) -> Reply {
    match reply {
        Reply::Cookies(mut cookies) => {
            cookies.retain(|cookie| admits(warden, Need::Cookies, cookie));
            Reply::Cookies(cookies)
        }
        Reply::Storage(state) => Reply::Storage(usable_part(warden, state)),
        other => other,
    }
}

fn part(warden: &Warden, need: Need, mut state: StorageState) -> StorageState {
    state.cookies.retain(|cookie| admits(warden, need, cookie));
    state.origins.retain(|storage| storage.origin.parse().is_ok_and(|origin| admits_url(warden, need, &origin)));
    state
}

/// A cookie that has both a URL and a domain must pass by both, since the browser stores it under the domain.
fn admits(warden: &Warden, need: Need, cookie: &Cookie) -> bool {
    match &cookie.url {
        Some(url) if !url.parse().is_ok_and(|url| admits_url(warden, need, &url)) => false,
        Some(_) if cookie.domain.is_empty() => true,
        _ => {
            let receiver = warden.policy().cookie_receiver(need, &cookie.domain);
            if let (Some(receiver), Need::Cookies) = (&receiver, need) {
                warden.usage.lock().note(need, receiver);
            }
            receiver.is_some()
        }
    }
}

fn admits_url(warden: &Warden, need: Need, url: &Url) -> bool {
    let admitted = url.has_host() && warden.decide(need, url).allows();
    if admitted && need == Need::Cookies {
        warden.note(need, url);
    }
    admitted
}

/// Denies the whole command if any cookie is not the script's to set.
pub(super) fn check_settable(warden: &Warden, ticket: &Ticket<'_>, cookies: &[Cookie]) -> Result<()> {
    let Some(cookie) = cookies.iter().find(|cookie| !admits(warden, Need::Cookies, cookie)) else { return Ok(()) };
    let by_domain = format!("https://{}", cookie.domain.trim_start_matches('.'));
    for url in cookie.url.iter().chain([&by_domain]).filter_map(|url| url.parse().ok()) {
        ticket.apply(warden.decide(Need::Cookies, &url), Some(&url))?;
    }
    Err(Error::invalid(format!("the cookie {:?} needs a valid url, or a domain and a path", cookie.name)))
}

/// Deletes the cookies that match, of the sites whose cookies are granted.
pub(super) async fn clear(
    warden: &Warden,
    open: &Open,
    ticket: &Ticket<'_>,
    context: Id,
    filter: &CookieFilter,
) -> Result<Reply> {
    let matches = |wanted: &Option<String>, actual| wanted.as_ref().is_none_or(|wanted| wanted == actual);
    let cookies = list(open, context, Vec::new()).await?;
    let mut domains: Vec<_> = cookies
        .iter()
        .filter(|cookie| matches(&filter.domain, &cookie.domain) && admits(warden, Need::Cookies, cookie))
        .map(|cookie| &cookie.domain)
        .collect();
    domains.sort();
    domains.dedup();
    ticket.announce()?;
    for domain in domains {
        let filter = CookieFilter { domain: Some(domain.clone()), ..filter.clone() };
        open.own(Command::ClearCookies { context, filter }).await?;
    }
    Ok(Reply::Done)
}

/// A context's cookies, unfiltered, for the session's own use.
pub(super) async fn list(open: &Open, context: Id, urls: Vec<String>) -> Result<Vec<Cookie>> {
    let Reply::Cookies(cookies) = open.own(Command::Cookies { context, urls }).await? else {
        return Err(wrong_reply());
    };
    Ok(cookies)
}
