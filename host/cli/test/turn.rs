//! Tests that share an instance: which of them are still to run, and what a failure does to the others.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::plan::Planned;
use super::report::{self, Finished, Status};

/// The tests of one file that one worker runs, in order.
#[derive(Default)]
pub struct Turn<'a>(Vec<Member<'a>>);

struct Member<'a> {
    /// Its place in the report.
    position: usize,
    test: &'a Planned,
    tries: u16,
    is_due: bool,
    result: Option<Finished>,
}

impl<'a> Turn<'a> {
    /// Gives each test a turn of its own, unless it shares something with others.
    pub fn all(tests: &'a [Planned]) -> Vec<Self> {
        let file_of = |test: &Planned| Arc::as_ptr(&test.spec);
        let with_worker_fixture =
            HashSet::<_>::from_iter(tests.iter().filter(|test| test.case.uses_worker_fixture).map(file_of));
        let (mut turns, mut shared) = (Vec::<Self>::new(), HashMap::new());
        for (position, test) in tests.iter().enumerate() {
            // A worker fixture may be used from any of the file's groups, so it joins them all.
            let group = test.case.group.filter(|_| !with_worker_fixture.contains(&file_of(test)));
            let shares = test.case.group.is_some() || test.case.uses_worker_fixture;
            let index = if shares { *shared.entry((file_of(test), group)).or_insert(turns.len()) } else { turns.len() };
            turns.resize_with(turns.len().max(index + 1), Self::default);
            turns[index].0.push(Member { position, test, tries: 0, is_due: !test.case.skip, result: None });
        }
        turns
    }

    /// What the next instance is to run, each with how often it has been tried.
    pub fn due(&self) -> Vec<(&'a Planned, u16)> {
        self.0.iter().filter(|member| member.is_due).map(|member| (member.test, member.tries)).collect()
    }

    /// Leaves all its tests out.
    pub fn cancel(&mut self) {
        self.0.iter_mut().for_each(|member| member.is_due = false);
    }

    /// Notes how the first test that was due ended. A failure takes with it the rest of its series, and the `skips`
    /// tests that were waiting for a hook that failed. Those, and the whole series, are then retried along with it.
    pub fn record(&mut self, finished: Finished, skips: usize) {
        let mut due = self.0.iter_mut().filter(|member| member.is_due);
        let Some(member) = due.next() else { return };
        let (series, retries) = (member.test.case.series, member.test.retries());
        let is_in_series = |other: &Member| series.is_some() && other.test.case.series == series;
        let (finished, earlier) = (finished.announced(), member.result.take());
        let has_failed = finished.has_failed();
        member.count_try(if has_failed { retries } else { 0 });
        if member.is_due {
            report::print_failure(&finished);
        }
        let log = earlier.map(|earlier| earlier.log).unwrap_or_default() + &finished.log;
        member.result = Some(Finished { log, ..finished });
        if !has_failed {
            return;
        }
        for (index, other) in due.enumerate() {
            if is_in_series(other) || index < skips {
                other.count_try(other.test.retries());
            }
        }
        for other in self.0.iter_mut().filter(|other| is_in_series(other) && !other.test.case.skip) {
            other.is_due = other.tries <= retries;
        }
    }

    /// Each test's last result, with its place in the report. One that never ran was skipped.
    pub fn results(self) -> impl Iterator<Item = (usize, Finished)> {
        self.0.into_iter().map(|Member { position, test, result, .. }| {
            let skipped = || Finished::new(&test.spec, &test.case.name, Status::Skipped, Duration::ZERO).announced();
            (position, result.unwrap_or_else(skipped))
        })
    }
}

impl Member<'_> {
    fn count_try(&mut self, retries: u16) {
        self.tries += 1;
        self.is_due = self.tries <= retries;
    }
}
