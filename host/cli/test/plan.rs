//! Which tests there are, and which of them to run.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use regex::Regex;
use sha2::{Digest, Sha256};
use url::Url;

use super::find::Found;
use super::report::{Finished, Status};
use super::runner::Runner;
use crate::cli::terminal;
use crate::guest::TestCase;
use crate::{Script, Site};

const MAX_SLUG_CHARS: usize = 80;

/// A spec file or component.
pub struct Spec {
    /// What the report calls it.
    pub label: String,
    pub script: Script,
    /// The site of its fixtures, which is granted to its tests.
    pub served: Option<Site>,
    pub base_url: Option<Url>,
    /// What its errors call it.
    module: String,
}

impl Spec {
    pub fn new(Found { path, project }: Found, served: Option<Site>, base_url: Option<Url>) -> Result<Self> {
        let script = Script::open_in(&project, &path)?;
        let module = path.canonicalize()?.strip_prefix(&project)?.display().to_string();
        Ok(Self { label: path.display().to_string(), script, served, base_url, module })
    }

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
}

impl Planned {
    /// Its file and name, on one line.
    pub fn title(&self) -> String {
        title(&self.spec.label, &self.case.name)
    }

    /// A name for its files, which is the same on every run.
    pub fn slug(&self) -> String {
        let title = self.title().to_lowercase();
        let words = title.split(|next: char| !next.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let digest = Sha256::new_with_prefix(&self.spec.label).chain_update([0]).chain_update(&self.case.name);
        format!("{:.MAX_SLUG_CHARS$}-{:.12x}", Vec::from_iter(words).join("-"), digest.finalize())
    }

    /// Whether it must wait for `previous` to end.
    pub fn follows(&self, previous: &Self) -> bool {
        let id = |test: &Self| test.case.sequence.map(|sequence| sequence.id);
        Arc::ptr_eq(&self.spec, &previous.spec) && id(self).is_some() && id(self) == id(previous)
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
            None => "tests are in *.test.* and *.spec.* files, and in .wasm components that export `tests`",
        }
    }
}

pub struct Plan {
    /// The tests to run, in the order of their files.
    pub tests: Vec<Planned>,
    /// A failure for each file that could not be loaded.
    pub broken: Vec<Finished>,
}

impl Plan {
    pub async fn new(runner: &Runner<'_>, specs: Vec<Spec>, filter: &Filter<'_>) -> Result<Self> {
        let list = async |spec: Spec| {
            let cases = runner.host.tests(&spec.script, &runner.session(&spec).build()?).await;
            anyhow::Ok((Arc::new(spec), cases))
        };
        let listed: Vec<_> = stream::iter(specs).map(list).buffered(runner.workers.into()).try_collect().await?;
        let (mut tests, mut broken) = (Vec::new(), Vec::new());
        for (spec, cases) in listed {
            match cases {
                Ok(cases) => tests.extend(cases.into_iter().map(|case| Planned { spec: spec.clone(), case })),
                Err(error) => {
                    let status = Status::failed(&spec, error.message, None);
                    broken.push(Finished::new(&spec, "(loading the file)", status, Duration::ZERO));
                }
            }
        }
        tests.retain(|test| filter.admits(test));
        if tests.iter().any(|test| test.case.only) {
            let all = tests.len();
            tests.retain(|test| test.case.only);
            terminal::print(&format!("warning: `only` leaves {} of {all} tests", tests.len()));
        }
        Ok(Self { tests, broken })
    }
}
