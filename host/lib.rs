//! Runs browser scripts that you do not fully trust, in a WebAssembly sandbox, under your policy.
//!
//! ```no_run
//! use tabwarden::{Host, Policy, Script};
//!
//! # async fn example() -> tabwarden::Result<()> {
//! let host = Host::builder().build()?;
//! let policy = Policy { allow: vec!["example.com".parse()?], ..Policy::default() };
//! let session = host.session(policy).build()?;
//! let result = host.run(&Script::open("flow.ts")?, &session, &serde_json::json!({ "query": "tea" })).await?;
//! # Ok(())
//! # }
//! ```

mod browser;
pub mod command;
mod guest;
mod host;
mod limits;
mod model;
mod network;
mod policy;
#[cfg(feature = "serve")]
pub mod serve;
mod session;

pub use async_trait::async_trait;
pub use command::{Command, Error, Reply, Result};
pub use guest::{Script, Sequence, TestAttempt, TestCase, TestOutcome};
pub use host::{Host, HostBuilder};
pub use limits::Limits;
pub use model::Model;
pub use policy::{Answer, Approver, Policy, PolicyVersion, Question, Site, printable};
pub use session::{Session, SessionBuilder, read_trace};
pub use url::Url;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
