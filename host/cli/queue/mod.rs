//! Rows on other machines, through NATS JetStream.
//!
//! A work queue hands out the rows, perhaps more than once. What keeps a row from acting twice is its record in a
//! second stream, which changes only by compare-and-set: from nothing, to acting, to ended.

mod collect;
mod connect;
mod files;
mod lease;
mod messages;
mod store;
mod work;

pub use collect::collect;
pub use connect::NatsFlags;
pub use files::Delivery;
pub use messages::{Id, Manifest, NO_LIMITS};
pub use store::Queue;
pub use work::Workshop;

use anyhow::{Result, ensure};

use crate::Policy;

/// Refuses a grant that would silently be a denial.
pub fn refuse_questions(policy: &Policy) -> Result<()> {
    ensure!(policy.ask.is_empty(), "--ask cannot be used, since nobody can be asked on a worker");
    Ok(())
}
