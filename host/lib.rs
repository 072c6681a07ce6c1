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

#![cfg_attr(
    not(all(feature = "serve", feature = "queue")),
    allow(
        dead_code,
        unused_imports,
        reason = "the program uses more of the library than embedders do; the full build finds what is dead"
    )
)]

mod browser;
#[cfg(feature = "cli")]
mod cli;
pub mod command;
mod guest;
mod host;
mod http_client;
mod limits;
mod model;
mod network;
mod policy;
#[cfg(feature = "serve")]
mod serve;
mod session;
mod unix;

pub use async_trait::async_trait;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use command::{Command, Error, Reply, Result};
pub use guest::Script;
pub use host::{Host, HostBuilder};
pub use limits::Limits;
pub use model::Model;
pub use policy::{Answer, Approver, Policy, Question, Site};
pub use session::{Session, SessionBuilder};
pub use url::Url;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
