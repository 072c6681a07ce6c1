//! The proxy that holds a context's traffic to the policy.
