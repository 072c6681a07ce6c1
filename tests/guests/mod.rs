//! Tests: guests.
