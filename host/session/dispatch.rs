//! What the session checks, fills in and does itself for each command, around the driver.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::cookies;
use super::ticket::Ticket;
use super::urls::{absolute, absolute_glob, bad_url};
use super::{Open, Session};
use crate::browser::Permit;
use crate::command::{
    Action, Bytes, Code, Command, ContextOptions, Effect, Error, Outcome, Property, Reply, Result, RouteAnswer, Upload,
    is_credential,
};
use crate::policy::{Grant, Need, Ruling};

/// Permissions that reach nothing of the user's.
const HARMLESS_PERMISSIONS: [&str; 9] = [
    "accelerometer",
    "ambient-light-sensor",
    "background-sync",
    "geolocation",
    "gyroscope",
    "magnetometer",
    "notifications",
    "payment-handler",
    "storage-access",
];

impl Session {
    pub(super) async fn dispatch(&self, ticket: &Ticket<'_>, timeout: Duration) -> Result<Reply> {
        match ticket.command {
            Command::ReadFile { path } => return Ok(Reply::Bytes(Bytes(self.0.files.read(ticket, path)?))),
            Command::WriteFile { path, content, append } => {
                return self.0.files.write(ticket, path, &content.0, *append).map(path_reply);
            }
            _ => {}
        }
        match ticket.command.effect() {
            Effect::Arrange => ticket.approve_arranging().await?,
            Effect::Eval => ticket.require(Grant::Eval)?,
            Effect::Cookies => ticket.require(Grant::Cookies)?,
            Effect::Model => ticket.require(Grant::Model)?,
            Effect::Read | Effect::Navigate | Effect::Input | Effect::Files => {}
        }
        if *ticket.command == Command::Close && self.0.open.lock().await.is_none() {
            return Ok(Reply::Done);
        }
        let open = self.open().await?;
        let result = self.dispatch_to(&open, ticket, timeout).await;
        if result.as_ref().is_err_and(|error| error.code == Code::Browser) && !open.browser.is_alive() {
            self.release(&open).await;
        }
        result
    }

    async fn dispatch_to(&self, open: &Arc<Open>, ticket: &Ticket<'_>, timeout: Duration) -> Result<Reply> {
        match ticket.command {
            Command::Request { context, url, options } => {
                let url = absolute(open, url, |info| info.id == *context).await?;
                let request = self.request(open, ticket, *context, url, options);
                return self.within(timeout, "the request", Outcome::Unknown, request).await.map(Reply::Fetched);
            }
            Command::Extract { target, schema, prompt } => {
                let extraction = Box::pin(self.extract(open, ticket, target, schema.as_ref(), prompt.as_deref()));
                return self
                    .within(timeout, "the extraction", Outcome::NotStarted, extraction)
                    .await
                    .map(Reply::Extracted);
            }
            Command::DownloadBody { download } => {
                let waiting = open.driver.download(*download);
                let (file, _) = self.within(timeout, "the download", Outcome::NotStarted, waiting).await?;
                return Ok(Reply::Bytes(Bytes(self.0.files.read_download(&file)?)));
            }
            Command::SaveDownload { download, path } => {
                let waiting = open.driver.download(*download);
                let (file, name) = self.within(timeout, "the download", Outcome::NotStarted, waiting).await?;
                return self.0.files.keep_download(ticket, &file, &name, path.as_deref()).map(path_reply);
            }
            Command::ClearCookies { context, filter } => {
                return cookies::clear(&self.0.warden, open, ticket, *context, filter).await;
            }
            _ => {}
        }
        let command = self.prepare(open, ticket).await?;
        self.0.logins.follow(open, &command).await?;
        if matches!(command.effect(), Effect::Arrange | Effect::Cookies)
            || matches!(*command, Command::AddInitScript { .. })
        {
            ticket.announce()?;
        }
        let result = open.driver.execute(&command, ticket, timeout).await;
        if *command == Command::Close {
            self.release(open).await;
        }
        self.find_secrets(open, ticket).await;
        Ok(cookies::visible_part(&self.0.warden, result?))
    }

    /// Takes the decisions that need no page, and gives the command as the driver wants it.
    async fn prepare<'a>(&self, open: &Open, ticket: &Ticket<'a>) -> Result<Cow<'a, Command>> {
        let warden = &self.0.warden;
        let prepared = match ticket.command {
            Command::Navigate { target, url, options } => {
                let url = absolute(open, url, |info| info.tabs.contains(&target.tab)).await?;
                ticket.approve(&url).await?;
                Command::Navigate { target: target.clone(), url: url.into(), options: options.clone() }
            }
            Command::WaitForUrl { target, pattern, state } => {
                let pattern = absolute_glob(open, pattern, |info| info.tabs.contains(&target.tab)).await?;
                Command::WaitForUrl { target: target.clone(), pattern, state: *state }
            }
            Command::Intercept { context, patterns } => {
                let mut resolved = Vec::with_capacity(patterns.len());
                for pattern in patterns {
                    resolved.push(absolute_glob(open, pattern, |info| info.id == *context).await?);
                }
                Command::Intercept { context: *context, patterns: resolved }
            }
            Command::NewContext { options } => {
                Command::NewContext { options: Box::new(self.context_options(ticket, options)?) }
            }
            Command::Act { target, action: Action::Upload { files } } => {
                Command::Act { target: target.clone(), action: self.upload(ticket, files)? }
            }
            Command::Batch { target, action: Action::Upload { files } } => {
                Command::Batch { target: target.clone(), action: self.upload(ticket, files)? }
            }
            unchanged => {
                match unchanged {
                    Command::GrantPermissions { permissions, .. } => self.check_permissions(ticket, permissions)?,
                    Command::AddCookies { cookies, .. } => cookies::check_settable(warden, ticket, cookies)?,
                    Command::AddInitScript { .. } => warden.usage.lock().note_init_script(),
                    Command::Route { answer, .. } => self.check_route(ticket, answer)?,
                    _ => {}
                }
                return Ok(Cow::Borrowed(unchanged));
            }
        };
        Ok(Cow::Owned(prepared))
    }

    fn context_options(&self, ticket: &Ticket<'_>, options: &ContextOptions) -> Result<ContextOptions> {
        let mut options = options.clone();
        self.check_permissions(ticket, &options.permissions)?;
        if let Some(base) = options.base_url.as_deref().filter(|base| Url::parse(base).is_err()) {
            return Err(Error::invalid(format!("the base URL {base:?} is not an absolute URL")));
        }
        let brings_logins =
            options.storage_state.as_ref().is_some_and(|state| !state.cookies.is_empty() || !state.origins.is_empty());
        if brings_logins || options.extra_http_headers.keys().any(|name| is_credential(name)) {
            ticket.require(Grant::Cookies)?;
        }
        if let (Some(trace), Some(state)) = (&self.0.warden.trace, &options.storage_state) {
            trace.learn_state(state);
        }
        options.storage_state = options.storage_state.map(|state| cookies::usable_part(&self.0.warden, state));
        Ok(self.with_defaults(options))
    }

    fn check_permissions(&self, ticket: &Ticket<'_>, permissions: &[String]) -> Result<()> {
        let allows_all = self.0.warden.policy().allow_all;
        for permission in permissions {
            if permission.starts_with("clipboard") {
                ticket.require(Grant::Clipboard)?;
            } else if !allows_all && !HARMLESS_PERMISSIONS.contains(&permission.as_str()) {
                let rule = format!("the permission {permission:?} is unknown, or reaches the user's own devices");
                ticket.apply(Ruling::deny(rule, Some("--allow-all".into())), None)?;
            }
        }
        Ok(())
    }

    /// The driver decides on the site that a request was bound for; this is about what the answer adds.
    fn check_route(&self, ticket: &Ticket<'_>, answer: &RouteAnswer) -> Result<()> {
        let headers = match answer {
            RouteAnswer::Abort { .. } | RouteAnswer::Continue => None,
            RouteAnswer::Fulfill { headers, .. } => Some(headers),
            RouteAnswer::Rewrite { url, headers, .. } => {
                if let Some(url) = url {
                    let url = Url::parse(url).map_err(|error| bad_url(url, error))?;
                    ticket.apply(self.0.warden.decide(Need::Read, &url), Some(&url))?;
                }
                headers.as_ref()
            }
        };
        if headers.into_iter().flatten().any(|(name, _)| is_credential(name)) {
            ticket.require(Grant::Cookies)?;
        }
        Ok(())
    }

    fn upload(&self, ticket: &Ticket<'_>, files: &[Upload]) -> Result<Action> {
        Ok(Action::Upload { files: self.0.files.load_uploads(ticket, files)? })
    }

    /// Learns what a traced command's reply may show of passwords and cookies. An untraced one costs nothing.
    async fn find_secrets(&self, open: &Open, ticket: &Ticket<'_>) {
        let Some(trace) = &self.0.warden.trace else { return };
        match ticket.command {
            Command::Get { target, property } | Command::Query { target, property, .. }
                if matches!(property, Property::Value)
                    || matches!(property, Property::Attribute(name) if name.eq_ignore_ascii_case("value")) =>
            {
                let kinds = Command::Query {
                    target: target.clone(),
                    property: Property::Attribute("type".into()),
                    limit: None,
                };
                let is_plain = |kind: &String| !kind.eq_ignore_ascii_case("password");
                let all_plain = matches!(open.own(kinds).await, Ok(Reply::Matches(kinds))
                    if kinds.count > 0 && kinds.values.iter().flatten().all(is_plain));
                if !all_plain {
                    ticket.conceal();
                }
            }
            Command::Eval { .. } | Command::WaitForFunction { .. } => {
                for context in open.contexts().await.unwrap_or_default() {
                    trace.learn_cookies(&cookies::list(open, context.id, Vec::new()).await.unwrap_or_default());
                }
            }
            _ => {}
        }
    }

    /// Gives what the session does itself a deadline on its clock.
    async fn within<T>(
        &self,
        timeout: Duration,
        what: &str,
        outcome: Outcome,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        tokio::select! {
            biased;
            result = work => result,
            () = self.clock().sleep(timeout), if !timeout.is_zero() => {
                Err(Error::new(Code::Timeout, format!("{what} timed out after {timeout:?}")).with_outcome(outcome))
            }
        }
    }
}

fn path_reply(path: PathBuf) -> Reply {
    Reply::Text(Some(path.to_string_lossy().into_owned()))
}
