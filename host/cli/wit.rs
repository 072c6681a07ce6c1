//! `tabwarden wit`

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;

macro_rules! join_files {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../wit/", $name, ".wit")), "\n"),*) };
}

/// The files of `wit/` as one document. The first has the `package` line.
pub const WIT: &str = join_files!(
    "world" "types" "pending" "read" "navigate" "input" "eval" "cookies" "files" "model" "events" "log" "util" "tests"
);

/// Print the interface that scripts are built against, in WIT
#[derive(Args)]
#[command(after_help = "Example:\n  tabwarden wit > tabwarden.wit")]
pub struct Wit {}

impl Wit {
    pub async fn execute(self) -> Result<()> {
        Ok(io::stdout().write_all(WIT.as_bytes())?)
    }
}
