//! What the driver asks of whoever owns the policy. The driver itself decides nothing.
//!
//! A `site` is the URL of the origin that a document speaks for: `about:blank`, `srcdoc` and
//! `blob:` documents have their maker's. A blank tab that no site made has `about:blank`.

use std::net::SocketAddr;

use async_trait::async_trait;
use url::Url;

use crate::command::{Error, Event, Result};

/// A session's standing answers.
#[async_trait]
pub(crate) trait Gate: Send + Sync {
    /// Starts the proxy that all of one context's traffic goes through.
    async fn open_proxy(&self) -> Result<Box<dyn Proxy>>;

    /// Decides whether a tab may load `url`. Called for every main-frame request and redirect hop,
    /// whoever started it; `redirected_from` is the hop before.
    async fn admit(&self, url: &Url, redirected_from: Option<&Url>) -> Result<()>;

    /// Whether documents and responses of `site` may be read.
    fn read(&self, site: &Url) -> Result<()>;

    /// The source of a JavaScript regular expression that matches exactly the origins, as
    /// `location.origin` spells them, on which the script's own code may run with no asking.
    /// Init scripts start before the host hears of their document, so the page must decide.
    fn eval_origins(&self) -> String;

    /// Whether the cookies, storage and credential headers of `site` may be seen and set.
    fn cookies(&self, site: &Url) -> Result<()>;

    /// Whether copy, cut and paste may reach the clipboard.
    fn clipboard(&self) -> Result<()>;

    /// As [`Self::clipboard`], for setting pages up, which is no use of the grant.
    fn has_clipboard(&self) -> bool;

    /// Reports an event. It must not block or call back into the driver.
    fn emit(&self, event: Event);
}

/// A context's SOCKS5 proxy. Dropping it cuts the context's connections.
pub(crate) trait Proxy: Send + Sync {
    fn address(&self) -> SocketAddr;

    /// Why the last connection to the host and port of `url` failed, since Chromium does not say.
    fn failure(&self, url: &Url) -> Option<Error>;
}

/// The decision on one external command, taken when the driver knows which document it would touch.
///
/// The driver uses it for `History`, `Act`, `Batch`, `Keyboard`, `Mouse`, an accepted `Dialog`, a
/// rewritten or fulfilled `Route`, `Eval`, `WaitForFunction` and `SetContent`, and calls
/// `proceed` alone for `Navigate`. Other commands are decided before they reach the driver.
#[async_trait]
pub(crate) trait Permit: Send + Sync {
    /// Applies the rules for `site`. A denial is the error.
    fn check(&self, site: &Url) -> Result<Verdict>;

    /// Asks the user. `subject` is the element (`button "Pay $40"`) or dialog, if there is one.
    async fn ask(&self, site: &Url, subject: Option<&str>) -> Result<()>;

    /// Called just before anything is sent, perhaps more than once, so that it is on record first.
    fn proceed(&self, site: &Url) -> Result<()>;

    /// Says that the command's text is bound for a password field, before `ask` or `proceed`.
    fn conceal(&self);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Allow,
    Ask,
}
