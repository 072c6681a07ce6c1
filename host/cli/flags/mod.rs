//! Groups of flags that several subcommands take.

mod browser;
mod grants;
mod limits;
mod model;
mod session;
mod trace;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
pub use browser::{BrowserFlags, LaunchFlags};
pub use grants::GrantFlags;
pub use limits::{LimitFlags, bytes, time};
pub use session::{SessionFlags, Sessions};
pub use trace::TraceFlags;
use url::Url;

/// Reads a text file that a flag names, without the byte order mark that some editors put first.
pub fn read_text(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Reads the address of a page, which is https unless it says otherwise.
pub fn web_url(text: &str) -> Result<Url> {
    let url = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("https://{text}")) }?;
    ensure!(matches!(url.scheme(), "http" | "https"), "it must be an http: or https: URL");
    Ok(url)
}
