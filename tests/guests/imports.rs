//! What a script may import.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;
use tabwarden::command::Code;
use tabwarden::{Limits, Script};

use super::limits::host;
use crate::support::Run;

const STATE: &str = r#"{ "cookies": [], "origins": [], "note": "secret" }"#;

fn importing(specifier: &str) -> Run {
    let flow = format!("import found from '{specifier}'; export default () => found;");
    Run::path("app/flow.js").file("app/flow.js", flow)
}

#[test]
fn code_outside_the_folder_is_out_of_reach_by_path_package_or_link() {
    let outside = tempfile::tempdir().unwrap();
    let absolute = outside.path().join("outside.js");
    fs::write(&absolute, "export default 'secret';").unwrap();
    for specifier in ["../outside.js", absolute.to_str().unwrap(), "above", "./link.js", "./far.js", "./up/outside.js"]
    {
        let run = importing(specifier)
            .file("outside.js", "export default 'secret';")
            .file("node_modules/above/index.js", "module.exports = 'secret';");
        symlink("../outside.js", run.folder().join("app/link.js")).unwrap();
        symlink(&absolute, run.folder().join("app/far.js")).unwrap();
        symlink("..", run.folder().join("app/up")).unwrap();
        run.finish().assert_status(2).assert_stderr("the script's own folder");
    }
}

#[test]
fn json_outside_a_package_needs_a_granted_folder_however_it_is_named() {
    for specifier in ["./login.json", "./alias.js", "package/login.json"] {
        let run = importing(specifier).file("app/login.json", STATE).file("app/node_modules/other", "");
        symlink("login.json", run.folder().join("app/alias.js")).unwrap();
        symlink("..", run.folder().join("app/node_modules/package")).unwrap();
        run.finish().assert_status(3).assert_stderr("--dir");
    }
    let granted = importing("../data.json").file("data.json", "\u{feff}[1]").args(["--dir", "."]);
    assert_eq!(granted.finish().value(), json!([1]));
    importing("./.env").file("app/.env", "KEY=secret").finish().assert_status(2).assert_stderr("only JavaScript");
}

#[test]
fn the_runs_own_files_cannot_be_imported() {
    for state in ["login.json", "node_modules/a/login.json"] {
        let path = format!("app/{state}");
        let run = importing(&format!("./{state}")).file(&path, STATE).args(["--dir", ".", "--state", &path]);
        assert!(!run.finish().assert_status(3).stderr.contains("secret"));
    }
}

#[tokio::test]
async fn a_script_that_is_in_no_file_imports_built_ins_only() {
    let (host, limits) = (host(), Limits::default());
    let sent = Script::from_bytes("import './Cargo.toml';".into()).unwrap();
    let error = host.prepare(&sent, &limits).await.unwrap_err();
    assert!(error.code == Code::Invalid && error.message.contains("built-in modules only"), "{error}");
    host.prepare(&Script::javascript("import 'node:path'; import 'playwright';"), &limits).await.unwrap();
}
