//! The tests that a guest carries, and the calls to a component's `tests` interface.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{Notify, mpsc, oneshot};
use wasmtime::Store;
use wasmtime::component::{ComponentNamedList, InstancePre, Lift, Lower, TypedFunc};

use super::state::Guest;
use crate::command::{Code, Error};
use crate::session::Session;

const INTERFACE: &str = "tabwarden:browser/tests@0.1.0";

/// One test of a spec file or component.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TestCase {
    /// Its title, after those of the groups around it. No other test of its file has the same.
    pub name: String,
    /// Its tags, such as `@slow`.
    pub tags: Vec<String>,
    /// Whether it is marked to be left out.
    pub skip: bool,
    /// Whether it is marked to be run in place of those that are not.
    pub only: bool,
    /// Whether it may use the session's first tab, which is then worth opening ahead of it.
    pub uses_browser: bool,
    /// Whether it uses a fixture that is set up once for many tests.
    pub uses_worker_fixture: bool,
    /// How many more times it may be tried if it fails, if its file says.
    pub retries: Option<u8>,
    /// What it has in common with the tests that must run in one instance with it.
    pub group: Option<u32>,
    /// What it has in common with the tests that its failure skips, and that are retried with it.
    pub series: Option<u32>,
}

/// One try at one test.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TestAttempt {
    pub name: String,
    /// How many times it has been tried so far.
    pub retry: u16,
    /// Where it may ask to write files of its own.
    pub output_dir: String,
}

/// What a spec file says while its tests run. The end of its last test is the run's own result.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    /// The current test has failed, and is about to be cleaned up after. The next `skips` tests cannot run.
    Failing { skips: usize },
    /// The current test is over, and the next begins.
    Ended(TestOutcome),
}

/// The guest waits until the second half is dropped.
type Report = (Progress, oneshot::Sender<()>);

/// The tests that one instance runs, in order, until one fails. A component runs one.
pub struct TestRun {
    tests: Vec<TestAttempt>,
    /// The time for each, which a spec file can change within the session's limit. Zero means none.
    timeout: Duration,
    /// A number that no other instance has while this one runs.
    worker: u16,
    settings: Value,
    reports: mpsc::Sender<Report>,
    ended: AtomicUsize,
    next_began: Notify,
}

impl TestRun {
    /// Also gives the run's progress, which ends when the run is dropped.
    pub fn new(
        tests: Vec<TestAttempt>,
        timeout: Duration,
        worker: u16,
        settings: Value,
    ) -> (Self, mpsc::Receiver<Report>) {
        let (reports, receiver) = mpsc::channel(1);
        (Self { tests, timeout, worker, settings, reports, ended: 0.into(), next_began: Notify::new() }, receiver)
    }

    /// What the JavaScript runner is asked.
    pub(super) fn request(&self) -> Value {
        let timeout = self.timeout.as_secs_f64() * 1000.0;
        json!({ "run": { "tests": self.tests, "timeout": timeout, "worker": self.worker }, "settings": self.settings })
    }

    /// Passes on what the guest said. Each test gets the session's limits afresh, so no more may end than were asked for.
    pub(super) async fn hear(&self, note: &str, session: &Session) -> wasmtime::Result<()> {
        let progress = serde_json::from_str(note)?;
        if let Progress::Ended(_) = progress {
            if self.ended.fetch_add(1, Ordering::Relaxed) + 1 >= self.tests.len() {
                return Err(Error::new(Code::Script, "the file ended more tests than it was given").into());
            }
            session.renew_limits();
            self.next_began.notify_one();
        }
        let (resume, resumed) = oneshot::channel();
        self.reports.send((progress, resume)).await.ok();
        resumed.await.ok();
        Ok(())
    }

    /// Returns when one test has ended and the next has begun.
    pub(super) async fn next_test(&self) {
        self.next_began.notified().await;
    }
}

/// How a test ended that did not fail.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestOutcome {
    /// It did what it should.
    Passed,
    /// It chose not to run.
    Skipped,
}

/// JSON, or the guest's error, unless it trapped.
type Returned = wasmtime::Result<Result<String, String>>;

/// Lists a component's tests. One that does not export the interface has none.
pub(super) async fn list(store: &mut Store<Guest>, component: &InstancePre<Guest>) -> Returned {
    let (names,): (Vec<String>,) = match instantiate(store, component, "names").await? {
        Some(names) => names.call_async(&mut *store, ()).await?,
        None => Default::default(),
    };
    let mut seen = HashSet::new();
    if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
        return Ok(Err(format!("two tests are called {name:?}")));
    }
    let cases = names.into_iter().map(|name| TestCase { name, uses_browser: true, ..TestCase::default() });
    Ok(Ok(serde_json::to_string(&Vec::from_iter(cases))?))
}

pub(super) async fn run(
    store: &mut Store<Guest>,
    component: &InstancePre<Guest>,
    TestRun { tests, timeout, .. }: &TestRun,
) -> Returned {
    let clock = store.data().session.clock().clone();
    let test = async {
        let Some(run) = instantiate(store, component, "run").await? else {
            return Ok(Err("the component has no tests".into()));
        };
        let (result,): (Result<(), String>,) = run.call_async(&mut *store, (tests[0].name.as_str(),)).await?;
        let passed = serde_json::to_string(&TestOutcome::Passed)?;
        Ok(result.map(|()| passed))
    };
    tokio::select! {
        returned = test => returned,
        () = clock.sleep(*timeout), if !timeout.is_zero() => Ok(Err(format!("the test timed out after {timeout:?}"))),
    }
}

/// Instantiates a component for one function of its `tests` interface, if it has that.
async fn instantiate<Params: ComponentNamedList + Lower, Results: ComponentNamedList + Lift>(
    store: &mut Store<Guest>,
    linked: &InstancePre<Guest>,
    function: &str,
) -> wasmtime::Result<Option<TypedFunc<Params, Results>>> {
    let component = linked.component();
    let interface = component.get_export_index(None, INTERFACE);
    let Some(export) = interface.and_then(|interface| component.get_export_index(Some(&interface), function)) else {
        return Ok(None);
    };
    linked.instantiate_async(&mut *store).await?.get_typed_func(store, export).map(Some)
}
