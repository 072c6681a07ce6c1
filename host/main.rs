//! The `tabwarden` program.

fn main() {}
