//! The gate that every command passes through.
