//! The rule about repeats: a row may run again only if it has not acted, or if the user says that is harmless.

use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::verdict::Verdict;
use crate::command::Code;

/// A browser that dies is seldom the fault of the rows in it, so they get this many more attempts for that.
const ATTEMPTS_FOR_CRASHES: u32 = 2;
const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(Args, Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Repeats {
    /// Run a failed row again up to N times, unless it has sent input, eval or a request
    #[arg(long, value_name = "N", default_value_t = 0, requires = "each")]
    retries: u32,
    /// Acting twice on a row is harmless, so retry and resume even one that has acted
    #[arg(long, requires = "each")]
    idempotent: bool,
}

/// One run of the script on a row.
pub struct Attempt {
    pub result: crate::Result<Value>,
    /// Whether it sent any input, eval or request.
    pub acted: bool,
}

impl Repeats {
    pub fn may_run(self, acted: bool) -> bool {
        !acted || self.idempotent
    }

    /// Attempts a row as often as the rule allows. It may have `acted` already, in a process that is gone.
    ///
    /// An error is no fault of the row's, which is left without a result.
    pub async fn settle<F>(self, mut acted: bool, mut attempt: impl FnMut() -> F) -> Result<Verdict>
    where
        F: Future<Output = Result<Attempt>>,
    {
        if !self.may_run(acted) {
            return Ok(Verdict::cut_off());
        }
        let (mut retries, mut crashes, mut wait) = (self.retries, ATTEMPTS_FOR_CRASHES, FIRST_WAIT);
        loop {
            let latest = attempt().await?;
            acted |= latest.acted;
            let error = match latest.result {
                Ok(value) => return Ok(Verdict::Done { value }),
                Err(error) => error,
            };
            let left = if error.code == Code::Browser && crashes > 0 { &mut crashes } else { &mut retries };
            // A denial would only be repeated, or put to the user again.
            if *left == 0 || error.code == Code::Denied || !self.may_run(acted) {
                return Ok(Verdict::of_failure(error, acted));
            }
            *left -= 1;
            tokio::time::sleep(wait).await;
            wait = LONGEST_WAIT.min(wait * 2);
        }
    }
}
