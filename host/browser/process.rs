//! The browser's process, pipes and throw-away profile. This is the driver's only Unix-specific part.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use tokio::net::unix::pipe;

use crate::command::{Code, Error, Result};

pub(super) const HOW_TO_INSTALL: &str = if cfg!(target_os = "macos") {
    "install one, for example: brew install --cask google-chrome"
} else {
    "install one, for example: sudo apt install chromium chromium-headless-shell"
};

const FOLDER_PREFIX: &str = "tabwarden-browser-";
const LOG: &str = "log";

pub(super) fn is_root() -> bool {
    geteuid().is_root()
}

pub(super) struct Pipes {
    pub to_browser: pipe::Sender,
    pub from_browser: pipe::Receiver,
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
        let started = Self::try_spawn(program, arguments).map_err(|error| {
            Error::new(Code::Browser, format!("cannot start the browser {}: {error}", program.display()))
                .note(HOW_TO_INSTALL)
                .note("or name one with --browser PATH or TABWARDEN_BROWSER")
        })?;
        std::thread::spawn(sweep_stale_folders);
        Ok(started)
    }

    fn try_spawn(program: &Path, arguments: &[String]) -> io::Result<(Self, Pipes)> {
        let private = fs::Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix(FOLDER_PREFIX).permissions(private).tempdir()?;
        let claim = File::open(folder.path())?;
        claim.lock()?;

        let (to_browser, commands) = pipe::pipe()?;
        let (replies, from_browser) = pipe::pipe()?;
        // Above 4, so that neither is overwritten while the other is put in place.
        let lift = |end: OwnedFd| rustix::io::fcntl_dupfd_cloexec(end, 5);
        let ends = [lift(commands.into_blocking_fd()?)?, lift(replies.into_blocking_fd()?)?];

        let mut command = Command::new(program);
        command.args(arguments).arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        command.env("TMPDIR", folder.path()).env("PATH", path_without_openers(folder.path())?).process_group(0);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(folder.path().join(LOG))?);
        // SAFETY: `dup2` is safe to call between fork and exec, and the closure owns both descriptors.
        unsafe {
            command.pre_exec(move || {
                for (end, place) in ends.iter().zip([3, 4]) {
                    if libc::dup2(end.as_raw_fd(), place) < 0 {
                        return Err(io::Error::last_os_error());
                    }
                }
                Ok(())
            });
        }
        let child = Mutex::new(Some(command.spawn()?));
        let process = Self { program: program.to_owned(), folder: folder.keep(), child, _claim: claim };
        Ok((process, Pipes { to_browser, from_browser }))
    }

    /// A private folder that lasts no longer than the browser.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The profile holds nothing worth flushing, so there is no orderly shutdown to wait for.
    pub fn kill(&self) {
        let mut child = self.child.lock();
        let Some(mut child) = child.take() else { return };
        kill_process_group(Pid::from_child(&child), Signal::KILL).ok();
        child.wait().ok();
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

/// Chromium hands a `mailto:` link to the desktop's opener with no prompt, so it is given openers that do nothing.
fn path_without_openers(folder: &Path) -> io::Result<OsString> {
    let stubs = folder.join("bin");
    fs::create_dir(&stubs)?;
    for opener in ["xdg-email", "xdg-open"] {
        symlink("/usr/bin/true", stubs.join(opener))?;
    }
    let path = env::var_os("PATH").unwrap_or_default();
    env::join_paths([stubs].into_iter().chain(env::split_paths(&path))).map_err(io::Error::other)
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
