//! The README's script, run as the README says.

use crate::support::{Run, repo};

#[test]
fn the_readmes_script_finds_teas_in_the_example_shop() {
    let readme = std::fs::read_to_string(repo("README.md")).unwrap();
    let script = readme.split("```ts\n").nth(1).unwrap().split("```").next().unwrap();
    let run = Run::new(["run", "flow.ts", "--input", r#"{"shop": "/"}"#, "--serve"]).arg(repo("examples/shop/site"));
    let teas = run.file("flow.ts", script).finish().value();
    let teas = teas.as_array().unwrap();
    assert!(!teas.is_empty());
    assert!(teas.iter().all(|tea| tea["name"].is_string() && tea["price"].as_str().unwrap().starts_with('$')));
}
