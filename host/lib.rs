//! Runs browser scripts that you do not fully trust, in a WebAssembly sandbox, under your policy.

mod browser;
pub mod command;
mod guest;
mod network;
mod policy;
mod session;

pub use command::{Command, Error, Reply, Result};
