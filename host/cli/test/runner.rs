//! Runs tests side by side on one browser, each in a session of its own.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use tokio::sync::{OnceCell, mpsc};
use tokio_util::task::AbortOnDropHandle;

use super::plan::{Planned, Spec};
use super::report::{self, Finished, Status};
use crate::cli::flags::TraceFlags;
use crate::command::{ScreenshotOptions, Target};
use crate::guest::{TestAttempt, TestOutcome};
use crate::{Command, Host, Limits, Policy, Reply, Session, SessionBuilder};

const SCREENSHOT_TIMEOUT: Duration = Duration::from_secs(10);

/// What all tests of a run have in common.
pub struct Runner<'a> {
    pub host: Host,
    pub policy: Policy,
    pub limits: Limits,
    pub timeout: Duration,
    pub workers: u16,
    pub state: Option<PathBuf>,
    pub traces: &'a TraceFlags,
    pub protected: Vec<PathBuf>,
    /// The folder for screenshots, once one has been taken.
    pub screenshots: OnceCell<PathBuf>,
}

/// The session for one try at a test, whose first tab may still be opening.
struct Stage {
    session: Session,
    opening: Option<AbortOnDropHandle<crate::Result<()>>>,
    log: Arc<Mutex<String>>,
}

/// Tests that one worker runs in order, with the stage for the first.
struct Turn<'a> {
    position: usize,
    tests: &'a [Planned],
    stage: Option<Stage>,
}

impl Runner<'_> {
    /// Describes a session for the code in `spec`.
    pub fn session(&self, spec: &Spec) -> SessionBuilder {
        let mut policy = self.policy.clone();
        policy.allow.extend(spec.served.clone());
        let builder = self.host.session(policy).limits(self.limits);
        let builder = self.protected.iter().fold(builder, SessionBuilder::protect);
        let builder = spec.base_url.clone().into_iter().fold(builder, SessionBuilder::base_url);
        self.state.iter().fold(builder, SessionBuilder::state)
    }

    /// Runs `tests`, and gives their results in the same order. An error is a fault of no one test.
    pub async fn run(&self, tests: &[Planned]) -> Result<Vec<Finished>> {
        // Opening a context is most of a short test's time, so each worker has its next one opening meanwhile.
        let (ready, turns) = mpsc::channel(self.workers.into());
        let prepare = async move {
            for (position, tests) in tests.chunk_by(|previous, test| test.follows(previous)).enumerate() {
                let place = ready.reserve().await?;
                let stage = (!tests[0].case.skip).then(|| self.stage(&tests[0], 0)).transpose()?;
                place.send(Turn { position, tests, stage });
            }
            anyhow::Ok(())
        };
        let turns = tokio::sync::Mutex::new(turns);
        let next = async || turns.lock().await.recv().await;
        let work = async |worker| {
            let mut done = Vec::new();
            while let Some(turn) = next().await {
                done.push((turn.position, self.take(turn, worker).await?));
            }
            anyhow::Ok(done)
        };
        let ((), done) = tokio::try_join!(prepare, try_join_all((0..self.workers).map(work)))?;
        let mut done = Vec::from_iter(done.into_iter().flatten());
        done.sort_by_key(|(position, _)| *position);
        Ok(done.into_iter().flat_map(|(_, results)| results).collect())
    }

    async fn take(&self, mut turn: Turn<'_>, worker: u16) -> Result<Vec<Finished>> {
        let mut results = Vec::new();
        let mut is_cut_short = false;
        for test in turn.tests {
            let finished = if test.case.skip || is_cut_short {
                Finished::new(&test.spec, &test.case.name, Status::Skipped, Duration::ZERO)
            } else {
                self.run_with_retries(test, turn.stage.take(), worker).await?
            };
            is_cut_short |= finished.has_failed() && test.case.sequence.is_some_and(|sequence| sequence.serial);
            results.push(finished.announced());
        }
        Ok(results)
    }

    async fn run_with_retries(&self, test: &Planned, mut stage: Option<Stage>, worker: u16) -> Result<Finished> {
        let mut attempt = TestAttempt { timeout: self.timeout, retry: 0, worker };
        loop {
            let stage = stage.take().map_or_else(|| self.stage(test, attempt.retry), Ok)?;
            let finished = self.run_once(test, stage, attempt).await?;
            if !finished.has_failed() || attempt.retry == test.case.retries {
                return Ok(finished);
            }
            report::print_failure(&finished);
            attempt.retry += 1;
        }
    }

    fn stage(&self, test: &Planned, retry: u8) -> Result<Stage> {
        let log = Arc::new(Mutex::new(String::new()));
        let sink = log.clone();
        let builder = self.session(&test.spec).log(move |_, text| sink.lock().extend([text, "\n"]));
        let ending = if retry == 0 { ".jsonl".into() } else { format!("-retry{retry}.jsonl") };
        let session = self.traces.apply_at(builder, |folder| folder.join(test.slug() + &ending)).build();
        let session = session.with_context(|| format!("cannot start {}", test.title()))?;
        let opening = test.case.uses_browser.then(|| {
            let session = session.clone();
            AbortOnDropHandle::new(tokio::spawn(async move { session.warm().await }))
        });
        Ok(Stage { session, opening, log })
    }

    async fn run_once(&self, test: &Planned, stage: Stage, attempt: TestAttempt) -> Result<Finished> {
        let Stage { session, opening, log } = stage;
        if let Some(opening) = opening {
            opening.await?.ok();
            // This costs nothing if the tab is there, and starts another browser if that one has crashed since.
            if session.warm().await.is_err() {
                session.warm().await?;
            }
        }
        let started = Instant::now();
        // A task of its own lets guests compute on several processors.
        let (host, spec, name, own) = (self.host.clone(), test.spec.clone(), test.case.name.clone(), session.clone());
        let running = tokio::spawn(async move { host.run_test(&spec.script, &own, &name, &attempt).await });
        let result = AbortOnDropHandle::new(running).await?;
        let time = started.elapsed();
        let status = match result {
            Ok(TestOutcome::Passed) => Status::Passed,
            Ok(TestOutcome::Skipped) => Status::Skipped,
            Err(error) => {
                let image = if test.case.uses_browser { screenshot(&session).await } else { None };
                let path = match image {
                    Some(image) => Some(self.keep(test, &image).await.context("cannot save a screenshot")?),
                    None => None,
                };
                Status::failed(&test.spec, error.message, path)
            }
        };
        let log = std::mem::take(&mut *log.lock());
        Ok(Finished { log, ..Finished::new(&test.spec, &test.case.name, status, time) })
    }

    /// Saves a screenshot under a new name, in the output folder or else a private one.
    async fn keep(&self, test: &Planned, image: &[u8]) -> Result<PathBuf> {
        let make_folder = async || match &self.policy.out {
            Some(out) => fs::create_dir_all(out).map(|()| out.clone()),
            None => {
                let private = Permissions::from_mode(0o700);
                Ok(tempfile::Builder::new().prefix("tabwarden-test-").permissions(private).tempdir()?.keep())
            }
        };
        let folder = self.screenshots.get_or_try_init(make_folder).await?;
        let mut file = tempfile::Builder::new().prefix(&(test.slug() + "-")).suffix(".png").tempfile_in(folder)?;
        file.write_all(image)?;
        Ok(file.keep()?.1)
    }
}

/// What the active tab shows, if it is still there and may be read.
async fn screenshot(session: &Session) -> Option<Vec<u8>> {
    let Reply::Contexts(contexts) = session.execute(Command::Contexts).await.ok()? else { return None };
    let tab = contexts.iter().filter(|context| context.active_tab.is_some()).max_by_key(|context| context.active)?;
    let command = Command::Screenshot { target: Target::page(tab.active_tab?), options: ScreenshotOptions::default() };
    let Reply::Bytes(image) = session.execute(command.within(SCREENSHOT_TIMEOUT)).await.ok()? else { return None };
    Some(image.0)
}
