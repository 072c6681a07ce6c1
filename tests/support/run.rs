//! Runs the real executable, as a user with no terminal would.

use std::ffi::OsStr;
use std::fmt;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process, setsid};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use super::{Site, headless_shell, poll};

const PROXY_VARIABLES: [&str; 4] = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"];

/// The compile cache that all tests share, so that each guest is compiled once.
pub fn cache_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

/// One invocation of `tabwarden`, in a temporary working folder of its own.
///
/// ```text
/// let title = Run::body("await page.goto(input); return page.title();")
///     .allow(&site)
///     .input(site.url("/"))
///     .finish()
///     .value();
/// ```
#[must_use]
pub struct Run {
    command: Command,
    folder: TempDir,
}

impl Run {
    /// `tabwarden ARGS...`, on the headless shell.
    pub fn new(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tabwarden"));
        command.args(args).current_dir(&folder).stdin(Stdio::null());
        command.env("TABWARDEN_CACHE", cache_dir()).env("TABWARDEN_BROWSER", headless_shell());
        for variable in PROXY_VARIABLES {
            command.env_remove(variable).env_remove(variable.to_uppercase());
        }
        // SAFETY: `setsid` is async-signal-safe. It drops the controlling terminal, so that no run can prompt.
        unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
        Self { command, folder }
    }

    /// `tabwarden run PATH`. A relative path is inside the working folder.
    pub fn path(script: impl AsRef<Path>) -> Self {
        Self::new(["run"]).arg(script.as_ref())
    }

    /// Runs `source` as the file `flow.ts`.
    pub fn script(source: &str) -> Self {
        Self::path("flow.ts").file("flow.ts", source)
    }

    /// Runs `body` as a flow's function body, with `page`, `context`, `browser` and `input` in scope.
    pub fn body(body: &str) -> Self {
        Self::script(&format!("export default async ({{ page, context, browser, input }}) => {{ {body}\n}};\n"))
    }

    /// Writes a file into the working folder, making its parents.
    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.folder().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Grants `site`, on its own port alone.
    pub fn allow(self, site: &Site) -> Self {
        self.args(["--allow", &site.host()])
    }

    pub fn input(self, input: impl Into<Value>) -> Self {
        self.args(["--input", &input.into().to_string()])
    }

    pub fn browser(self, browser: impl AsRef<Path>) -> Self {
        self.env("TABWARDEN_BROWSER", browser.as_ref())
    }

    /// Changes the command in a way that no other method does.
    pub fn configure(mut self, change: impl FnOnce(&mut Command)) -> Self {
        change(&mut self.command);
        self
    }

    /// The working folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Starts the process and leaves it running.
    pub fn spawn(mut self) -> Running {
        // Files, not pipes: they never fill up, and a stray grandchild cannot hold them open against us.
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let append = |file: &NamedTempFile| File::options().append(true).open(file).unwrap();
        let child = self.command.stdout(append(&stdout)).stderr(append(&stderr)).spawn().unwrap();
        let args: Vec<_> = self.command.get_args().map(OsStr::to_string_lossy).collect();
        Running { process: Process(child), args: args.join(" "), stdout, stderr, folder: self.folder }
    }

    /// Runs the process to its end.
    #[track_caller]
    pub fn finish(self) -> Finished {
        self.spawn().finish()
    }
}

/// A `tabwarden` process that is under way. Dropping this kills it.
pub struct Running {
    process: Process,
    args: String,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
    folder: TempDir,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Running {
    /// The process's id, which is also that of its session.
    pub fn id(&self) -> u32 {
        self.process.0.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process.0), signal).unwrap();
    }

    /// Waits until stderr holds `text`, and returns all of it so far.
    #[track_caller]
    pub fn wait_for_stderr(&mut self, text: &str) -> String {
        poll(|| (self.status().is_some() || read(self.stderr.path()).contains(text)).then_some(()));
        let stderr = read(self.stderr.path());
        assert!(stderr.contains(text), "`tabwarden {}` never printed {text:?}:\n{stderr}", self.args);
        stderr
    }

    /// Waits for the process to end.
    #[track_caller]
    pub fn finish(mut self) -> Finished {
        let status = poll(|| self.status());
        let (stdout, stderr) = (read(self.stdout.path()), read(self.stderr.path()));
        let Some(status) = status else { panic!("`tabwarden {}` hung:\n{stderr}", self.args) };
        Finished { status, stdout, stderr, args: self.args, folder: self.folder }
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.process.0.try_wait().unwrap()
    }
}

/// What a run left behind. It displays as the whole story, for assertion messages.
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    args: String,
    folder: TempDir,
}

impl Finished {
    /// The result, after checking that the run succeeded and printed one line of JSON.
    #[track_caller]
    pub fn value(&self) -> Value {
        self.assert_status(0);
        match (self.stdout.lines().count(), serde_json::from_str(&self.stdout)) {
            (1, Ok(value)) => value,
            _ => panic!("expected one line of JSON from {self}"),
        }
    }

    #[track_caller]
    pub fn assert_status(&self, code: i32) -> &Self {
        assert!(self.status.code() == Some(code), "expected exit status {code} from {self}");
        self
    }

    #[track_caller]
    pub fn assert_stderr(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "expected {text:?} on stderr from {self}");
        self
    }

    /// The working folder, with whatever the run wrote there.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { args, status, stdout, stderr, .. } = self;
        write!(f, "`tabwarden {args}` ({status})\n--- stdout\n{stdout}--- stderr\n{stderr}")
    }
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}
