//! A project's `playwright.config` file. It is untrusted code, so it is read in the sandbox, and grants nothing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::find::Root;
use super::runner::Runner;
use crate::cli::terminal;
use crate::command::ContextOptions;
use crate::{Error, Script};

/// What the file says, with its projects in an order in which they can run.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Config {
    pub projects: Vec<Project>,
    pub workers: Option<u16>,
    warnings: Vec<String>,
}

/// Some test files, and how they are to be run.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Project {
    pub name: String,
    /// Whether it only runs for the sake of another.
    pub is_auxiliary: bool,
    /// The names of all the projects that must pass first.
    pub prerequisites: Vec<String>,
    #[serde(skip)]
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    pub base_url: Option<Url>,
    /// What most of its contexts will emulate, and so the one that is opened ahead of a test.
    pub device: ContextOptions,
    pub timeout_ms: Option<u64>,
    pub retries: u8,
    /// Whether a test that is marked `only` is an error.
    pub forbid_only: bool,
    /// What only its specs need to know.
    pub settings: Value,
}

impl Project {
    /// What the report calls one of its files.
    pub fn label(&self, file: &Path) -> String {
        if self.name.is_empty() { file.display().to_string() } else { format!("[{}] {}", self.name, file.display()) }
    }

    pub fn needs(&self, other: &Self) -> bool {
        self.folder == other.folder && self.prerequisites.contains(&other.name)
    }
}

impl Config {
    /// Reads the config of `root`, for the projects that are `named`, or else for all.
    pub async fn of(root: &Root, named: &[String], runner: &Runner<'_>) -> Result<Self> {
        let Some(file) = &root.config else {
            anyhow::ensure!(named.is_empty(), "--project needs a playwright.config file in {}", root.folder.display());
            let project = Project { folder: root.folder.clone(), files: root.specs()?, ..Project::default() };
            return Ok(Self { projects: vec![project], workers: None, warnings: Vec::new() });
        };
        let name = file.file_name().unwrap_or_default().display();
        let is_component = |file: &PathBuf| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("wasm"));
        let (components, code): (Vec<_>, Vec<_>) = root.candidates()?.into_iter().partition(is_component);
        let read = Self::evaluate(root, file, &code, named, runner).await;
        let mut config = read.with_context(|| format!("cannot use {name} (--no-config leaves it out)"))?;
        if let Some(first) = config.projects.iter_mut().find(|project| !project.is_auxiliary) {
            first.files.extend(components);
        }
        let is_chosen = |path: &&PathBuf| config.projects.iter().any(|project| project.files.contains(path));
        let unchosen = root.paths.iter().filter(|path| path.is_file() && !is_chosen(path));
        let unchosen = unchosen.map(|path| format!("it leaves out {}", path.display()));
        for warning in config.warnings.iter().cloned().chain(unchosen) {
            terminal::print(&format!("warning: {name}: {}", warning.replace('\n', " ")));
        }
        Ok(config)
    }

    async fn evaluate(
        root: &Root,
        file: &Path,
        code: &[PathBuf],
        named: &[String],
        runner: &Runner<'_>,
    ) -> Result<Self> {
        let files = Vec::from_iter(code.iter().filter_map(|file| file.to_str()));
        let request = json!({ "configure": { "files": files, "projects": named, "processors": super::processors() } });
        let (script, session) = (Script::open_in(&root.folder, file)?, runner.session(None).build()?);
        let read = runner.host.inquire::<Self>(&script, &session, &request).await;
        let mut config = read.map_err(|error| Error::invalid(error.message))?;
        // Whatever it answers, it only chooses among the files that were found.
        let offered = HashSet::<&PathBuf>::from_iter(code);
        for project in &mut config.projects {
            project.files.retain(|file| offered.contains(file));
            project.folder = root.folder.clone();
        }
        Ok(config)
    }
}
