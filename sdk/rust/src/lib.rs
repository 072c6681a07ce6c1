//! Write tabwarden scripts in Rust.
//!
//! ```no_run
//! use tabwarden_sdk::{Find, Page, Result, script};
//!
//! script!(title);
//!
//! fn title(page: &Page, url: String) -> Result<String> {
//!     page.goto(&url)?;
//!     Ok(page.get_by_role("heading", "").first().inner_text()?)
//! }
//! ```
//!
//! This crate only spells selectors and options: finding, waiting and retrying are the host's. Whatever it has no
//! method for is in [`wit`], and takes [`Page::tab`] and [`Locator::selector`].

mod entry;
mod error;
mod locator;
mod options;
mod page;
mod pending;
mod selector;

pub use error::{Error, Result};
pub use locator::Locator;
pub use page::Page;
pub use pending::{Pending, race};
pub use selector::{Find, Text, exact};

/// The whole interface to the host, as generated from its WIT.
pub use bindings::tabwarden::browser as wit;

#[doc(hidden)]
pub use entry::{Test, run_script, run_test};

#[doc(hidden)]
#[allow(missing_docs)]
pub mod bindings {
    wit_bindgen::generate!({
        world: "tested-script",
        pub_export_macro: true,
        default_bindings_module: "::tabwarden_sdk::bindings",
    });
}

/// Tells the user what the script is doing.
pub fn log(text: impl AsRef<str>) {
    wit::log::write("info", text.as_ref());
}

/// Reads a file in a folder that `--dir` grants.
pub fn read_file(path: &str) -> Result<Vec<u8>, Error> {
    Ok(wit::files::read_file(path).wait()?)
}

/// Writes a file in the folder that `--out` grants, and gives its full path.
pub fn write_file(path: &str, content: impl AsRef<[u8]>) -> Result<String, Error> {
    Ok(wit::files::write_file(path, content.as_ref(), &[]).wait()?)
}
