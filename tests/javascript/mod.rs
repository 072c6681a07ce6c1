//! Tests: javascript.
