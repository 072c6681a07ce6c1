//! Saved logins, in Playwright's `storageState` files.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tempfile::NamedTempFile;

use super::set_cookie::same_site;
use super::{Open, Session, cookies, wrong_reply};
use crate::command::{Code, Command, Cookie, Error, Id, Reply, Result, StorageState};
use crate::policy::{Endpoint, Site};

/// What a session was started with, and what it is to save.
pub(super) struct Logins {
    pub loaded: Option<StorageState>,
    destination: Option<PathBuf>,
    source: Mutex<Source>,
}

/// The context whose state is saved is the first in which a page was opened.
#[derive(Clone)]
enum Source {
    Unknown,
    Open(Id),
    Closed(StorageState),
}

impl Logins {
    pub fn new(loaded: Option<StorageState>, destination: Option<PathBuf>) -> Self {
        Self { loaded, destination, source: Mutex::new(Source::Unknown) }
    }

    /// Sees each command before the driver does, so as to keep the state of a context that is about to close.
    pub async fn follow(&self, open: &Open, command: &Command) -> Result<()> {
        let context = match *self.source.lock() {
            _ if self.destination.is_none() => return Ok(()),
            Source::Closed(_) => return Ok(()),
            Source::Open(context) => Some(context),
            Source::Unknown => None,
        };
        let source = match (context, command) {
            (None, Command::Navigate { target, .. }) => {
                let owner = open.contexts().await?.into_iter().find(|context| context.tabs.contains(&target.tab));
                owner.map_or(Source::Unknown, |context| Source::Open(context.id))
            }
            (Some(kept), _) if [Command::Close, Command::CloseContext { context: kept }].contains(command) => {
                Source::Closed(storage(open, kept).await?)
            }
            _ => return Ok(()),
        };
        *self.source.lock() = source;
        Ok(())
    }
}

impl Session {
    /// Saves the granted sites' cookies and storage, of the first context in which a page was opened, to the file
    /// of [`save_state_to`](crate::SessionBuilder::save_state_to). The rest of that file is kept.
    pub(crate) async fn save_state(&self) -> Result<()> {
        let Logins { loaded, destination, source } = &self.0.logins;
        let path =
            destination.as_deref().ok_or_else(|| Error::invalid("the session has no file to save its state to"))?;
        let source = source.lock().clone();
        let state = match source {
            Source::Closed(state) => state,
            Source::Open(context) => storage(&*self.open().await?, context).await?,
            Source::Unknown => {
                let open = self.open().await?;
                match open.contexts().await?.first() {
                    Some(first) => storage(&open, first.id).await?,
                    None => loaded.clone().unwrap_or_default(),
                }
            }
        };
        let visited = self.0.warden.usage.lock().sites();
        let loaded = loaded.as_ref().map_or(&[][..], |state| &state.cookies);
        let merged =
            StateFile::read_if_any(path)?.merge(cookies::readable_part(&self.0.warden, state), loaded, &visited);
        write_privately(path, format!("{merged:#}\n").as_bytes()).map_err(|error| cannot_save(path, &error))
    }
}

async fn storage(open: &Open, context: Id) -> Result<StorageState> {
    let Reply::Storage(state) = open.own(Command::StorageState { context }).await? else { return Err(wrong_reply()) };
    Ok(state)
}

pub(super) fn load(path: &Path) -> Result<StorageState> {
    Ok(StateFile::read(path)?.state)
}

/// Fails now, and not after the run, if saving to `path` would fail or destroy something else.
pub(super) fn check_destination(path: &Path) -> Result<()> {
    StateFile::read_if_any(path)?;
    sibling_of(path).map(drop).map_err(|error| Error::invalid(cannot_save(path, &error).message))
}

#[derive(Default)]
struct StateFile {
    state: StorageState,
    /// The same, with whatever other tools put there.
    raw: Map<String, Value>,
}

impl StateFile {
    fn read(path: &Path) -> Result<Self> {
        let bad = |why: &dyn std::fmt::Display| {
            Error::invalid(format!("cannot use the state file {}: {why}", path.display()))
        };
        let text = fs::read_to_string(path).map_err(|error| bad(&error))?;
        let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| bad(&error))?;
        let raw =
            json.as_object().filter(|raw| raw.is_empty() || raw.contains_key("cookies") || raw.contains_key("origins"));
        let raw = raw.ok_or_else(|| bad(&"it is not an object with \"cookies\" and \"origins\""))?.clone();
        let mut state = StorageState::deserialize(json).map_err(|error| bad(&error))?;
        for (number, cookie) in (1..).zip(&mut state.cookies) {
            if cookie.domain.is_empty() && cookie.url.is_none() {
                return Err(bad(&format!("cookie {number} has no \"domain\"")));
            }
            let unknown = || bad(&format!("the \"sameSite\" of cookie {number} must be Strict, Lax or None"));
            cookie.same_site =
                cookie.same_site.as_deref().map(|value| same_site(value).ok_or_else(unknown)).transpose()?;
        }
        if let Some(index) = state.origins.iter().position(|storage| url::Url::parse(&storage.origin).is_err()) {
            return Err(bad(&format!("origin {} has no valid \"origin\"", index + 1)));
        }
        Ok(Self { state, raw })
    }

    fn read_if_any(path: &Path) -> Result<Self> {
        if path.metadata().is_ok_and(|file| file.len() > 0) { Self::read(path) } else { Ok(Self::default()) }
    }

    /// Puts `fresh` in the place of what the session loaded or could have changed.
    fn merge(mut self, mut fresh: StorageState, loaded: &[Cookie], visited: &[Site]) -> Value {
        let same = |a: &Cookie, b: &Cookie| (&a.name, &a.domain, &a.path) == (&b.name, &b.domain, &b.path);
        let raw_cookies = self.raw.get("cookies").and_then(Value::as_array).into_iter().flatten();
        let kept_cookies = self.state.cookies.iter().zip(raw_cookies).filter(|(old, _)| {
            !fresh.cookies.iter().chain(loaded).any(|cookie| same(cookie, old))
                && !visited.iter().any(|site| site.receiver_of(&old.domain).is_some())
        });
        let cookies = kept_cookies.map(|(_, raw)| raw.clone()).chain(fresh.cookies.iter().map(|cookie| json!(cookie)));
        let cookies = cookies.collect();

        for mut old in self.state.origins {
            if let Some(new) = fresh.origins.iter_mut().find(|new| new.origin == old.origin) {
                new.rest = old.rest;
                continue;
            }
            let endpoint = old.origin.parse().ok().as_ref().and_then(Endpoint::of);
            if endpoint.is_some_and(|endpoint| visited.contains(&endpoint.site())) {
                old.local_storage.clear();
            }
            if !old.local_storage.is_empty() || !old.rest.is_empty() {
                fresh.origins.push(old);
            }
        }
        self.raw.insert("cookies".into(), cookies);
        self.raw.insert("origins".into(), json!(fresh.origins));
        self.raw.into()
    }
}

/// Replaces `path` all at once with a file that only the user can read.
fn write_privately(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut file = sibling_of(&path)?;
    file.write_all(content)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

fn sibling_of(path: &Path) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    NamedTempFile::new_in(folder)
}

fn cannot_save(path: &Path, error: &io::Error) -> Error {
    Error::new(Code::File, format!("cannot save the state to {}: {}", path.display(), error.kind()))
}
