//! A reader's terminal: one shell in a scratch folder, with the example shop and a model on loopback.

use std::io::Write;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use regex::{Captures, Regex};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Site, cache_dir, eventually, headless_shell, repo};

pub struct Shell {
    bash: Child,
    folder: TempDir,
    commands: usize,
    shop: Site,
    /// Stands for a site that an example does not grant.
    elsewhere: Site,
    _model: Site,
}

impl Shell {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        symlink(repo("examples"), folder.path().join("examples")).unwrap();
        let answer = json!({ "role": "assistant", "content": r#"{"teas": ["Sencha", "Dragon Well"]}"# });
        let reply = json!({ "choices": [{ "message": answer, "finish_reason": "stop" }] });
        let model = Site::pages(&[("/chat/completions", &reply.to_string())]);
        let programs = Path::new(env!("CARGO_BIN_EXE_tabwarden")).parent().unwrap();
        let mut bash = Command::new("bash");
        bash.args(["-euo", "pipefail"]).current_dir(&folder).stdin(Stdio::piped()).process_group(0).env_clear();
        // Debian puts nats-server where only root's PATH leads.
        bash.env("PATH", format!("{}:{}:/usr/sbin", programs.display(), env::var("PATH").unwrap()));
        bash.env("TABWARDEN_CACHE", cache_dir()).env("TABWARDEN_BROWSER", headless_shell());
        bash.env("OPENAI_BASE_URL", model.url("")).env("BROWSER_EXTRACT_MODEL", "any");
        let shop = Site::folder(repo("examples/shop/site"));
        Self { bash: bash.spawn().unwrap(), folder, commands: 0, shop, elsewhere: Site::pages(&[]), _model: model }
    }

    pub fn save(&self, name: &str, content: &str) {
        fs::write(self.folder.path().join(name), self.on_loopback(content)).unwrap();
    }

    /// Runs `command`, which must print each line of `shown`, and must fail only if that has an error.
    pub fn run(&mut self, command: &str, shown: &[String]) {
        self.commands += 1;
        let file = |ending| self.folder.path().join(format!(".{}.{ending}", self.commands));
        let (script, output, ended) = (file("sh"), file("out"), file("ended"));
        let must_fail = shown.iter().any(|line| line.starts_with("error:"));
        let checked = if must_fail { format!("if {command}\nthen false; fi") } else { command.to_owned() };
        fs::write(&script, self.on_loopback(&checked)).unwrap();
        let stdin = self.bash.stdin.as_mut().unwrap();
        writeln!(stdin, "source {script:?} < /dev/null &> {output:?}; touch {ended:?}").unwrap();
        eventually(command, || (ended.exists() || self.bash.try_wait().unwrap().is_some()).then_some(()));

        let printed = || fs::read_to_string(&output).unwrap();
        assert!(ended.exists(), "the wrong exit status from {command}\n{}", printed());
        self.elsewhere.assert_untouched();
        for line in shown {
            let pattern = self.pattern(line);
            if command.ends_with('&') {
                eventually(line, || (pattern.is_match(&printed()) || printed().contains("error:")).then_some(()));
            }
            assert!(pattern.is_match(&printed()), "{command}\ndid not print\n{line}\nbut\n{}", printed());
        }
    }

    /// Matches a whole line, in which `…` stands for any text, and a time in milliseconds for any other.
    fn pattern(&self, line: &str) -> Regex {
        let literal = regex::escape(&self.on_loopback(line)).replace('…', ".*");
        let any_time = Regex::new(r"\d+ ms").unwrap().replace_all(&literal, r"[\d.]+ m?s");
        Regex::new(&format!("(?m)^{any_time}$")).unwrap()
    }

    /// Puts servers of our own in the place of the manual's sites, and refuses any other host but this machine.
    fn on_loopback(&self, text: &str) -> String {
        // On an address of this process's own, the manual's fixed ports are free.
        let [_, high, middle, low] = std::process::id().to_be_bytes();
        let text = text.replace("127.0.0.1", &format!("127.{}.{middle}.{low}", high + 1));
        let hosts = Regex::new(r"(\w+://)([\w.-]+)|([\w.-]*\bexample\.(?:com|net|org))").unwrap();
        let stand_in = |found: &Captures<'_>| match found.get(2).or(found.get(3)).unwrap().as_str() {
            "example.com" | "shop.example.com" if found.get(1).is_some() => self.shop.url(""),
            "example.com" | "shop.example.com" => self.shop.host(),
            "elsewhere.test" => self.elsewhere.url(""),
            host if host == "localhost" || host.starts_with("127.") => found[0].to_owned(),
            host => panic!("an example that runs may not name {host}"),
        };
        hosts.replace_all(&text, stand_in).into_owned()
    }
}

impl Drop for Shell {
    /// Also stops the servers that the page left running.
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.bash), Signal::TERM);
        let _ = self.bash.wait();
    }
}
