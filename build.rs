//! Builds what the library embeds: the code that runs in pages, and the JavaScript runner.

#[path = "host/guest/link/mod.rs"]
#[expect(dead_code, reason = "only scripts need to know where their lines came from")]
mod link;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use componentize_qjs::{ComponentizeOpts, Runtime, componentize};
use oxc::allocator::Allocator;
use oxc::codegen::{Codegen, CodegenOptions};
use oxc::parser::Parser;
use oxc::span::SourceType;
use oxc_resolver::{FileSystem, FileSystemOs};

fn main() -> Result<()> {
    for input in ["host/browser/page", "sdk/js", "wit"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let root = env::current_dir()?.canonicalize()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    build_page(&root, "host/browser/page/main.ts", &out.join("page.js"))?;
    build_page(&root, "host/browser/page/evaluate.ts", &out.join("evaluate.js"))?;
    build_runner(&root, &out)
}

/// Writes one expression that gives the exports of `entry`.
fn build_page(root: &Path, entry: &str, out: &Path) -> Result<()> {
    let code = format!("({})({{}}).exports", bundle(root, entry)?);
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, &code, SourceType::script()).parse();
    ensure!(parsed.diagnostics.is_empty(), "the linked page code is malformed: {:?}", parsed.diagnostics);
    let compact = Codegen::new().with_options(CodegenOptions::minify()).build(&parsed.program).code;
    Ok(fs::write(out, compact.trim_end_matches(';'))?)
}

/// Writes `runner.wasm`, and names it in `RUNNER_DIGEST` so that nothing need hash it at run time.
fn build_runner(root: &Path, out: &Path) -> Result<()> {
    let linked = bundle(root, "sdk/js/runtime/main.ts")?;
    let source = format!("const linked = {linked};\n{}", fs::read_to_string("sdk/js/runtime/component.js")?);

    // The runner's world is private, but WIT wants a world in one folder with the package that it uses.
    let wit = out.join("wit");
    fs::remove_dir_all(&wit).ok();
    fs::create_dir_all(&wit)?;
    let mut files = fs::read_dir("wit")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.push("sdk/js/runtime/runner.wit".into());
    files.sort();
    let mut inputs = DefaultHasher::new();
    (&source, include_str!("build.rs")).hash(&mut inputs);
    for file in files {
        fs::read(&file)?.hash(&mut inputs);
        fs::copy(&file, wit.join(file.file_name().context("a WIT file has no name")?))?;
    }

    let (runner, stamp, inputs) = (out.join("runner.wasm"), out.join("runner.inputs"), inputs.finish().to_string());
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&inputs) {
        let options = ComponentizeOpts {
            wit_path: &wit,
            js_source: &source,
            js_path: None,
            module_root: None,
            world_name: Some("runner"),
            stub_wasi: false,
            disable_gc: false,
            runtime: Runtime::Default,
        };
        fs::write(&runner, tokio::runtime::Builder::new_current_thread().build()?.block_on(componentize(&options))?)?;
        fs::write(&stamp, &inputs)?;
    }
    println!("cargo::rustc-env=RUNNER_DIGEST={inputs}");
    Ok(())
}

fn bundle(root: &Path, entry: &str) -> Result<String> {
    let entry = root.join(entry);
    let job = link::Job {
        entry: &entry,
        source: &fs::read_to_string(&entry).unwrap_or_default(),
        folder: Some((root, FileSystemOs::new())),
        is_built_in: |specifier| specifier.starts_with("tabwarden:"),
        max_bytes: usize::MAX,
        watch_promises: false,
    };
    Ok(link::link(job).map_err(|failure| anyhow!("{failure:?}"))?.code)
}
