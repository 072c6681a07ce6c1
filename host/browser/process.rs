//! The browser's process, pipes and throw-away profile.

use std::env;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;

use crate::command::{Code, Error, Result};
use crate::unix::{self, Pipes};

const HOW_TO_INSTALL: &str = if cfg!(target_os = "macos") {
    "install one, for example: brew install --cask google-chrome"
} else {
    "install one, for example: sudo apt install chromium chromium-headless-shell"
};

const FOLDER_PREFIX: &str = "tabwarden-browser-";
const LOG: &str = "log";

/// Says that there is no browser to run, and how to get one.
pub(super) fn no_browser(why: impl Into<String>) -> Error {
    Error::new(Code::Browser, why).note(HOW_TO_INSTALL).note("or name one with --browser PATH or TABWARDEN_BROWSER")
}

pub(super) struct Process {
    program: PathBuf,
    folder: PathBuf,
    child: Mutex<Option<Child>>,
    /// The lock that tells other hosts that the folder is in use.
    _claim: File,
}

impl Process {
    pub fn spawn(program: &Path, arguments: &[String]) -> Result<(Self, Pipes)> {
        let started = Self::try_spawn(program, arguments)
            .map_err(|error| no_browser(format!("cannot start the browser {}: {error}", program.display())))?;
        std::thread::spawn(sweep_stale_folders);
        Ok(started)
    }

    fn try_spawn(program: &Path, arguments: &[String]) -> io::Result<(Self, Pipes)> {
        let folder = unix::private_temporary_folder(env::temp_dir(), FOLDER_PREFIX)?;
        let claim = File::open(folder.path())?;
        claim.lock()?;

        let mut command = Command::new(program);
        command.args(arguments).arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        command.env("TMPDIR", folder.path()).env("PATH", unix::path_without_openers(folder.path())?);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(folder.path().join(LOG))?);
        let (child, pipes) = unix::spawn_piped(command)?;
        let child = Mutex::new(Some(child));
        let process = Self { program: program.to_owned(), folder: folder.keep(), child, _claim: claim };
        Ok((process, pipes))
    }

    /// A private folder that lasts no longer than the browser.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The profile holds nothing worth flushing, so there is no orderly shutdown to wait for.
    pub fn kill(&self) {
        let mut child = self.child.lock();
        let Some(child) = child.take() else { return };
        unix::kill_group(child);
        fs::remove_dir_all(&self.folder).ok();
    }

    /// Says that the browser is gone, with its last words.
    pub fn death(&self) -> Error {
        let error = Error::new(Code::Browser, format!("the browser {} has exited", self.program.display()));
        let log = fs::read(self.folder.join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        if log.contains("No usable sandbox") || log.contains("SUID sandbox") {
            return error
                .note("this system does not let Chromium start its own sandbox")
                .note("allow unprivileged user namespaces, or run without it: --no-sandbox");
        }
        let is_telling = |line: &&str| line.contains("FATAL") || line.contains("X server") || !line.starts_with('[');
        log.lines().filter(is_telling).rev().take(1).fold(error, Error::note)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A host that is killed leaves its folder behind, with whatever was downloaded to it.
fn sweep_stale_folders() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        let folder = entry.path();
        // The log is made after the claim, so a folder that is just being set up is left alone.
        let is_ours = entry.file_name().to_string_lossy().starts_with(FOLDER_PREFIX) && folder.join(LOG).exists();
        if is_ours && File::open(&folder).is_ok_and(|claim| claim.try_lock().is_ok()) {
            fs::remove_dir_all(folder).ok();
        }
    }
}
