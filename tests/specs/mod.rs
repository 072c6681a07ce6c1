//! Tests: specs.
