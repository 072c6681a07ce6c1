//! HTTP requests that a script sends itself, decided afresh at every hop.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::Url;

use super::cookies;
use super::ticket::Ticket;
use super::{Open, Session, set_cookie};
use crate::browser::Permit;
use crate::command::{
    Code, Command, ContextOptions, Error, Fetched, Headers, Id, Outcome, RequestOptions, Result, is_credential,
};
use crate::network;
use crate::policy::Need;

const MAX_REDIRECTS: u32 = 20;

/// One request of a chain of redirects.
struct Hop {
    url: Url,
    method: String,
    headers: Headers,
    body: Option<Vec<u8>>,
}

impl Session {
    pub(super) async fn request(
        &self,
        open: &Open,
        ticket: &Ticket<'_>,
        context: Id,
        url: Url,
        options: &RequestOptions,
    ) -> Result<Fetched> {
        let (_, context_options) = open.driver.context(context)?;
        let mut hop = Hop::first(url, options, context_options);
        let max_redirects = options.max_redirects.unwrap_or(MAX_REDIRECTS);
        let mut fetched = self.send(open, ticket, context, &hop).await?;
        let mut redirects = 0;
        while let Some(location) = redirect_of(&fetched).filter(|_| max_redirects > 0) {
            let failed =
                |why: &str| Error::new(Code::Network, format!("{} {why}", hop.url)).with_outcome(Outcome::Completed);
            if redirects == max_redirects {
                return Err(failed(&format!("is still redirecting after {max_redirects} redirects")));
            }
            let next = hop.url.join(location).map_err(|_| failed("redirected to an invalid URL"))?;
            hop.follow(fetched.status, next);
            redirects += 1;
            // An earlier hop has been sent, so a failure now is not safe to repeat.
            fetched =
                self.send(open, ticket, context, &hop).await.map_err(|error| error.with_outcome(Outcome::Unknown))?;
        }
        if !self.0.warden.decide(Need::Cookies, &hop.url).allows() {
            fetched.headers.retain(|(name, _)| !is_credential(name));
        }
        Ok(fetched)
    }

    async fn send(&self, open: &Open, ticket: &Ticket<'_>, context: Id, hop: &Hop) -> Result<Fetched> {
        let (warden, url) = (&self.0.warden, &hop.url);
        if hop.headers.iter().any(|(name, _)| is_credential(name)) {
            ticket.apply(warden.decide(Need::Cookies, url), Some(url))?;
            warden.note(Need::Cookies, url);
        }
        ticket.approve(url).await?;

        let mut headers = hop.headers.clone();
        if header(&headers, "cookie").is_none() {
            let mut jar = cookies::list(open, context, vec![url.to_string()]).await?;
            jar.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
            let pairs: Vec<_> = jar.iter().map(|cookie| format!("{}={}", cookie.name, cookie.value)).collect();
            headers.extend((!pairs.is_empty()).then(|| ("cookie".into(), pairs.join("; "))));
        }
        let (proxy, _) = open.driver.context(context)?;
        ticket.proceed(url)?;
        let sent = network::send(proxy, url, &hop.method, &headers, hop.body.clone(), self.0.limits.file_bytes).await;
        let fetched = sent.map_err(|error| match (error.code, error.outcome) {
            (Code::Network, Outcome::NotStarted) => self.0.gate.proxy_failure(proxy, url).unwrap_or(error),
            _ => error,
        })?;

        let set = fetched.headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("set-cookie"));
        for cookie in set.filter_map(|(_, value)| set_cookie::parse(value, url)) {
            // As with a page's own requests, a cookie that the browser will not take is dropped.
            let _ = open.own(Command::AddCookies { context, cookies: vec![cookie] }).await;
        }
        Ok(fetched)
    }
}

impl Hop {
    fn first(mut url: Url, options: &RequestOptions, context: ContextOptions) -> Self {
        let user_agent = context.user_agent.unwrap_or_else(|| format!("tabwarden/{}", env!("CARGO_PKG_VERSION")));
        let defaults = [
            ("authorization", take_login(&mut url)),
            ("user-agent", Some(user_agent)),
            ("accept-language", context.locale),
        ];
        let defaults = defaults.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        let mut headers = options.headers.clone();
        for (name, value) in context.extra_http_headers.into_iter().chain(defaults) {
            if header(&headers, &name).is_none() {
                headers.push((name, value));
            }
        }
        let method = options.method.as_deref().unwrap_or("GET").to_ascii_uppercase();
        Self { url, method, headers, body: options.body.clone().map(|body| body.0) }
    }

    /// Changes the request as the Fetch standard does for a redirect.
    fn follow(&mut self, status: u16, mut next: Url) {
        let becomes_get = match status {
            301 | 302 => self.method == "POST",
            303 => self.method != "HEAD",
            _ => false,
        };
        if becomes_get {
            (self.method, self.body) = ("GET".into(), None);
            self.headers.retain(|(name, _)| !name.to_ascii_lowercase().starts_with("content-"));
        }
        let same_origin = next.origin() == self.url.origin();
        self.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("cookie") && (same_origin || !is_credential(name)));
        take_login(&mut next);
        self.url = next;
    }
}

/// Turns the `user:password@` of a URL into the header that it stands for, so that it is judged as one.
fn take_login(url: &mut Url) -> Option<String> {
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let _ = (url.set_username(""), url.set_password(None));
    (login != ":").then(|| format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&login)))))
}

fn header<'a>(headers: &'a Headers, wanted: &str) -> Option<&'a str> {
    headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
}

fn redirect_of(fetched: &Fetched) -> Option<&str> {
    header(&fetched.headers, "location").filter(|_| matches!(fetched.status, 301..=303 | 307 | 308))
}
