//! The tests that a guest carries, and the calls to a component's `tests` interface.

use std::collections::HashSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wasmtime::Store;
use wasmtime::component::{ComponentNamedList, InstancePre, Lift, Lower, TypedFunc};

use super::state::Guest;

const INTERFACE: &str = "tabwarden:browser/tests@0.1.0";

/// One test of a spec file or component.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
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
    /// How many more times it may be tried if it fails.
    pub retries: u8,
    /// The tests that it must take turns with.
    pub sequence: Option<Sequence>,
}

/// Tests of one file that run one after another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sequence {
    /// What its tests have in common.
    pub id: u32,
    /// Whether a failure skips the tests that follow.
    pub serial: bool,
}

/// How one test is to be run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TestAttempt {
    /// The time that it may take. A spec file can change this, within [`Limits::timeout`](crate::Limits::timeout).
    pub timeout: Duration,
    /// How many times it has failed so far.
    pub retry: u8,
    /// A number that no other test has while this one runs.
    pub worker: u16,
}

/// How a test ended that did not fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
    name: &str,
    attempt: &TestAttempt,
) -> Returned {
    let clock = store.data().session.clock().clone();
    let test = async {
        let Some(run) = instantiate(store, component, "run").await? else {
            return Ok(Err("the component has no tests".into()));
        };
        let (result,): (Result<(), String>,) = run.call_async(&mut *store, (name,)).await?;
        let passed = serde_json::to_string(&TestOutcome::Passed)?;
        Ok(result.map(|()| passed))
    };
    tokio::select! {
        returned = test => returned,
        () = clock.sleep(attempt.timeout) => Ok(Err(format!("the test timed out after {:?}", attempt.timeout))),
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
