//! The proxy, on a made-up internet that leads to loopback servers.
