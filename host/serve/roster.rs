//! The clients that hold a session: limited in number, and let go when idle.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::task::AbortOnDropHandle;

use super::Server;
use super::agent::{Agent, Company};
use crate::command::{Code, Error, Result};

/// Names a client. A task's id is its caller's choice, and so must never reach an MCP client's tabs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Task(String),
    Mcp(String),
}

pub(super) struct Roster {
    server: Server,
    size: usize,
    places: Arc<Semaphore>,
    members: Mutex<HashMap<Key, Arc<Member>>>,
    /// An agent that no client has touched, with its tab open. Opening one takes longer than a small script.
    spare: Mutex<Option<(Agent, AbortOnDropHandle<Result<()>>)>>,
}

struct Member {
    agent: Agent,
    last_used: Mutex<Instant>,
    _place: OwnedSemaphorePermit,
}

/// The use of a client's agent, during which it is not idle.
pub(super) struct Lease(Arc<Member>);

impl Roster {
    pub fn new(server: Server, size: usize) -> Self {
        let places = Arc::new(Semaphore::new(size));
        Self { server, size, places, members: Mutex::default(), spare: Mutex::default() }
    }

    /// A new agent that has no name, and so ends with its lease. Call [`Roster::restock`] when it is done.
    pub async fn visit(&self) -> Result<Lease> {
        let place = self.take_place()?;
        let spare = self.spare.lock().take();
        // A spare tab may have gone with a browser that crashed, which is nothing to this client.
        if let Some((agent, _warming)) = spare
            && agent.session.warm().await.is_ok()
        {
            return Ok(Lease::new(agent, place));
        }
        Ok(Lease::new(Agent::new(&self.server, Company::default())?, place))
    }

    /// A new agent that is known as `key` until it is dismissed, or has been idle too long.
    pub fn admit(&self, key: Key, company: Company) -> Result<Lease> {
        let mut members = self.members.lock();
        if members.contains_key(&key) {
            return Err(Error::invalid("a task with that id is running already").note("close it, or use another id"));
        }
        let place = self.take_place()?;
        let lease = Lease::new(Agent::new(&self.server, company)?, place);
        members.insert(key, lease.0.clone());
        Ok(lease)
    }

    pub fn find(&self, key: &Key) -> Option<Lease> {
        self.members.lock().get(key).cloned().map(Lease)
    }

    pub fn dismiss(&self, key: &Key) -> Option<Lease> {
        self.members.lock().remove(key).map(Lease)
    }

    pub fn in_use(&self) -> usize {
        self.size - self.places.available_permits()
    }

    fn take_place(&self) -> Result<OwnedSemaphorePermit> {
        self.places.clone().try_acquire_owned().map_err(|_| {
            Error::new(Code::Limit, format!("the server is busy: all {} of its tasks are in use", self.size))
                .note("try again later, close a task, or raise --max-tasks")
        })
    }

    /// Starts to get an agent ready for the next visit, unless one is.
    pub fn restock(&self) {
        let mut spare = self.spare.lock();
        // The next visit will meet any failure for itself.
        if spare.is_none()
            && let Ok(agent) = Agent::new(&self.server, Company::default())
        {
            let session = agent.session.clone();
            let warming = tokio::spawn(async move { session.rehearse().await });
            *spare = Some((agent, AbortOnDropHandle::new(warming)));
        }
    }

    /// For ever, lets go of the clients that have made no call for `idle`.
    pub async fn expire(&self, idle: Duration) {
        loop {
            tokio::time::sleep((idle / 4).min(Duration::from_secs(5))).await;
            self.members
                .lock()
                .retain(|_, member| Arc::strong_count(member) > 1 || member.last_used.lock().elapsed() < idle);
        }
    }
}

impl Lease {
    fn new(agent: Agent, place: OwnedSemaphorePermit) -> Self {
        Self(Arc::new(Member { agent, last_used: Mutex::new(Instant::now()), _place: place }))
    }
}

impl Deref for Lease {
    type Target = Agent;

    fn deref(&self) -> &Agent {
        &self.0.agent
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        *self.0.last_used.lock() = Instant::now();
    }
}
