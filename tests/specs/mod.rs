//! `tabwarden test`: what it finds, how specs behave, and what it reports.

mod components;
mod config;
mod failures;
mod finding;
mod parity;
mod policy;
mod replay;
mod sharing;

use crate::support::{Finished, Run};

const IMPORTS: &str = "import { expect, test } from '@playwright/test';";

/// `tabwarden test` in a project whose one spec file has `source` from its first line on.
fn spec(source: &str) -> Run {
    Run::new(["test"]).file("shop.spec.ts", format!("{IMPORTS} {source}"))
}

#[track_caller]
fn assert_tally(finished: &Finished, tally: &str) {
    assert!(finished.stdout == format!("{tally}\n"), "expected {tally:?} from {finished}");
    finished.assert_status(if tally.contains(" 0 failed") { 0 } else { 1 });
}
