//! Resolves URLs and URL patterns against a context's base URL.

use url::Url;

use super::Open;
use crate::command::{ContextInfo, Error, Result};

async fn base_url(open: &Open, is_context: impl Fn(&ContextInfo) -> bool) -> Result<Option<Url>> {
    Ok(open.contexts().await?.into_iter().find(is_context).and_then(|info| info.base_url?.parse().ok()))
}

pub(super) async fn absolute(open: &Open, url: &str, is_context: impl Fn(&ContextInfo) -> bool) -> Result<Url> {
    let parsed = match Url::parse(url) {
        Err(url::ParseError::RelativeUrlWithoutBase) => match base_url(open, is_context).await? {
            Some(base) => base.join(url),
            None => return Err(bad_url(url, "it has no scheme such as https://, and there is no base URL")),
        },
        // `localhost:3000` parses, with `localhost` for a scheme.
        Ok(parsed) if parsed.cannot_be_a_base() && parsed.path().split('/').next().is_some_and(is_port) => {
            return Err(bad_url(url, "it has no scheme such as https://"));
        }
        other => other,
    };
    parsed.map_err(|error| bad_url(url, error))
}

fn is_port(text: &str) -> bool {
    text.parse::<u16>().is_ok_and(|port| port >= 80)
}

/// As in Playwright, a pattern is relative unless it starts with `*` or has a scheme.
pub(super) async fn absolute_glob(
    open: &Open,
    pattern: &str,
    is_context: impl Fn(&ContextInfo) -> bool,
) -> Result<String> {
    if pattern.is_empty()
        || pattern.starts_with('*')
        || pattern.split('/').next().is_some_and(|head| head.contains(':'))
    {
        return Ok(pattern.into());
    }
    // Joining the pattern itself would percent-encode its braces.
    let (folder, rest) = match pattern.strip_prefix('/') {
        Some(rest) => ("/", rest),
        None => ("./", pattern.trim_start_matches("./")),
    };
    let folder = base_url(open, is_context).await?.and_then(|base| base.join(folder).ok());
    Ok(folder.map_or_else(|| pattern.into(), |folder| format!("{folder}{rest}")))
}

pub(super) fn bad_url(url: &str, why: impl std::fmt::Display) -> Error {
    Error::invalid(format!("{url:?} is not a valid URL: {why}"))
}
