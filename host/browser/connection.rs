//! The DevTools protocol over a pair of pipes: ids, pending replies and events.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use chromiumoxide::Command;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};

use crate::unix::Pipes;

/// Why a call got no result.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Fault {
    /// The document, its target or the browser went away first.
    Gone,
    Refused(String),
}

/// An event, still unparsed, so that each listener reads only the fields that it needs.
pub(super) struct Notice<'a> {
    pub method: &'a str,
    params: &'a RawValue,
}

impl Notice<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.params.get()).ok()
    }
}

/// Hears events in order, each before any reply that came after it. It must not block.
pub(super) trait Listener: Send + Sync {
    fn hear(&self, notice: &Notice);

    /// The browser is gone.
    fn closed(&self) {}
}

type SessionId = Option<Arc<str>>;
type Waiter = oneshot::Sender<Result<Box<RawValue>, Fault>>;

pub(super) struct Connection {
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    tables: Mutex<Tables>,
}

#[derive(Default)]
struct Tables {
    last_id: i32,
    /// A call's waiter is dropped, and so fails, when its session ends.
    waiters: HashMap<i32, (SessionId, Waiter)>,
    /// One for each live session.
    listeners: HashMap<SessionId, Arc<dyn Listener>>,
}

impl Connection {
    pub fn open(Pipes { mut to_browser, from_browser }: Pipes, root: Arc<dyn Listener>) -> Arc<Self> {
        let (outbox, mut outgoing) = mpsc::unbounded_channel();
        let tables = Tables { listeners: HashMap::from([(None, root)]), ..Tables::default() };
        let connection = Arc::new(Self { outbox, tables: Mutex::new(tables) });
        tokio::spawn(async move {
            let mut batch: Vec<Vec<u8>> = Vec::new();
            while outgoing.recv_many(&mut batch, 256).await > 0 && to_browser.write_all(&batch.concat()).await.is_ok() {
                batch.clear();
            }
        });
        tokio::spawn(Self::read(Arc::downgrade(&connection), BufReader::with_capacity(1 << 18, from_browser)));
        connection
    }

    async fn read(connection: Weak<Self>, mut pipe: impl AsyncBufReadExt + Unpin) {
        loop {
            let mut message = Vec::new();
            let is_whole = pipe.read_until(0, &mut message).await.is_ok() && message.pop() == Some(0);
            let Some(connection) = connection.upgrade() else { return };
            if !is_whole {
                return connection.close();
            }
            replace_lone_surrogates(&mut message);
            connection.deliver(&String::from_utf8_lossy(&message));
        }
    }

    fn deliver(&self, message: &str) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Incoming<'a> {
            id: Option<i32>,
            session_id: SessionId,
            method: Option<&'a str>,
            #[serde(borrow, alias = "result")]
            params: Option<&'a RawValue>,
            error: Option<Refusal>,
        }
        #[derive(Deserialize)]
        struct Refusal {
            message: String,
        }

        let Ok(Incoming { id, session_id, method, params, error }) = serde_json::from_str(message) else { return };
        if let (Some(method), Some(params)) = (method, params) {
            let listener = self.tables.lock().listeners.get(&session_id).cloned();
            listener.inspect(|listener| listener.hear(&Notice { method, params }));
        } else if let Some((_, waiter)) = id.and_then(|id| self.tables.lock().waiters.remove(&id)) {
            let fault = || error.map_or(Fault::Gone, |refusal| Fault::from(refusal.message));
            waiter.send(params.map(ToOwned::to_owned).ok_or_else(fault)).ok();
        }
    }

    /// Fails every call, now and later.
    pub fn close(&self) {
        let tables = std::mem::take(&mut *self.tables.lock());
        tables.listeners.values().for_each(|listener| listener.closed());
    }

    pub fn is_open(&self) -> bool {
        self.tables.lock().listeners.contains_key(&None)
    }

    pub fn link(self: &Arc<Self>, session: Option<&str>) -> Link {
        Link { connection: self.clone(), session: session.map(Arc::from) }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        const GONE: [&str; 6] = [
            "Cannot find context",
            "uniqueContextId not found",
            "Execution context was destroyed",
            "Inspected target navigated or closed",
            "Session with given id not found",
            "Not attached to an active page",
        ];
        if GONE.iter().any(|gone| message.contains(gone)) { Self::Gone } else { Self::Refused(message) }
    }
}

/// Pages hold halves of surrogate pairs, which Chromium writes as escapes and `serde_json` refuses.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(skipped) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += skipped;
        match unit_at(json, at) {
            Some(0xd800..=0xdbff) if matches!(unit_at(json, at + 6), Some(0xdc00..=0xdfff)) => at += 6,
            Some(0xd800..=0xdfff) => json[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
        at += 2;
    }
}

/// A command that its generated type cannot spell, as those leave out a required list when it is empty.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Untyped(#[serde(skip)] pub &'static str, pub serde_json::Value);

impl chromiumoxide::Method for Untyped {
    fn identifier(&self) -> chromiumoxide::types::MethodId {
        self.0.into()
    }
}

impl Command for Untyped {
    type Response = serde::de::IgnoredAny;
}

/// The way to one target: the browser, a tab, or a frame in a process of its own.
#[derive(Clone)]
pub(super) struct Link {
    connection: Arc<Connection>,
    session: SessionId,
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        self.session == other.session
    }
}

impl Link {
    /// Brings the link to life.
    pub fn listen(&self, listener: Arc<dyn Listener>) {
        self.connection.tables.lock().listeners.insert(self.session.clone(), listener);
    }

    /// Fails the calls that are waiting. Chromium never answers those of a target that crashed.
    pub fn fail_calls(&self) {
        self.connection.tables.lock().waiters.retain(|_, (session, _)| *session != self.session);
    }

    pub fn close(&self) {
        self.connection.tables.lock().listeners.remove(&self.session);
        self.fail_calls();
    }

    /// Sends a command whose result does not matter.
    pub fn send(&self, command: impl Command) {
        self.post(&command, None);
    }

    /// Sends a command at once, whether or not the result is awaited, so that several can be in flight.
    pub fn call<C: Command>(&self, command: C) -> impl Future<Output = Result<C::Response, Fault>> + use<C> {
        self.call_as(command)
    }

    /// As [`Self::call`], reading the result as `R`. The generated types refuse values that are newer than they are.
    pub fn call_as<R: DeserializeOwned, C: Command>(
        &self,
        command: C,
    ) -> impl Future<Output = Result<R, Fault>> + use<R, C> {
        let (waiter, reply) = oneshot::channel();
        self.post(&command, Some(waiter));
        async move {
            let result = reply.await.map_err(|_| Fault::Gone)??;
            serde_json::from_str(result.get()).map_err(|error| Fault::Refused(format!("unreadable reply: {error}")))
        }
    }

    fn post<C: Command>(&self, params: &C, waiter: Option<Waiter>) {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Outgoing<'a, C> {
            id: i32,
            method: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            session_id: &'a SessionId,
            params: &'a C,
        }

        let mut tables = self.connection.tables.lock();
        if !tables.listeners.contains_key(&self.session) {
            return;
        }
        let id = tables.last_id.checked_add(1).unwrap_or(1);
        tables.last_id = id;
        tables.waiters.extend(waiter.map(|waiter| (id, (self.session.clone(), waiter))));
        drop(tables);
        let outgoing = Outgoing { id, method: &params.identifier(), session_id: &self.session, params };
        let mut message = serde_json::to_vec(&outgoing).expect("protocol types have string keys");
        message.push(0);
        self.connection.outbox.send(message).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mut json = br#""\ud83d\ude00 \ud83d \ude00 \\ud83d \ud83d\ud83d\ude00\n""#.to_vec();
        replace_lone_surrogates(&mut json);
        assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), "😀 \u{fffd} \u{fffd} \\ud83d \u{fffd}😀\n");
    }
}
