//! The progress bar, and all that must get past it on the way to the terminal.

use std::fmt::Write;
use std::sync::LazyLock;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::cli::terminal;

const TEMPLATE: &str = "{wide_bar} {pos}/{len} rows{pace}{msg}";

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
    BAR.set_style(ProgressStyle::with_template(template).expect("the template is well formed").with_key("pace", pace));
    BAR.force_draw();
    BAR.set_draw_target(target);
    BAR.force_draw();
}

/// The rate and the time left, once a row has ended to tell them by.
fn pace(state: &ProgressState, to: &mut dyn Write) {
    let (rate, left) = (state.per_sec(), HumanDuration(state.eta()));
    let _ = match rate {
        1.0.. => write!(to, ", {rate:.1}/s, {left:#} left"),
        _ if rate > 0.0 => write!(to, ", {:.1}/m, {left:#} left", rate * 60.0),
        _ => Ok(()),
    };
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
