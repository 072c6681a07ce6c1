//! The progress bar, and all that must get past it on the way to the terminal.

use std::sync::LazyLock;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::cli::terminal;

const TEMPLATE: &str = "{wide_bar} {pos}/{len} rows, {rate}/s, {eta} left{msg}";

/// It shows only at a terminal.
static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

/// Shows the bar, with `finished` of `total` rows left from before.
pub fn start(finished: u64, total: u64) {
    BAR.set_length(total);
    BAR.set_position(finished);
    BAR.reset_eta();
    show();
}

fn show() {
    draw(TEMPLATE, ProgressDrawTarget::stderr());
}

/// Redraws what is on the terminal with `template`, and draws to `target` from then on.
fn draw(template: &str, target: ProgressDrawTarget) {
    let rate = |state: &ProgressState, to: &mut dyn std::fmt::Write| _ = write!(to, "{:.1}", state.per_sec());
    BAR.set_style(ProgressStyle::with_template(template).expect("the template is well formed").with_key("rate", rate));
    BAR.force_draw();
    BAR.set_draw_target(target);
    BAR.force_draw();
}

pub fn advance(not_done: u64) {
    if not_done > 0 {
        BAR.set_message(format!(", {not_done} not done"));
    }
    BAR.inc(1);
}

pub fn end() {
    BAR.finish_and_clear();
}

/// Prints a line to stderr, above the bar.
pub fn print(text: &str) {
    above(|| terminal::print(text));
}

/// Takes the bar away while `write` writes.
pub fn above<T>(write: impl FnOnce() -> T) -> T {
    BAR.suspend(write)
}

/// Takes the bar away until the result is dropped.
pub fn hide() -> impl Drop {
    struct Hidden;
    impl Drop for Hidden {
        fn drop(&mut self) {
            show();
        }
    }
    draw("", ProgressDrawTarget::hidden());
    Hidden
}
