//! `--rate`: an even pace, with no bursts.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::sync::Mutex;
use tokio::time::Instant;

pub struct Pace {
    gap: Option<Duration>,
    last_start: Mutex<Option<Instant>>,
}

impl Pace {
    pub fn new(gap: Option<Duration>) -> Self {
        Self { gap, last_start: Mutex::default() }
    }

    /// Waits until another run may start. Callers go in the order that they came.
    pub async fn wait(&self) {
        let Some(gap) = self.gap else { return };
        let mut last_start = self.last_start.lock().await;
        if let Some(last) = *last_start {
            tokio::time::sleep(gap.saturating_sub(last.elapsed())).await;
        }
        *last_start = Some(Instant::now());
    }

    /// Reads a rate such as `2`, `30/m` or `500/hour`, as the time between two starts.
    pub fn parse_gap(rate: &str) -> Result<Duration> {
        let (count, unit) = rate.split_once('/').unwrap_or((rate, "s"));
        let seconds = match unit.trim().to_lowercase().as_str() {
            "s" | "sec" | "second" => 1.0,
            "m" | "min" | "minute" => 60.0,
            "h" | "hour" => 3600.0,
            _ => bail!("its unit must be /s, /m or /h"),
        };
        let count = count.trim().parse().ok().filter(|count: &f64| count.is_finite());
        count
            .and_then(|count| Duration::try_from_secs_f64(seconds / count).ok())
            .context("it must be more than zero, as in 2 or 30/m")
    }
}
