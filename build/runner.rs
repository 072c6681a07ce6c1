//! Makes the guest that runs JavaScript: QuickJS with `sdk/js` already evaluated, as machine code.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, anyhow};
use componentize_qjs::{ComponentizeOpts, Runtime, componentize};

use crate::{Job, config, link};

/// Writes `runner`, unless what it is made from is unchanged.
pub fn build(job: Job<'_>, out: &Path) -> Result<()> {
    let linked = link::link(job).map_err(|failure| anyhow!("{failure:?}"))?.code;
    let source = format!("const linked = {linked};\n{}", fs::read_to_string("sdk/js/runtime/component.js")?);

    // The runner's world is private, but WIT wants a world in one folder with the package that it uses.
    let wit = out.join("wit");
    fs::remove_dir_all(&wit).ok();
    fs::create_dir_all(&wit)?;
    let mut files = fs::read_dir("wit")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.push("sdk/js/runtime/runner.wit".into());
    files.sort();
    let mut inputs = DefaultHasher::new();
    (&source, include_str!("runner.rs"), include_str!("../host/guest/config.rs")).hash(&mut inputs);
    for file in files {
        fs::read(&file)?.hash(&mut inputs);
        fs::copy(&file, wit.join(file.file_name().context("a WIT file has no name")?))?;
    }

    let (runner, stamp, inputs) = (out.join("runner"), out.join("runner.inputs"), inputs.finish().to_string());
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
        let wasm = tokio::runtime::Builder::new_current_thread().build()?.block_on(componentize(&options))?;
        fs::write(&runner, precompile(wasm)?)?;
        fs::write(&stamp, &inputs)?;
    }
    Ok(())
}

/// Machine code for any processor of the target's kind, so that a first run is as quick as the rest.
/// Cranelift is built for this machine's kind alone, so a build for another embeds the WebAssembly.
fn precompile(wasm: Vec<u8>) -> Result<Vec<u8>> {
    if env::var("CARGO_CFG_TARGET_ARCH")? != env::consts::ARCH {
        return Ok(wasm);
    }
    let target = env::var("TARGET")?;
    let compile = || wasmtime::Engine::new(config::config().target(&target)?)?.precompile_component(&wasm);
    compile().map_err(|error| anyhow!("{error:?}"))
}
