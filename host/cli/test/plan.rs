//! Which tests there are, and which of them to run.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::{StreamExt, TryStreamExt, stream};
use regex::Regex;
use serde_json::json;
use sha2::{Digest, Sha256};
use url::Url;

use super::config::Project;
use super::report::{Finished, Status};
use super::runner::Runner;
use crate::cli::terminal;
use crate::guest::TestCase;
use crate::{Script, Site};

const MAX_SLUG_CHARS: usize = 80;

/// A spec file or component, as one project runs it.
pub struct Spec {
    /// What the report calls it.
    pub label: String,
    /// What its errors call it.
    pub module: String,
    pub script: Script,
    pub project: Arc<Project>,
    /// Whether it was asked for. If not, it runs only when another's project needs its own.
    pub is_asked_for: bool,
    /// The site of its fixtures, which is granted to its tests.
    pub served: Option<Site>,
    pub base_url: Option<Url>,
    pub timeout: Duration,
}

impl Spec {
    /// The first line of this file that a failure's message points to, with its number.
    pub fn quote(&self, message: &str) -> Option<String> {
        let place = format!("at {}:", self.module);
        let number: usize = message.lines().find_map(|line| line.trim().strip_prefix(&place)?.parse().ok())?;
        let line = str::from_utf8(self.script.as_bytes()).ok()?.lines().nth(number.checked_sub(1)?)?;
        Some(format!("{number} | {}", line.trim()))
    }
}

/// A test, and the file that it is in.
pub struct Planned {
    pub spec: Arc<Spec>,
    pub case: TestCase,
    /// Its place among all that were found.
    position: usize,
}

impl Planned {
    /// Its file and name, on one line.
    pub fn title(&self) -> String {
        title(&self.spec.label, &self.case.name)
    }

    /// A name for the files of one try at it, which is the same on every run.
    pub fn slug(&self, retry: u16) -> String {
        let title = self.title().to_lowercase();
        let words = title.split(|next: char| !next.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let digest = Sha256::new_with_prefix(&self.spec.label).chain_update([0]).chain_update(&self.case.name);
        let ending = if retry == 0 { String::new() } else { format!("-retry{retry}") };
        format!("{:.MAX_SLUG_CHARS$}-{:.12x}{ending}", Vec::from_iter(words).join("-"), digest.finalize())
    }

    pub fn retries(&self) -> u16 {
        self.case.retries.unwrap_or(self.spec.project.retries).into()
    }

    /// Whether `other` must pass before it runs.
    pub fn needs(&self, other: &Self) -> bool {
        self.spec.project.needs(&other.spec.project)
    }

    /// Higher than that of any test that it needs.
    pub fn wave(&self) -> usize {
        self.spec.project.prerequisites.len()
    }
}

pub fn title(file: &str, name: &str) -> String {
    format!("{file} › {name}").replace('\n', " ")
}

/// `--grep` and `--grep-invert`.
pub struct Filter<'a> {
    pub wanted: Option<&'a Regex>,
    pub unwanted: Option<&'a Regex>,
}

impl Filter<'_> {
    fn admits(&self, test: &Planned) -> bool {
        let titles = format!("{} {}", test.title(), test.case.tags.join(" "));
        // Playwright Test joins titles with spaces, and the report joins them with arrows.
        let forms = [titles.trim_end().to_owned(), titles.trim_end().replace(" › ", " ")];
        let matches = |pattern: &Regex| forms.iter().any(|form| pattern.is_match(form));
        self.wanted.is_none_or(matches) && !self.unwanted.is_some_and(matches)
    }

    /// Where to look when no test is left.
    pub fn advice(&self) -> &'static str {
        match self.wanted.or(self.unwanted) {
            Some(_) => "--list, with no filter, prints the names to match",
            None => {
                "tests are in *.test.* and *.spec.* files, and in .wasm components that export `tests`, unless a config says otherwise"
            }
        }
    }
}

pub struct Plan {
    /// The tests to run, in the order of their files, after those that they need.
    pub tests: Vec<Planned>,
    /// A failure for each file that could not be loaded.
    pub broken: Vec<Finished>,
}

impl Plan {
    pub async fn new(runner: &Runner<'_>, specs: Vec<Spec>, filter: &Filter<'_>) -> Result<Self> {
        let list = async |spec: Spec| {
            let (session, request) =
                (runner.session(Some(&spec)).build()?, json!({ "settings": spec.project.settings }));
            let cases = runner.host.inquire::<Vec<TestCase>>(&spec.script, &session, &request).await;
            anyhow::Ok((Arc::new(spec), cases))
        };
        let listed: Vec<_> = stream::iter(specs).map(list).buffered(runner.workers.into()).try_collect().await?;
        let (mut found, mut broken) = (Vec::new(), Vec::new());
        for (spec, cases) in listed {
            match cases {
                Ok(cases) => found.extend(cases.into_iter().zip(found.len()..).map(|(case, position)| Planned {
                    spec: spec.clone(),
                    case,
                    position,
                })),
                Err(error) => {
                    let status = Status::failed(&spec, error.message, None);
                    broken.push(Finished::new(&spec, "(loading the file)", status, Duration::ZERO));
                }
            }
        }
        Ok(Self { tests: choose(found, filter)?, broken })
    }
}

/// The tests that were asked for, and all those of the projects that they need.
fn choose(found: Vec<Planned>, filter: &Filter<'_>) -> Result<Vec<Planned>> {
    let (mut tests, mut others): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|test| test.spec.is_asked_for && filter.admits(test));
    if let Some(focused) = tests.iter().find(|test| test.case.only) {
        if focused.spec.project.forbid_only {
            bail!("the config has forbidOnly, and `only` marks {}", focused.title());
        }
        let all = tests.len();
        others.extend(tests.extract_if(.., |test| !test.case.only));
        terminal::print(&format!("warning: `only` leaves {} of {all} tests", tests.len()));
    }
    let mut projects = Vec::from_iter(tests.iter().map(|test| test.spec.project.clone()));
    projects.dedup_by_key(|project| Arc::as_ptr(project));
    tests.extend(others.into_iter().filter(|test| projects.iter().any(|project| project.needs(&test.spec.project))));
    tests.sort_by_key(|test| (test.wave(), test.position));
    Ok(tests)
}
