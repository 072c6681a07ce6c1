//! Rows on other machines, through NATS JetStream.
