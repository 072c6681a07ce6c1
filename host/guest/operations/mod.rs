//! A guest's started operations, and the one queue in which their ends and the browser's events are reported.
//!
//! The [`Worker`] shares the guest's task, so starting an operation and hearing of its end cross no thread.

mod tape;

use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::{AbortHandle, AbortRegistration, Abortable, FuturesUnordered};
use parking_lot::Mutex;
use serde::Serialize;
use tape::Tape;
use tokio::sync::{Notify, mpsc};

use super::limit;
use crate::command::{Clock, Effect, Error, Event, Outcome, Reply, Result, Timed};
use crate::session::{Session, Wake};

const MAX_PENDING: usize = 4096;
const MAX_QUEUED: usize = 65_536;
const MAX_QUEUED_BYTES: usize = 64 << 20;

/// The guest's end.
pub(super) struct Operations {
    shared: Arc<Shared>,
    starts: mpsc::UnboundedSender<(u32, Timed, AbortRegistration)>,
    last_id: u32,
    clock: Clock,
    pub tape: Tape,
}

/// The end that executes commands and gathers events.
pub(super) struct Worker {
    shared: Arc<Shared>,
    session: Session,
    starts: mpsc::UnboundedReceiver<(u32, Timed, AbortRegistration)>,
    events: mpsc::Receiver<Event>,
}

struct Shared {
    board: Mutex<Board>,
    changed: Notify,
}

#[derive(Default)]
struct Board {
    slots: HashMap<u32, Slot>,
    /// The bytes in commands and replies that the host holds for the guest, and the most that it will.
    held: usize,
    max_held: usize,
    queue: VecDeque<(Wake, usize)>,
    queued_bytes: usize,
    /// Whether an event was lost. That matters only to a guest that asks for events.
    overflowed: bool,
    /// How many operations may have changed a site.
    acts: usize,
}

struct Slot {
    cancel: AbortHandle,
    bytes: usize,
    result: Option<Result<Reply>>,
}

impl Operations {
    pub fn new(session: &Session) -> (Self, Worker) {
        let board = Board { max_held: session.limits().memory, ..Board::default() };
        let shared = Arc::new(Shared { board: Mutex::new(board), changed: Notify::new() });
        let (sender, starts) = mpsc::unbounded_channel();
        let worker = Worker { shared: shared.clone(), session: session.clone(), starts, events: session.events() };
        (Self { shared, starts: sender, last_id: 0, clock: session.clock().clone(), tape: Tape::new(session) }, worker)
    }

    /// Starts a command, or an operation that has failed already. An error ends the run.
    pub fn start(&mut self, command: Result<Timed>) -> Result<u32> {
        let mut board = self.shared.board.lock();
        if board.slots.len() == MAX_PENDING {
            return Err(limit(format!("the script is over its limit of {MAX_PENDING} pending operations")));
        }
        self.last_id = self.last_id.checked_add(1).ok_or_else(|| limit("the script has run out of operation ids"))?;
        let id = self.last_id;
        let (cancel, registration) = AbortHandle::new_pair();
        let bytes = command.as_ref().map_or(0, |timed| weigh(&timed.command));
        board.slots.insert(id, Slot { cancel, bytes, result: None });
        board.hold(bytes)?;
        match (command, self.tape.replay()) {
            (Ok(timed), None) => drop(self.starts.send((id, timed, registration))),
            (Ok(timed), Some(mut replay)) => board.end(id, replay.answer(id, &timed.command)?)?,
            (Err(error), _) => board.end(id, Err(error))?,
        }
        Ok(id)
    }

    /// Waits for an operation, and takes its result.
    pub async fn wait(&mut self, id: u32) -> Result<Reply> {
        let ended = |board: &mut Board| board.slots.get(&id).is_none_or(|slot| slot.result.is_some()).then_some(());
        self.shared.until(ended).await;
        self.remove(id).unwrap_or_else(|| Err(Error::invalid("the operation has been waited for already")))
    }

    /// Forgets an operation, and cancels it if it has not ended.
    pub fn remove(&mut self, id: u32) -> Option<Result<Reply>> {
        let mut board = self.shared.board.lock();
        let slot = board.slots.remove(&id)?;
        slot.cancel.abort();
        board.held -= slot.bytes;
        let is_its_end = |(report, _): &(Wake, usize)| matches!(report, Wake::Ended(ended) if *ended == id);
        if let Some(place) = slot.result.as_ref().and_then(|_| board.queue.iter().rposition(is_its_end)) {
            board.queue.remove(place);
        }
        slot.result
    }

    /// Waits for the next end or event, or for `timeout`. An error ends the run.
    pub async fn next(&mut self, timeout: Option<Duration>) -> Result<Wake> {
        if let Some(mut replay) = self.tape.replay() {
            return replay.next_wake(self.last_id, timeout);
        }
        let next = |board: &mut Board| {
            if board.overflowed {
                return Some(Err(limit("the script is over its limit of unread events")));
            }
            let (report, bytes) = board.queue.pop_front()?;
            board.queued_bytes -= bytes;
            Some(Ok(report))
        };
        let wake = tokio::select! {
            biased;
            report = self.shared.until(next) => report?,
            () = self.clock.sleep(timeout.unwrap_or_default()), if timeout.is_some() => Wake::Timer,
        };
        self.tape.end_turn(self.last_id, Some(&wake));
        Ok(wake)
    }

    /// Ends the tape. It fails if a replay has steps left.
    pub fn finish(&self) -> Result<()> {
        self.tape.end_turn(self.last_id, None);
        self.tape.replay().map_or(Ok(()), |replay| replay.check_complete(self.last_id, "nothing: it ended"))
    }

    /// Whether any input or eval may have reached a site.
    pub fn may_have_acted(&self) -> bool {
        self.shared.board.lock().acts > 0
    }
}

impl Worker {
    /// Works until the guest makes the host hold too much.
    pub async fn drive(self) -> Error {
        let Self { shared, session, mut starts, mut events } = self;
        let execute = async |id, timed: Timed| {
            let acts = usize::from(matches!(timed.command.effect(), Effect::Input | Effect::Eval));
            shared.board.lock().acts += acts;
            // Tokio's budget could put off a first poll, and so change the order in which commands arrive.
            let result = tokio::task::unconstrained(session.execute_as(Some(id), timed)).await;
            if result.as_ref().is_err_and(|error| error.outcome == Outcome::NotStarted) {
                shared.board.lock().acts -= acts;
            }
            (id, result)
        };
        let mut running = FuturesUnordered::new();
        loop {
            tokio::select! {
                biased;
                Some((id, timed, cancel)) = starts.recv() => {
                    running.push(Abortable::new(Box::pin(execute(id, timed)), cancel));
                    continue;
                }
                Some(ended) = running.next() => {
                    let Ok((id, result)) = ended else { continue };
                    let mut board = shared.board.lock();
                    while let Ok(event) = events.try_recv() {
                        board.report(event);
                    }
                    if let Err(error) = board.end(id, result) {
                        return error;
                    }
                }
                Some(event) = events.recv() => shared.board.lock().report(event),
            }
            shared.changed.notify_one();
        }
    }
}

impl Shared {
    async fn until<T>(&self, check: impl Fn(&mut Board) -> Option<T>) -> T {
        loop {
            if let Some(found) = check(&mut self.board.lock()) {
                return found;
            }
            self.changed.notified().await;
        }
    }
}

impl Board {
    fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held += bytes;
        if self.held > self.max_held {
            let allowed = self.max_held;
            return Err(limit(format!("the script's pending operations hold over {allowed} bytes (--memory)")));
        }
        Ok(())
    }

    fn end(&mut self, id: u32, result: Result<Reply>) -> Result<()> {
        let Some(slot) = self.slots.get_mut(&id) else { return Ok(()) };
        let bytes = match &result {
            Ok(Reply::Bytes(bytes)) => bytes.0.len(),
            other => weigh(other),
        };
        self.held -= std::mem::replace(&mut slot.bytes, bytes);
        slot.result = Some(result);
        self.queue.push_back((Wake::Ended(id), 0));
        self.hold(bytes)
    }

    fn report(&mut self, event: Event) {
        let bytes = weigh(&event);
        self.overflowed |= self.queue.len() >= MAX_QUEUED || self.queued_bytes + bytes > MAX_QUEUED_BYTES;
        if !self.overflowed {
            self.queued_bytes += bytes;
            self.queue.push_back((Wake::Event(Box::new(event)), bytes));
        }
    }
}

/// A value's size as JSON, which is near enough its size in memory.
fn weigh(value: &impl Serialize) -> usize {
    struct Scale(usize);
    impl io::Write for Scale {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut scale = Scale(0);
    serde_json::to_writer(&mut scale, value).ok();
    scale.0
}
