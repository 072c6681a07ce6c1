//! What a failure shows, and what can never pass.

use std::fs;

use super::{assert_tally, spec};

const PAGE: &str = "<h1>Tea</h1><button disabled>Pay</button>";

#[test]
fn a_failure_shows_both_values_the_line_and_a_screenshot_that_is_kept() {
    let source = "test('title', async ({ page }) => {
        await page.goto('/');
        await test.step('look', () => expect(page.locator('h1')).toHaveText('Coffee', { timeout: 50 }));
    });";
    let run = spec(source).file("fixtures/index.html", PAGE);
    let temporary = run.folder().to_owned();
    let finished = run.env("TMPDIR", &temporary).finish();
    assert_tally(&finished, "0 passed, 1 failed");
    for shown in ["Expected: \"Coffee\"", "Received: \"Tea\"", "at shop.spec.ts:3", "3 | await test.step", "step: look"]
    {
        finished.assert_stderr(shown);
    }
    assert_eq!(finished.stderr.matches("at shop.spec.ts:3").count(), 1, "{finished}");
    let path = finished.stderr.lines().find_map(|line| line.trim().strip_prefix("screenshot: ")).unwrap();
    assert!(path.starts_with(temporary.to_str().unwrap()) && fs::read(path).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_timeout_says_what_was_awaited_and_cleans_up() {
    let source = "test.afterEach(({}, info) => console.log('ended as', info.status));
    test('pay', async ({ page }) => {
        await page.goto('/');
        test.setTimeout(test.info().duration + 500);
        await page.getByRole('button').click();
    });";
    let finished = spec(source).file("fixtures/index.html", PAGE).args(["--out", "out"]).finish();
    assert_tally(&finished, "0 passed, 1 failed");
    finished.assert_stderr("timed out").assert_stderr("at shop.spec.ts:5").assert_stderr("/out/shop-spec-ts-pay-");
    finished.assert_stderr("ended as ");
}

#[test]
fn no_way_of_ending_early_passes() {
    let source = "
        test('exits', () => process.exit(0));
        test('spins', () => { for (;;); });
        test('hangs', () => new Promise(() => {}));
        test('drops a rejection', () => { Promise.reject(new Error('dropped')); });
        test('lacks an await', () => { expect.poll(() => 1, { timeout: 20 }).toBe(2); });
        test('is not offered', () => expect('a').toMatchSnapshot());";
    let finished = spec(source).args(["--test-timeout", "500ms", "--cpu", "2s"]).finish();
    assert_tally(&finished, "0 passed, 6 failed");
    finished.assert_stderr("exited").assert_stderr("--cpu").assert_stderr("does not offer expect().toMatchSnapshot");
}

#[test]
fn text_stays_text_in_junit_and_at_the_terminal() {
    let source =
        r#"test('<a b="c">&\u001b[2J', () => { console.log(']]></x>\nok'); throw new Error('</failure>\0'); });"#;
    let finished = spec(source).args(["--junit", "reports/junit.xml"]).finish();
    let xml = fs::read_to_string(finished.assert_status(1).folder().join("reports/junit.xml")).unwrap();
    assert!(xml.contains(r#"<testcase name="&lt;a b=&quot;c&quot;&gt;&amp;"#), "{xml}");
    assert!(xml.contains(r#"tests="1" failures="1""#) && xml.contains("]]&gt;&lt;/x&gt;"), "{xml}");
    assert_eq!(xml.matches("</failure>").count(), 1);
    assert!(!(xml + &finished.stderr).contains(['\x1b', '\0']) && !finished.stderr.contains("\nok"), "{finished}");
}

#[test]
fn junit_never_overwrites_a_spec() {
    let finished = spec("test('a', () => {});").args(["--junit", "shop.spec.ts"]).finish();
    assert!(fs::read_to_string(finished.assert_status(2).folder().join("shop.spec.ts")).unwrap().contains("test("));
}
