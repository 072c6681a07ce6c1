//! Which tests are found and chosen.

use super::{IMPORTS, assert_tally, spec};
use crate::support::Run;

fn one_test(name: &str) -> String {
    format!("{IMPORTS} test({name:?}, () => expect(1).toBe(1));")
}

fn listed(run: Run) -> Vec<String> {
    run.arg("--list").finish().assert_status(0).stdout.lines().map(String::from).collect()
}

#[test]
fn specs_are_found_by_name_outside_folders_of_tools() {
    let files =
        ["a.test.mjs", "deep/B.Spec.ts", "helper.ts", "node_modules/p/c.spec.js", "target/d.spec.js", ".git/e.spec.js"];
    let run = files.iter().fold(Run::new(["test"]), |run, file| run.file(file, one_test("one")));
    assert_eq!(listed(run.file("app.wasm", "\0asm\x01\0\0\0")), ["a.test.mjs › one", "deep/B.Spec.ts › one"]);
}

#[test]
fn filters_match_titles_and_tags() {
    let source = "test.describe('Cart', () => { test('adds', () => {}); test('pays', { tag: '@slow' }, () => {}); });
                  test('adds up', () => {});";
    assert_eq!(listed(spec(source).args(["--grep", "cart adds$"])), ["shop.spec.ts › Cart › adds"]);
    assert_eq!(listed(spec(source).args(["--grep", "Cart", "--grep-invert", "@slow"])), ["shop.spec.ts › Cart › adds"]);
    spec(source).args(["--grep", "nothing"]).finish().assert_status(1).assert_stderr("no test was found");
}

#[test]
fn only_leaves_out_the_tests_of_every_file() {
    let run = spec("test.describe.only('g', () => { test.only('a', () => {}); test('b', () => {}); });");
    assert_eq!(listed(run.file("other.spec.js", one_test("c"))), ["shop.spec.ts › g › a"]);
}

#[test]
fn no_test_or_no_such_path_is_an_error() {
    Run::new(["test"]).finish().assert_status(1).assert_stderr("no test was found");
    Run::new(["test", "gone.spec.ts"]).finish().assert_status(2).assert_stderr("gone.spec.ts");
}

#[test]
fn a_file_that_cannot_be_loaded_fails_and_the_others_run() {
    let finished = spec("test('a', () => {});")
        .file("syntax.spec.js", "test(")
        .file("twice.spec.js", one_test("same") + "\ntest('same', () => {});")
        .file("unknown.spec.js", format!("{IMPORTS} test('a', ({{ pgae }}) => pgae);"))
        .file("wrapped.spec.ts", "class Cart { @step pay() {} }")
        .finish();
    assert_tally(finished.assert_stderr("does not offer decorators"), "1 passed, 4 failed");
    finished.assert_stderr("syntax.spec.js:1").assert_stderr("at twice.spec.js:2").assert_stderr("\"pgae\"");
}

#[test]
fn each_module_knows_its_folder() {
    let source = "import { here } from './pages/cart.ts'; test('a', () => expect(here()).toBe(`${__dirname}/pages`));";
    let run = spec(source).file("pages/cart.ts", "export const here = () => __dirname;");
    assert_tally(&run.finish(), "1 passed, 0 failed");
}

#[test]
fn a_test_with_no_page_needs_no_browser() {
    assert_tally(&spec("test('a', () => {});").browser("/nonexistent").finish(), "1 passed, 0 failed");
    spec("test('a', ({ page }) => page);").browser("/nonexistent").finish().assert_status(5);
}

#[test]
fn a_plain_script_has_expect_but_declares_no_tests() {
    let expecting = "import { expect } from 'tabwarden';\nexport default () => expect([1]).toEqual([2]);";
    Run::script(expecting).finish().assert_status(1).assert_stderr("Expected: [ 2 ]").assert_stderr("at flow.ts:2");
    Run::script(&one_test("a")).finish().assert_status(1).assert_stderr("tabwarden test");
}
