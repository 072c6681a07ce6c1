//! The MCP and HTTP front ends.
