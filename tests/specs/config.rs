//! `playwright.config` files. `parity` checks what the honoured keys mean.

use super::{IMPORTS, assert_tally, spec};
use crate::support::{Run, Site};

fn configured(source: &str, config: &str) -> Run {
    let imports = "import { defineConfig, devices } from '@playwright/test';";
    spec(source).file("playwright.config.ts", format!("{imports} export default defineConfig({config});"))
}

#[test]
fn a_config_grants_nothing_and_starts_nothing() {
    let site = Site::pages(&[("/", "<title>Tea</title>")]);
    let config = format!("{{ use: {{ baseURL: {:?} }}, webServer: {{ command: 'touch started' }} }}", site.url("/"));
    let run = || configured("test('a', ({ page }) => page.goto('/'));", &config).args(["--out", "out"]);
    let denied = run().finish();
    assert_tally(&denied, "0 passed, 1 failed");
    assert!(!denied.assert_stderr("webServer is never started").folder().join("started").exists());
    site.assert_untouched();
    assert_tally(&run().allow(&site).finish(), "1 passed, 0 failed");
}

#[test]
fn flags_win() {
    let source = "test('a', ({ baseURL }, { timeout, retry }) => {
        expect([baseURL, timeout, retry]).toEqual(['http://flag.test', 70_000, 1]);
    });";
    let run = configured(source, "{ timeout: 90_000, retries: 0, use: { baseURL: 'http://config.test' } }");
    let flags = ["--base-url", "http://flag.test", "--test-timeout", "70s", "--retries", "1", "--out", "out"];
    assert_tally(&run.args(flags).finish(), "1 passed, 0 failed");
}

#[test]
fn the_usual_config_runs_on_chromium_and_says_what_it_leaves() {
    let config = "{ reporter: 'html', forbidOnly: !!process.env.CI, use: { trace: 'on-first-retry' }, projects: [
        { name: 'chromium', use: { ...devices['Desktop Chrome'] } },
        { name: 'firefox', use: { ...devices['Desktop Firefox'] } },
    ] }";
    let finished = configured("test('a', () => {});", config).finish();
    assert_tally(&finished, "1 passed, 0 failed");
    finished.assert_stderr("[chromium] shop.spec.ts › a").assert_stderr("no effect from reporter, use.trace");
    finished.assert_stderr("not Chromium's: firefox");
    configured("", config).args(["--project", "firefox"]).finish().assert_status(2).assert_stderr("Chromium alone");
}

#[test]
fn the_context_that_is_opened_ahead_serves_only_a_test_with_the_configs_device() {
    let source = "const width = async (page) => (await page.screenshot()).readUInt32BE(16);
        test('narrow', async ({ page }) => expect(await width(page)).toBe(300));
        test.describe(() => {
            test.use({ viewport: null });
            test('wide', async ({ page }) => expect(await width(page)).toBe(1280));
        });";
    let config = "{ fullyParallel: true, use: { viewport: { width: 300, height: 200 } } }";
    let run = || configured(source, config).file("fixtures/index.html", "");
    assert_tally(&run().finish(), "2 passed, 0 failed");
    assert_tally(&run().args(["--grep", "narrow", "--max-tabs", "1"]).finish(), "1 passed, 0 failed");
}

#[test]
fn what_would_change_results_is_refused() {
    for (config, message) in [
        ("{ globalSetup: './seed.ts' }", "does not offer globalSetup"),
        ("{ expect: { tiemout: 5 } }", "does not offer expect.tiemout"),
        ("{ testDir: '..' }", "testDir lies outside"),
        ("{ use: { locale: () => 'de' } }", "locale must be plain data"),
        ("{ forbidOnly: true }", "forbidOnly"),
    ] {
        configured("test.only('a', () => {});", config).finish().assert_status(2).assert_stderr(message);
    }
    let unread = configured("test('a', () => {});", "{ globalSetup: './seed.ts' }").arg("--no-config");
    assert_tally(&unread.finish(), "1 passed, 0 failed");
}

#[test]
fn a_project_runs_after_those_it_depends_on_if_they_pass() {
    let config = "{ projects: [{ name: 'shop', dependencies: ['seed'] }, { name: 'seed', testMatch: /seed\\.js/ }] }";
    let run = |seed: &str| {
        let test = "import fs from 'fs'; test('a', () => expect(fs.readFileSync('out/stock', 'utf8')).toBe('tea'));";
        let seed = format!("{IMPORTS} import fs from 'fs'; test('seeds', () => {seed});");
        configured(test, config).file("seed.js", seed).args(["shop.spec.ts", "--dir", ".", "--out", "out"]).finish()
    };
    assert_tally(&run("fs.writeFileSync('out/stock', 'tea')"), "2 passed, 0 failed");
    assert_tally(&run("expect(1).toBe(2)"), "0 passed, 1 failed, 1 skipped");
}
