//! Tests that are recorded, and run again with no browser.

use super::{assert_tally, spec};

const SOURCE: &str = "
    for (const name of ['one', 'two']) test(name, async ({ page, baseURL }) => {
        await page.goto(`${baseURL}/?${Math.random()}`);
        await page.getByRole('button').click();
        await expect(page).toHaveTitle('Paid');
        await expect(page).toHaveURL(/\\?0/);
    });
    test('needs no page', () => expect(Date.now()).toBeGreaterThan(0));";
const PAGE: &str = r#"<button onclick="setTimeout(() => document.title = 'Paid', 100)">Pay</button>"#;

#[test]
fn tests_replay_from_a_trace_each_until_they_ask_for_something_else() {
    let recorded = spec(SOURCE).file("fixtures/index.html", PAGE).args(["--trace", "traces"]).finish();
    assert_tally(&recorded, "3 passed, 0 failed");
    let traces = recorded.folder().join("traces");
    assert_eq!(traces.read_dir().unwrap().count(), 3);

    let replay = |source: &str| spec(source).browser("/nonexistent").arg("--replay").arg(&traces).finish();
    assert_tally(&replay(SOURCE), "3 passed, 0 failed");
    let changed = replay(&SOURCE.replace("'button'", "'link'"));
    assert_tally(&changed, "1 passed, 2 failed");
    changed.assert_stderr("role=link").assert_stderr("role=button");
    replay(&SOURCE.replace("'two'", "'new'")).assert_status(2).assert_stderr("shop.spec.ts › new");
}
