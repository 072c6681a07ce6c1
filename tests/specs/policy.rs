//! Tests are guests like any other.

use super::{IMPORTS, assert_tally, spec};
use crate::support::{Run, Site};

#[test]
fn a_test_can_assert_a_denial_and_the_site_sees_nothing() {
    let (readable, other) = (Site::pages(&[("/", "<button>Pay</button>")]), Site::at("127.0.0.2").pages(&[]));
    let source = format!(
        "test('is held to its policy', async ({{ page }}) => {{
            await expect(page.goto({other:?})).toBeDenied('--allow');
            await expect(page.goto('/')).not.toBeDenied();
            await expect(() => page.getByRole('button').click()).toBeDenied();
            await expect(page.evaluate('1')).rejects.toMatchObject({{ code: 'denied' }});
        }});
        test('another failure is no denial', () => expect(Promise.reject(new Error('denied'))).toBeDenied());
        test('success is no denial', () => expect(Promise.resolve()).toBeDenied());",
        other = other.url("/"),
    );
    let run = spec(&source).file("policy.toml", format!("allow-read = [{:?}]", readable.host()));
    let finished = run.args(["--policy", "policy.toml", "--base-url", &readable.url("/")]).finish();
    assert_tally(&finished, "1 passed, 2 failed");
    finished.assert_stderr("ok    shop.spec.ts › is held").assert_stderr("it was allowed");
    other.assert_untouched();
}

#[test]
fn a_spec_imports_from_its_project_and_no_further() {
    let importing = |path: &str| format!("{IMPORTS} import {path:?}; test('a', () => {{}});");
    let finished = Run::new(["test", "shop/tests"])
        .file("outside.js", "")
        .file("shop/package.json", "{}")
        .file("shop/inside.js", "")
        .file("shop/tests/in.spec.js", importing("../inside.js"))
        .file("shop/tests/out.spec.js", importing("../../outside.js"))
        .finish();
    assert_tally(&finished, "1 passed, 1 failed");
    finished.assert_stderr("cannot import \"../../outside.js\"");
}

#[test]
fn the_aliases_of_a_tsconfig_lead_only_into_the_project() {
    let importing = |path: &str| format!("{IMPORTS} import {path:?}; test('a', () => {{}});");
    let aliases =
        r#"{ "compilerOptions": { "baseUrl": "src", "paths": { "@/*": ["pages/*"], "up": ["../../outside"], } } }"#;
    let finished = Run::new(["test", "shop"])
        .file("outside.js", "")
        .file("shop/tsconfig.json", format!("// Comments are allowed.\n{aliases}"))
        .file("shop/src/pages/cart.ts", "")
        .file("shop/alias.spec.ts", importing("@/cart"))
        .file("shop/base.spec.ts", importing("pages/cart"))
        .file("shop/out.spec.ts", importing("up"))
        .finish();
    assert_tally(&finished, "2 passed, 1 failed");
    finished.assert_stderr("cannot import \"up\"");
}

#[test]
fn no_test_sees_what_another_left() {
    let source = "let runs = 0; for (const name of 'abc') test(name, () => expect(++runs).toBe(1));";
    assert_tally(&spec(source).args(["--jobs", "1"]).finish(), "3 passed, 0 failed");
}
