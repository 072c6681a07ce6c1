//! Calls that wait for the user between two requests.
//!
//! Since MCP 2026-07-28 a server asks by ending the request, and the client sends it again with the answer. The call
//! stays here meanwhile, so that it goes on from where it stopped. The client holds only a name for it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::questions::{Ask, Call};
use crate::command::{Code, Error, Outcome, Result};
use crate::serve::random_token;
use crate::serve::tool::Arguments;

/// A client need not say that it has given a call up.
const PATIENCE: Duration = Duration::from_secs(600);

/// A tool's name and arguments, which must be the same when the answer comes.
pub(super) type Request = (&'static str, Arguments);

#[derive(Clone, Default)]
pub(super) struct Parked(Arc<Mutex<HashMap<String, Waiting>>>);

struct Waiting {
    request: Request,
    call: Call,
    ask: Ask,
    _expiry: AbortOnDropHandle<()>,
}

impl Parked {
    /// Keeps a call, and gives its name.
    pub fn park(&self, request: Request, call: Call, ask: Ask) -> Result<String> {
        let name = random_token()?;
        let (calls, expiring) = (Arc::downgrade(&self.0), name.clone());
        let expiry = AbortOnDropHandle::new(tokio::spawn(async move {
            tokio::time::sleep(PATIENCE).await;
            calls.upgrade().map(|calls| calls.lock().remove(&expiring));
        }));
        self.0.lock().insert(name.clone(), Waiting { request, call, ask, _expiry: expiry });
        Ok(name)
    }

    /// Gives a call back, once.
    pub fn resume(&self, name: &str, request: &Request) -> Result<(Call, Ask)> {
        let mut calls = self.0.lock();
        let is_same = calls.get(name).is_some_and(|waiting| waiting.request == *request);
        let waiting = is_same.then(|| calls.remove(name)).flatten().ok_or_else(|| {
            Error::new(Code::Closed, "no such call waits for an answer: it has had one, or waited too long")
                .with_outcome(Outcome::Unknown)
        })?;
        Ok((waiting.call, waiting.ask))
    }
}
