//! Builds what the library embeds: the code that runs in pages, and the JavaScript runner.

#[path = "../host/guest/config.rs"]
mod config;
#[path = "../host/guest/link/mod.rs"]
#[expect(dead_code, reason = "only scripts need to know where their lines came from")]
mod link;
mod page;
mod runner;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use oxc_resolver::{FileSystem, FileSystemOs};

fn main() -> Result<()> {
    for input in ["host/browser/page", "sdk/js", "wit"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let root = env::current_dir()?.canonicalize()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (entry, name) in [("main.ts", "page.js"), ("evaluate.ts", "evaluate.js")] {
        let entry = root.join("host/browser/page").join(entry);
        fs::write(out.join(name), page::build(job(&root, &entry, &fs::read_to_string(&entry)?))?)?;
    }
    let entry = root.join("sdk/js/runtime/main.ts");
    runner::build(job(&root, &entry, &fs::read_to_string(&entry)?), &out)
}

type Job<'a> = link::Job<'a, FileSystemOs>;

fn job<'a>(root: &'a Path, entry: &'a Path, source: &'a str) -> Job<'a> {
    Job {
        entry,
        source,
        folder: Some((root, FileSystemOs::new())),
        is_built_in: |specifier| specifier.starts_with("tabwarden:"),
        max_bytes: usize::MAX,
        watch_promises: false,
    }
}
