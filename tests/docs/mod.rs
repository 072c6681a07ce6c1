//! Keeps the manual true: follows each page as a reader would. CONTRIBUTING.md says how each kind of block is checked.

mod help;
mod page;
mod shell;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Deserializer, Value};

use self::page::{Block, Page};
use self::shell::Shell;

/// A block with one of these builds for minutes, or needs a person or another product. Its commands are only parsed.
const CANNOT_RUN: &[&str] = &[
    "cargo ",
    "make demo",
    "make bench",
    "benches/",
    "build.sh",
    "tabwarden login",
    "--proxy",
    "claude mcp",
    "llama-server",
];

#[test]
fn every_example_works() {
    let broken = Vec::from_iter(Page::all().iter().filter_map(first_broken_block));
    assert!(broken.is_empty(), "these examples do not work, for the reasons above: {broken:#?}");
}

fn first_broken_block(page: &Page) -> Option<String> {
    let mut shell = Shell::start();
    let is_broken = |block: &Block| catch_unwind(AssertUnwindSafe(|| check(block, page, &mut shell))).is_err();
    page.blocks().into_iter().find(is_broken).map(|block| format!("{}:{}", page.path.display(), block.line))
}

fn check(block: &Block, page: &Page, shell: &mut Shell) {
    if let Some(name) = block.file_name() {
        let is_used = |later: &Block| later.line > block.line && later.is_shell() && later.text.contains(name);
        assert!(page.blocks().iter().any(is_used), "no later command uses {name}");
        return shell.save(name, &block.text);
    }
    if let Some(source) = block.source() {
        let unindented = |text: &str| Vec::from_iter(text.lines().map(str::trim)).join("\n");
        let whole = fs::read_to_string(page.resolve(source)).unwrap();
        return assert!(unindented(&whole).contains(&unindented(&block.text)), "this is no longer in {source}");
    }
    match block.language.as_str() {
        _ if block.is_shell() && CANNOT_RUN.iter().any(|words| block.text.contains(words)) => {
            block.commands().iter().for_each(|(command, _)| help::assert_parses(command));
        }
        _ if block.is_shell() => block.commands().iter().for_each(|(command, shown)| shell.run(command, shown)),
        "js" | "ts" => {
            shell.save("example.ts", &as_script(&block.text));
            shell.run("tabwarden run example.ts --allow shop.example.com --allow-model", &[]);
        }
        "json" => Deserializer::from_str(&block.text).into_iter::<Value>().for_each(|value| _ = value.unwrap()),
        // The library includes that page, so these are doctests.
        "rust" | "rust,no_run" if page.path.ends_with("embedding.md") => {}
        "text" => assert!(!block.text.lines().any(|line| line.starts_with("tabwarden ")), "a command needs `sh`"),
        other => panic!("nothing checks this block, whose language is {other:?}"),
    }
}

/// A fragment gets a `page` that shows the shop.
fn as_script(code: &str) -> String {
    if code.lines().any(|line| line.starts_with("import ") || line.starts_with("export ")) {
        return code.to_owned();
    }
    format!("export default async ({{ page, context }}) => {{ await page.goto('https://shop.example.com');\n{code} }};")
}

#[test]
fn every_link_leads_somewhere() {
    for page in Page::all() {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.resolve(file) };
            let is_there = target.exists() && (anchor.is_empty() || Page::read(target).has_anchor(anchor));
            assert!(is_there, "{} links to {link}", page.path.display());
        }
    }
}
