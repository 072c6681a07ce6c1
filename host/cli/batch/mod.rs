//! Runs one script over many rows.
