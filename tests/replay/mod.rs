//! What is made of a trace: replays and reports.

mod report;
mod runs;
