//! Groups of flags that several subcommands take.

mod browser;
mod grants;
mod limits;
mod model;
mod trace;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
pub use browser::BrowserFlags;
#[cfg(feature = "serve")]
pub use browser::OwnedHost;
pub use grants::GrantFlags;
pub use limits::{LimitFlags, bytes, time};
pub use trace::TraceFlags;

/// Reads a text file that a flag names, without the byte order mark that some editors put first.
pub fn read_text(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
