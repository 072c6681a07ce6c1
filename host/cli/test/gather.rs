//! Gives each test file its settings, from the flags and its project's config.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use url::Url;

use super::Test;
use super::config::{Config, Project};
use super::find::{self, Root};
use super::plan::Spec;
use super::runner::Runner;
use crate::cli::served_folder::serve;
use crate::{Limits, Script, Site};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

impl Test {
    /// Finds the files that may run. A config can lower the number of workers, unless a flag gives it.
    pub(super) async fn specs(&self, runner: &mut Runner<'_>) -> Result<Vec<Spec>> {
        let here = Path::new(".").canonicalize().context("cannot read the current folder")?;
        let (mut specs, mut servers, mut seen) = (Vec::new(), HashMap::new(), HashSet::new());
        for mut root in Root::all(&self.paths, &here)? {
            root.config.take_if(|_| self.no_config);
            let config = Config::of(&root, &self.project, runner).await?;
            if let Some(workers) = config.workers.filter(|_| self.workers.is_none()) {
                runner.workers = workers.clamp(1, runner.workers);
            }
            let projects = Vec::from_iter(config.projects.into_iter().map(|project| Arc::new(self.overrule(project))));
            for project in &projects {
                let (served, base_url) = self.site(project, &mut servers).await?;
                let is_needed = projects.iter().any(|other| other.needs(project));
                for file in &project.files {
                    let is_asked_for = !project.is_auxiliary && root.includes(file);
                    let path = file.strip_prefix(&here).unwrap_or(file);
                    let label = project.label(path);
                    if (is_asked_for || is_needed) && seen.insert(label.clone()) {
                        specs.push(Spec {
                            label,
                            module: file.strip_prefix(&root.folder)?.display().to_string(),
                            script: Script::open_in(&root.folder, path)?,
                            project: project.clone(),
                            is_asked_for,
                            served: served.clone(),
                            base_url: base_url.clone(),
                            timeout: self.timeout(project),
                        });
                    }
                }
            }
        }
        Ok(specs)
    }

    /// Puts the flags in place of what the config says.
    fn overrule(&self, mut project: Project) -> Project {
        project.retries = self.retries.unwrap_or(project.retries);
        project.base_url = self.base_url.clone().or(project.base_url).filter(|_| self.serve.is_none());
        if let Some(options) = project.settings.get_mut("use").and_then(Value::as_object_mut)
            && self.state.is_some()
        {
            options.remove("storageState");
        }
        project
    }

    fn timeout(&self, project: &Project) -> Duration {
        let timeout = project.timeout_ms.map_or(DEFAULT_TIMEOUT, Duration::from_millis);
        self.test_timeout.unwrap_or(self.limits.over(Limits { timeout, ..Limits::default() }).timeout)
    }

    /// The site that is served for a project, and its base URL. Each folder gets one server.
    async fn site(
        &self,
        project: &Project,
        servers: &mut HashMap<PathBuf, Url>,
    ) -> Result<(Option<Site>, Option<Url>)> {
        let fixtures = Some(project.folder.join(find::FIXTURES)).filter(|folder| folder.is_dir());
        let Some(folder) = self.serve.clone().or(fixtures).filter(|_| project.base_url.is_none()) else {
            return Ok((None, project.base_url.clone()));
        };
        if !servers.contains_key(&folder) {
            servers.insert(folder.clone(), serve(&folder, self.own_files()).await?);
        }
        Ok((Site::of(&servers[&folder]), Some(servers[&folder].clone())))
    }
}
