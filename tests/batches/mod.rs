//! Tests: batches.
