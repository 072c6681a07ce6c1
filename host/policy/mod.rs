//! What the user has granted, and what follows from it. Nothing here does any I/O.

mod approver;
mod decide;
mod narrow;
mod site;
mod usage;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toml::de::{DeTable, Deserializer, ValueDeserializer};

pub(crate) use approver::printable;
pub use approver::{Answer, Approver, Question};
pub(crate) use decide::{Decision, Grant, Need, Ruling};
pub(crate) use site::Endpoint;
pub use site::Site;
pub(crate) use usage::Usage;

use crate::command::{Error, Result};

/// The version of a policy file, which is also that of a file that names none.
const FILE_VERSION: u32 = 1;

/// What a session may do. The default grants nothing. Each field is the flag of the same name.
///
/// ```
/// let policy = tabwarden::Policy { allow: vec!["example.com".parse()?], ..Default::default() };
/// assert_eq!(policy, tabwarden::Policy::from_toml("allow = ['Example.com/']")?);
/// # Ok::<(), tabwarden::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Policy {
    /// Sites to open, read and send input to.
    #[serde(skip_serializing_if = "is_default")]
    pub allow: Vec<Site>,
    /// Sites to open and read. Input is denied without asking.
    #[serde(alias = "allow_read", skip_serializing_if = "is_default")]
    pub allow_read: Vec<Site>,
    /// Sites to read, where the user approves each navigation and input.
    #[serde(skip_serializing_if = "is_default")]
    pub ask: Vec<Site>,
    /// Sites that nothing may reach.
    #[serde(skip_serializing_if = "is_default")]
    pub deny: Vec<Site>,
    /// Sites that pages may load from where the network is strict.
    #[serde(alias = "allow_load", skip_serializing_if = "is_default")]
    pub allow_load: Vec<Site>,
    /// Names that may resolve to a private or loopback address.
    #[serde(alias = "allow_private", skip_serializing_if = "is_default")]
    pub allow_private: Vec<Site>,
    /// Whether the script's own code may run on `allow` sites. It makes the network strict.
    #[serde(alias = "allow_eval", skip_serializing_if = "is_default")]
    pub allow_eval: bool,
    /// Whether the cookies, storage and credential headers of `allow` sites may be read and set.
    #[serde(alias = "allow_cookies", skip_serializing_if = "is_default")]
    pub allow_cookies: bool,
    /// Whether copy, cut and paste may reach the clipboard.
    #[serde(alias = "allow_clipboard", skip_serializing_if = "is_default")]
    pub allow_clipboard: bool,
    /// Whether the configured model may be called.
    #[serde(alias = "allow_model", skip_serializing_if = "is_default")]
    pub allow_model: bool,
    /// Every grant above, for every site. It grants no files, and `deny` and `ask` still win.
    #[serde(alias = "allow_all", skip_serializing_if = "is_default")]
    pub allow_all: bool,
    /// Whether pages load from granted sites alone.
    #[serde(alias = "strict_network", skip_serializing_if = "is_default")]
    pub strict_network: bool,
    /// Folders to read and upload from.
    #[serde(skip_serializing_if = "is_default")]
    pub dir: Vec<PathBuf>,
    /// The folder to write and download to.
    #[serde(skip_serializing_if = "is_default")]
    pub out: Option<PathBuf>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Policy {
    /// Reads a policy file's text. An unknown key is an error.
    pub fn from_toml(text: &str) -> Result<Self> {
        let on_its_line = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            Error::invalid(format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
        };
        let mut table = DeTable::parse(text).map_err(on_its_line)?;
        let version =
            table.get_mut().remove("version").map(|version| u32::deserialize(ValueDeserializer::from(version)));
        match version.transpose().map_err(on_its_line)? {
            None | Some(FILE_VERSION) => Self::deserialize(Deserializer::from(table)).map_err(on_its_line),
            Some(other) => {
                Err(Error::invalid(format!("this tabwarden reads policies of version {FILE_VERSION}, not {other}")))
            }
        }
    }

    /// Writes the text of a policy file.
    pub fn to_toml(&self) -> Result<String> {
        let rules =
            toml::to_string(self).map_err(|error| Error::invalid(format!("cannot write the policy: {error}")))?;
        Ok(format!("version = {FILE_VERSION}\n{rules}"))
    }

    /// Adds the rules of `other`. Its output folder, if it has one, replaces this one's.
    pub(crate) fn extend(&mut self, other: Self) {
        self.allow.extend(other.allow);
        self.allow_read.extend(other.allow_read);
        self.ask.extend(other.ask);
        self.deny.extend(other.deny);
        self.allow_load.extend(other.allow_load);
        self.allow_private.extend(other.allow_private);
        self.allow_eval |= other.allow_eval;
        self.allow_cookies |= other.allow_cookies;
        self.allow_clipboard |= other.allow_clipboard;
        self.allow_model |= other.allow_model;
        self.allow_all |= other.allow_all;
        self.strict_network |= other.strict_network;
        self.dir.extend(other.dir);
        self.out = other.out.or(self.out.take());
    }
}
