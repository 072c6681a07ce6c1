//! `tabwarden new`: each project passes its test outside the repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{succeed, with_toolchains};
use crate::support::{Finished, Run, cache_dir, headless_shell, repo};

struct Project {
    made: Finished,
    toolchains: &'static [&'static str],
}

impl Project {
    fn new(language: &str, toolchains: &'static [&'static str]) -> Self {
        let made = Run::new(["new", "My $hop", "--lang", language]).finish();
        made.assert_status(0).assert_stderr("make test");
        Self { made, toolchains }
    }

    fn folder(&self) -> PathBuf {
        self.made.folder().join("My $hop")
    }

    fn make(&self, goal: &str) -> Command {
        let mut command = with_toolchains(self.toolchains, "make");
        command.args(["--silent", goal]).current_dir(self.folder());
        command.env("TABWARDEN", env!("CARGO_BIN_EXE_tabwarden"));
        command.env("TABWARDEN_CACHE", cache_dir()).env("TABWARDEN_BROWSER", headless_shell());
        // This saves building the SDK's dependencies again.
        command.env("CARGO_TARGET_DIR", repo("guest-examples/rust/target"));
        command
    }

    /// Whether `make test` succeeded, and all that it printed.
    fn test(&self) -> (bool, String) {
        let output = self.make("test").output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    }

    /// Its script runs, its test passes, and once the page is changed its test fails at a line of `test_file`.
    fn check(&self, test_file: &str) {
        assert_eq!(succeed(&mut self.make("run")), "[\"Green tea\",\"Black tea\"]\n");
        let (passed, printed) = self.test();
        assert!(passed && printed.contains("1 passed, 0 failed"), "{printed}");

        let page = self.folder().join("fixtures/index.html");
        fs::write(&page, fs::read_to_string(&page).unwrap().replace("Black tea", "White tea")).unwrap();
        let (passed, printed) = self.test();
        assert!(!passed && printed.contains("White tea") && printed.contains(&format!("{test_file}:")), "{printed}");
    }

    fn check_types(&self, settings: &str) {
        succeed(Command::new(repo("node_modules/.bin/tsc")).args(["--project", settings]).current_dir(self.folder()));
    }
}

#[test]
fn a_javascript_project() {
    let project = Project::new("js", &[]);
    project.check("script.test.js");
    project.check_types("jsconfig.json");
}

#[test]
fn a_typescript_project() {
    let project = Project::new("TypeScript", &[]);
    project.check("script.test.ts");
    project.check_types("tsconfig.json");
}

#[test]
fn a_rust_project() {
    let project = Project::new("rust", &["rust"]);
    project.check("src/lib.rs");
    assert!(project.folder().join("My-hop.wasm").is_file());
}

#[test]
fn a_python_project() {
    Project::new("python", &["python"]).check("test_script.py");
}

#[test]
fn a_c_project() {
    Project::new("c", &["c"]).check("script.c");
}

#[test]
fn nothing_is_overwritten() {
    let read = |folder: &Path| fs::read_to_string(folder.join("old/script.ts")).unwrap();
    let refused = Run::new(["new", "old"]).file("old/script.ts", "mine").finish();
    assert_eq!(read(refused.assert_status(2).assert_stderr("not empty").folder()), "mine");
    let refused = Run::new(["new", "old/script.ts"]).file("old/script.ts", "mine").finish();
    assert_eq!(read(refused.assert_status(2).assert_stderr("is a file").folder()), "mine");
    Run::new(["new", "."]).file(".git/HEAD", "").finish().assert_status(0);
}
