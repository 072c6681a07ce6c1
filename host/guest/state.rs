//! What the host keeps for one run of a guest.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use wasmtime::component::ResourceTable;
use wasmtime_wasi::{Rng, WasiCtx, WasiCtxView, WasiView};

use super::meter::{Allowance, MAX_HANDLES};
use super::operations::{Operations, Worker};
use super::output::Output;
use crate::command::{Code, Command, Error, Id, Outcome, Result};
use crate::session::Session;

const REMEMBERED_ERRORS: usize = 256;
const MAX_HEADLINE_CHARS: usize = 200;
const MAX_FAILURE_BYTES: usize = 64 << 10;
const RESET_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Guest {
    pub session: Session,
    pub operations: Operations,
    pub random: Box<dyn Rng + Send>,
    pub allowance: Allowance,
    /// Whether the guest has chosen topics, which must not outlast its run.
    pub listens: bool,
    /// The contexts whose requests it holds, which nobody would answer after its run.
    pub intercepts: BTreeSet<Id>,
    /// The code and the start of the message of the errors that it was given last.
    given: VecDeque<(Code, String)>,
    outputs: [Output; 2],
    wasi: WasiCtx,
    handles: ResourceTable,
}

impl Guest {
    /// Gives the guest's state, and the worker that carries out its operations.
    pub fn new(session: &Session) -> (Self, Worker) {
        let (operations, worker) = Operations::new(session);
        let outputs = [Output::new(session, "info"), Output::new(session, "error")];
        let mut wasi = WasiCtx::builder();
        operations.tape.supply(&mut wasi);
        let wasi = wasi
            .stdout(outputs[0].clone())
            .stderr(outputs[1].clone())
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .build();
        let mut handles = ResourceTable::new();
        handles.set_max_capacity(MAX_HANDLES);
        let guest = Self {
            session: session.clone(),
            random: operations.tape.random("util"),
            operations,
            allowance: Allowance::new(session.limits().memory),
            listens: false,
            intercepts: BTreeSet::new(),
            given: VecDeque::new(),
            outputs,
            wasi,
            handles,
        };
        (guest, worker)
    }

    /// Notes an error that the guest is about to be given.
    pub fn remember(&mut self, error: &Error) {
        if self.given.len() == REMEMBERED_ERRORS {
            self.given.pop_front();
        }
        let headline = error.message.chars().take_while(|&next| next != '\n').take(MAX_HEADLINE_CHARS);
        self.given.push_back((error.code, headline.collect()));
    }

    /// The error for a guest that failed with `message`.
    ///
    /// It has the code of a host error that it quotes, so a guest cannot claim a denial that it never met.
    /// `Invalid` is kept for scripts that never ran.
    pub fn failure(&self, mut message: String) -> Error {
        message.truncate(message.floor_char_boundary(MAX_FAILURE_BYTES));
        // Debug formatting escapes quotes.
        let plain = message.replace("\\\"", "\"");
        let quoted =
            self.given.iter().rev().find(|(_, headline)| message.contains(headline) || plain.contains(headline));
        let code = quoted.map(|(code, _)| *code).filter(|code| *code != Code::Invalid);
        Error::new(code.unwrap_or(Code::Script), message)
    }

    /// Leaves the session fit for whoever uses it next, and says whether a failed run may have acted.
    pub async fn finish<T>(self, result: Result<T>) -> Result<T> {
        let finished = self.outputs.iter().try_for_each(Output::finish).and(self.operations.finish());
        let quiet = self.listens.then(|| Command::Listen { topics: Vec::new() });
        let releases = self.intercepts.iter().map(|&context| Command::Intercept { context, patterns: Vec::new() });
        for reset in Vec::from_iter(quiet.into_iter().chain(releases)) {
            self.session.execute(reset.within(RESET_TIMEOUT)).await.ok();
        }
        let outcome = if self.operations.may_have_acted() { Outcome::Unknown } else { Outcome::NotStarted };
        result.and_then(|value| finished.map(|()| value)).map_err(|error| error.with_outcome(outcome))
    }
}

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.handles }
    }
}
