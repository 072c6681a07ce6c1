//! Parses selectors.
