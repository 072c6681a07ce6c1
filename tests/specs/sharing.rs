//! Tests that share an instance keep their own limits, results and screenshots. `parity` checks what they share.

use std::fs;

use super::{assert_tally, spec};

#[test]
fn limits_start_again_for_each_test_and_end_only_that_one() {
    let source = "test.beforeAll(() => {});
        for (const name of 'abc') test(name, () => console.log(name.repeat(600)));
        test('spins', () => { for (;;); });
        test('goes on', () => {});";
    let finished = spec(source).args(["--max-log", "1000", "--cpu", "2s"]).finish();
    assert_tally(&finished, "4 passed, 1 failed");
    finished.assert_stderr("FAIL  shop.spec.ts › spins").assert_stderr("--cpu");
}

#[test]
fn a_shared_page_is_pictured_before_it_is_closed_and_replays() {
    let source = "test.describe.configure({ mode: 'serial' });
        let page;
        test.beforeAll(async ({ browser }) => { page = await browser.newPage(); });
        test.afterAll(() => page.close());
        test('opens', () => page.goto('/'));
        test('reads', async () => expect(await page.title()).toBe('Coffee'));
        test('pays', () => {});";
    let run = spec(source).file("fixtures/index.html", "<title>Tea</title>");
    let recorded = run.args(["--trace", "traces", "--out", "out"]).finish();
    assert_tally(&recorded, "1 passed, 1 failed, 1 skipped");
    recorded.assert_stderr("out/shop-spec-ts-reads-");

    let replayed = spec(source).browser("/nonexistent").arg("--replay").arg(recorded.folder().join("traces")).finish();
    assert_tally(&replayed, "1 passed, 1 failed, 1 skipped");
    replayed.assert_stderr("Received: \"Tea\"");
}

#[test]
fn attachments_are_kept_only_in_a_granted_folder() {
    let source = "test('a', async ({}, info) => {
        await info.attach('../the bill', { body: '{}', contentType: 'application/json' });
        expect(() => info.outputPath('../other')).toThrow('outside');
    });";
    let kept = spec(source).args(["--out", "out"]).finish();
    let path = kept.stderr.lines().find_map(|line| line.trim().strip_prefix("attachment: ")).unwrap();
    assert!(path.starts_with("out/shop-spec-ts-a-") && path.ends_with("the-bill.json"), "{kept}");
    assert_eq!(fs::read_to_string(kept.assert_status(0).folder().join(path)).unwrap(), "{}");

    let lost = spec(source).finish();
    assert_eq!(lost.assert_status(0).assert_stderr("is not kept").folder().read_dir().unwrap().count(), 1);
}
