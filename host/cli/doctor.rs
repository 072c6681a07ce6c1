//! `tabwarden doctor`

use std::io::{self, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde_json::Value;
use tokio::process::Command;

use super::flags::LaunchFlags;
use crate::command::Code;
use crate::policy::printable;
use crate::unix::is_root;
use crate::{Error, Host, Policy, Script};

const EXAMPLES: &str = "\
Example:
  tabwarden doctor --browser /usr/bin/chromium

Exit status: 0 if scripts can run, whatever else is missing; 5 if they cannot.";

/// How long a tool may take to print its version.
const PATIENCE: Duration = Duration::from_secs(30);
const TRIAL_SCRIPT: &str = "export default ({ page }) => page.title();";

/// Check the browser, its sandbox, the cache and each language's tools, and say how to fix them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Doctor {
    /// Check the browser that would show a window
    #[arg(long)]
    headed: bool,
    #[command(flatten)]
    browser: LaunchFlags,
}

/// What was found, or else what is wrong and, on the lines below, how to fix it.
type Finding = Result<String, String>;

impl Doctor {
    pub async fn execute(self) -> Result<()> {
        let host = self.browser.host(Host::builder().headed(self.headed))?;
        let (browser, rust, python, c, make) = tokio::join!(browser(&host), rust(), python(), c(), make());
        let can_run = browser.is_ok();
        let sandbox = sandbox(self.browser.no_sandbox, can_run);
        let findings = [
            ("browser", browser),
            ("sandbox", sandbox),
            ("cache", cache()),
            ("js, ts", Ok("built in".into())),
            ("rust", rust),
            ("python", python),
            ("c", c),
            ("make", make),
        ];
        for (subject, finding) in findings {
            let (mark, text) = finding.map_or_else(|text| ("FIX", text), |text| ("ok", text));
            let lines = Vec::from_iter(text.lines().map(str::trim)).join(&format!("\n{:14}", ""));
            writeln!(io::stdout(), "{mark:<5}{subject:<9}{}", printable(&lines))?;
        }
        if can_run { Ok(()) } else { Err(Error::new(Code::Browser, "scripts cannot run: see `browser` above").into()) }
    }
}

/// Runs a script on a blank tab.
async fn browser(host: &Host) -> Finding {
    let trial = async {
        let session = host.session(Policy::default()).build()?;
        session.warm().await?;
        host.run(&Script::javascript(TRIAL_SCRIPT), &session, &Value::Null).await?;
        host.browser_path()
    };
    let path = trial.await.map_err(|error| error.message)?;
    let version = version(&path).await.unwrap_or_else(|| "it runs scripts".into());
    Ok(format!("{}: {version}", path.display()))
}

/// Chromium refuses to start if it is asked for a sandbox and cannot make one.
fn sandbox(is_declined: bool, has_started: bool) -> Finding {
    if is_root() {
        Err("off, since Chromium has none for root\nrun tabwarden as another user".into())
    } else if is_declined {
        Err("off, so a page that breaks the browser has your rights\nleave out --no-sandbox".into())
    } else if has_started {
        Ok("on".into())
    } else {
        Err("not checked\nfix the browser first".into())
    }
}

fn cache() -> Finding {
    Host::cache_folder().map(|folder| folder.display().to_string()).ok_or_else(|| {
        "its folder cannot be made, or others can write to it, so every run compiles its script again\n\
         set TABWARDEN_CACHE to a folder that only you can write to"
            .into()
    })
}

async fn rust() -> Finding {
    let version = version("rustc").await.ok_or("Rust is missing\nget it from https://rustup.rs")?;
    let libraries = first_line("rustc", &["--print", "target-libdir", "--target", "wasm32-wasip2"]).await;
    if !libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Err("the Wasm target is missing\nrustup target add wasm32-wasip2".into());
    }
    Ok(version)
}

async fn python() -> Finding {
    Ok(version("componentize-py").await.ok_or("componentize-py is missing\npip install 'componentize-py==0.25.*'")?)
}

async fn c() -> Finding {
    let compiler = match version("wasm32-wasip2-clang").await {
        None if Path::new("/usr/lib/wasm32-wasi/libc.a").exists() => version("clang-19").await,
        wasi_sdk => wasi_sdk,
    };
    let compiler = compiler.ok_or(
        "a C compiler for Wasm is missing\n\
         put wasi-sdk's bin folder on the PATH, or: sudo apt install clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32",
    );
    let generator = version("wit-bindgen").await.ok_or("wit-bindgen is missing\ncargo install wit-bindgen-cli");
    match (compiler, generator) {
        (Ok(compiler), Ok(generator)) => Ok(format!("{compiler}, {generator}")),
        (Err(first), Err(second)) => Err(format!("{first}\n{second}")),
        (Err(missing), _) | (_, Err(missing)) => Err(missing.into()),
    }
}

async fn make() -> Finding {
    let missing =
        "new projects are built with make, which is missing\nsudo apt install make, or: xcode-select --install";
    Ok(version("make").await.ok_or(missing)?)
}

async fn version(program: impl AsRef<Path>) -> Option<String> {
    first_line(program, &["--version"]).await
}

/// The first line that a program prints, if it runs and succeeds.
async fn first_line(program: impl AsRef<Path>, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new(program.as_ref());
    command.args(arguments).stdin(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(PATIENCE, command.output()).await.ok()?.ok()?;
    let line = String::from_utf8_lossy(&output.stdout).lines().next()?.trim().to_owned();
    output.status.success().then_some(line)
}
