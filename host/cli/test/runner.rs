//! Runs turns side by side on one browser, each instance in a session of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::plan::{Planned, Spec};
use super::report::{Finished, Status};
use super::screenshots::{self, Screenshots};
use super::turn::Turn;
use crate::cli::flags::TraceFlags;
use crate::guest::{Progress, TestAttempt, TestRun};
use crate::{Host, Limits, Policy, Session, SessionBuilder};

/// Where a test's own files would go, which the denial then names, when no output folder is granted.
const USUAL_OUT: &str = "test-results";

/// What all tests of a run have in common.
pub struct Runner<'a> {
    pub host: Host,
    pub policy: Policy,
    pub limits: Limits,
    pub workers: u16,
    pub state: Option<PathBuf>,
    pub traces: &'a TraceFlags,
    pub protected: Vec<PathBuf>,
    pub screenshots: Screenshots,
}

/// The session for one instance, whose first tab may still be opening.
struct Stage {
    session: Session,
    opening: Option<AbortOnDropHandle<crate::Result<()>>>,
    log: Arc<Mutex<String>>,
}

impl Runner<'_> {
    /// Describes a session for the code in `spec`, or for a config file.
    pub fn session(&self, spec: Option<&Spec>) -> SessionBuilder {
        let mut policy = self.policy.clone();
        policy.allow.extend(spec.and_then(|spec| spec.served.clone()));
        let builder = self.host.session(policy).limits(self.limits);
        let builder = self.protected.iter().fold(builder, SessionBuilder::protect);
        let builder = spec.and_then(|spec| spec.base_url.clone()).into_iter().fold(builder, SessionBuilder::base_url);
        self.state.iter().fold(builder, SessionBuilder::state)
    }

    /// Runs `tests`, and gives their results in the same order. An error is a fault of no one test.
    pub async fn run(&self, tests: &[Planned]) -> Result<Vec<Finished>> {
        let mut results = Vec::<Finished>::new();
        for wave in tests.chunk_by(|previous, test| previous.wave() == test.wave()) {
            let failed = Vec::from_iter(tests.iter().zip(&results).filter(|(_, result)| result.has_failed()));
            let is_held_back = |test: &Planned| failed.iter().any(|(other, _)| test.needs(other));
            let mut turns = Turn::all(wave);
            for turn in &mut turns {
                if turn.due().iter().any(|(test, _)| is_held_back(test)) {
                    turn.cancel();
                }
            }
            results.extend(self.run_side_by_side(turns).await?);
        }
        Ok(results)
    }

    async fn run_side_by_side(&self, turns: Vec<Turn<'_>>) -> Result<Vec<Finished>> {
        // Opening a context is most of a short test's time, so each worker has its next one opening meanwhile.
        let (ready, staged) = mpsc::channel(self.workers.into());
        let prepare = async move {
            for turn in turns {
                let place = ready.reserve().await?;
                let stage = self.stage(&turn)?;
                place.send((turn, stage));
            }
            anyhow::Ok(())
        };
        let staged = tokio::sync::Mutex::new(staged);
        let next = async || staged.lock().await.recv().await;
        let work = async |worker| {
            let mut done = Vec::new();
            while let Some((mut turn, mut next_stage)) = next().await {
                while let Some(stage) = next_stage {
                    self.run_instance(&mut turn, stage, worker).await?;
                    next_stage = self.stage(&turn)?;
                }
                done.extend(Turn::results(turn));
            }
            anyhow::Ok(done)
        };
        let ((), done) = tokio::try_join!(prepare, try_join_all((0..self.workers).map(work)))?;
        let mut done = Vec::from_iter(done.into_iter().flatten());
        done.sort_by_key(|(position, _)| *position);
        Ok(done.into_iter().map(|(_, finished)| finished).collect())
    }

    /// The session for the tests that are due, if any are. Its trace is named after the first.
    fn stage(&self, turn: &Turn<'_>) -> Result<Option<Stage>> {
        let due = turn.due();
        let Some(&(first, retry)) = due.first() else { return Ok(None) };
        let log = Arc::new(Mutex::new(String::new()));
        let sink = log.clone();
        let builder = self.session(Some(&first.spec)).first_device(first.spec.project.device.clone());
        let builder = builder.log(move |_, text| sink.lock().extend([text, "\n"]));
        let session = self.traces.apply_at(builder, |folder| folder.join(first.slug(retry) + ".jsonl")).build();
        let session = session.with_context(|| format!("cannot start {}", first.title()))?;
        let opening = due.iter().any(|(test, _)| test.case.uses_browser).then(|| {
            let session = session.clone();
            AbortOnDropHandle::new(tokio::spawn(async move { session.warm().await }))
        });
        Ok(Some(Stage { session, opening, log }))
    }

    /// Runs the tests that are due, up to the first that fails.
    async fn run_instance(&self, turn: &mut Turn<'_>, stage: Stage, worker: u16) -> Result<()> {
        let Stage { session, opening, log } = stage;
        let has_browser = opening.is_some();
        if let Some(opening) = opening {
            opening.await?.ok();
            // This costs nothing if the tab is there, and starts another browser if that one has crashed since.
            if session.warm().await.is_err() {
                session.warm().await?;
            }
        }
        let due = turn.due();
        let spec = due[0].0.spec.clone();
        let attempts = due.iter().map(|&(test, retry)| self.attempt(test, retry)).collect();
        let (run, mut reports) = TestRun::new(attempts, spec.timeout, worker, spec.project.settings.clone());
        let (host, own, mut started) = (self.host.clone(), session.clone(), Instant::now());
        // A task of its own lets guests compute on several processors.
        let running = tokio::spawn(async move { host.run_tests(&spec.script, &own, &run).await });
        let running = AbortOnDropHandle::new(running);
        let mut finish = |test: &Planned, status| {
            let time = std::mem::replace(&mut started, Instant::now()).elapsed();
            Finished {
                log: std::mem::take(&mut *log.lock()),
                ..Finished::new(&test.spec, &test.case.name, status, time)
            }
        };
        let picture = async || if has_browser { screenshots::take(&session).await } else { None };

        let (mut current, mut failing) = (0, None);
        while let Some((progress, _resume)) = reports.recv().await {
            match progress {
                Progress::Failing { skips } if failing.is_none() => failing = Some((picture().await, skips)),
                Progress::Failing { .. } => {}
                Progress::Ended(outcome) => {
                    turn.record(finish(due[current].0, outcome.into()), 0);
                    (current, failing) = (current + 1, None);
                }
            }
        }
        let (test, retry) = due[current];
        let (status, skips) = match running.await? {
            Ok(outcome) => (outcome.into(), 0),
            Err(error) => {
                let (image, skips) = if let Some(failing) = failing { failing } else { (picture().await, 0) };
                (Status::failed(&test.spec, error.message, self.keep(&test.slug(retry), image).await?), skips)
            }
        };
        turn.record(finish(test, status), skips);
        Ok(())
    }

    fn attempt(&self, test: &Planned, retry: u16) -> TestAttempt {
        let folder = self.policy.out.as_deref().unwrap_or(Path::new(USUAL_OUT)).join(test.slug(retry));
        TestAttempt { name: test.case.name.clone(), retry, output_dir: folder.display().to_string() }
    }

    async fn keep(&self, slug: &str, image: Option<Vec<u8>>) -> Result<Option<PathBuf>> {
        let Some(image) = image else { return Ok(None) };
        let kept = self.screenshots.keep(self.policy.out.as_deref(), slug, &image).await;
        kept.map(Some).context("cannot save a screenshot")
    }
}
