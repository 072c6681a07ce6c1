//! Caps on a run.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use crate::Limits;

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Time for one run, as 90 (seconds), 500ms or 2m [default: 10m]
    #[arg(long, value_name = "TIME", value_parser = time)]
    timeout: Option<Duration>,
    /// Time that the script may spend computing [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = time)]
    cpu: Option<Duration>,
    /// The script's memory, as 64 (MiB), 512KiB or 1GiB [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| size(text, 1 << 20))]
    memory: Option<usize>,
    /// Tabs open at once [default: 32]
    #[arg(long, value_name = "N")]
    max_tabs: Option<NonZeroUsize>,
    /// The script with its imports, as 1000 (bytes) or 2MiB [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    max_script: Option<usize>,
    /// The result, as JSON [default: 16MiB]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    max_result: Option<usize>,
    /// All that the script logs [default: 8MiB]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    max_log: Option<usize>,
    /// All that the script writes to files, and any one file that it reads [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    max_files: Option<usize>,
}

impl LimitFlags {
    pub fn to_limits(&self) -> Limits {
        self.over(Limits::default())
    }

    /// The limits that were given, and `usual` for the rest.
    pub fn over(&self, usual: Limits) -> Limits {
        Limits {
            timeout: self.timeout.unwrap_or(usual.timeout),
            cpu: self.cpu.unwrap_or(usual.cpu),
            memory: self.memory.unwrap_or(usual.memory),
            max_tabs: self.max_tabs.map_or(usual.max_tabs, NonZeroUsize::get),
            script_bytes: self.max_script.unwrap_or(usual.script_bytes),
            result_bytes: self.max_result.unwrap_or(usual.result_bytes),
            log_bytes: self.max_log.unwrap_or(usual.log_bytes),
            file_bytes: self.max_files.map_or(usual.file_bytes, |bytes| bytes as u64),
        }
    }
}

/// Reads seconds, or a time with its unit.
pub fn time(text: &str) -> Result<Duration> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds)?,
        Err(_) => humantime::parse_duration(&text.to_lowercase())?,
    };
    ensure!(!time.is_zero(), "it must be more than zero");
    Ok(time)
}

/// Reads bytes, or a size with its unit.
pub fn bytes(text: &str) -> Result<usize> {
    size(text, 1)
}

fn size(text: &str, bare_unit: usize) -> Result<usize> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number: f64 = number.trim().parse().ok().context("it must be a size such as 64MiB")?;
    let unit = match unit.to_lowercase().as_str() {
        "" => bare_unit,
        "b" => 1,
        "k" | "kib" => 1 << 10,
        "m" | "mib" => 1 << 20,
        "g" | "gib" => 1 << 30,
        "kb" => 1_000,
        "mb" => 1_000_000,
        "gb" => 1_000_000_000,
        _ => bail!("its unit must be B, KiB, MiB, GiB, kB, MB or GB"),
    };
    let size = (number * unit as f64) as usize;
    ensure!(size > 0, "it must be more than zero");
    Ok(size)
}
