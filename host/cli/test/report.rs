//! How each test ended, and how that is shown at the terminal.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::plan::{Spec, title};
use crate::cli::terminal;
use crate::guest::TestOutcome;

pub enum Status {
    Passed,
    Skipped,
    /// With all that is known of the failure, as text.
    Failed(String),
}

impl From<TestOutcome> for Status {
    fn from(outcome: TestOutcome) -> Self {
        match outcome {
            TestOutcome::Passed => Self::Passed,
            TestOutcome::Skipped => Self::Skipped,
        }
    }
}

impl Status {
    pub fn failed(spec: &Spec, message: String, screenshot: Option<PathBuf>) -> Self {
        let source = spec.quote(&message).map(|line| format!("\n\n  > {line}")).unwrap_or_default();
        let screenshot = screenshot.map(|path| format!("\n\nscreenshot: {}", path.display())).unwrap_or_default();
        Self::Failed(message + &source + &screenshot)
    }
}

pub struct Finished {
    pub file: String,
    pub name: String,
    pub status: Status,
    pub time: Duration,
    pub log: String,
}

impl Finished {
    pub fn new(spec: &Spec, name: &str, status: Status, time: Duration) -> Self {
        Self { file: spec.label.clone(), name: name.into(), status, time, log: String::new() }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.status, Status::Failed(_))
    }

    /// Prints its line, with what it logged.
    pub fn announced(self) -> Self {
        let (title, time) = (title(&self.file, &self.name), self.time.as_millis());
        let line = match self.status {
            Status::Passed => format!("ok    {title} ({time} ms)"),
            Status::Skipped => format!("skip  {title}"),
            Status::Failed(_) => format!("FAIL  {title} ({time} ms)"),
        };
        terminal::print(&(line + &indented(&self.log)));
        self
    }
}

/// Prints why a test failed, if it did.
pub fn print_failure(test: &Finished) {
    if let Status::Failed(details) = &test.status {
        terminal::print(&format!("\nfailed: {}{}", title(&test.file, &test.name), indented(details)));
    }
}

/// A test's own text never starts a line, so it cannot pass for the report's.
fn indented(text: &str) -> String {
    text.lines().map(|line| format!("\n      {line}").trim_end_matches(' ').to_owned()).collect()
}

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl Tally {
    pub fn of(results: &[Finished]) -> Self {
        let mut tally = Self::default();
        for test in results {
            match test.status {
                Status::Passed => tally.passed += 1,
                Status::Skipped => tally.skipped += 1,
                Status::Failed(_) => tally.failed += 1,
            }
        }
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)?;
        if self.skipped > 0 {
            write!(formatter, ", {} skipped", self.skipped)?;
        }
        Ok(())
    }
}
