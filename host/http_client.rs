//! What the host's two HTTP clients, a script's and the model's, have in common.

use std::error::Error;

use reqwest::{Client, ClientBuilder, redirect};
use url::Url;

/// Starts a client for URLs of `url`'s scheme. It follows no redirect, which could lead to a server that nobody allowed.
pub(crate) fn builder(url: &Url) -> ClientBuilder {
    // This fails only if a provider is installed already, which serves as well.
    #[expect(deprecated, reason = "the post-quantum provider needs a large C library to be built")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder().redirect(redirect::Policy::none());
    // Loading the system's certificates is slow.
    if url.scheme() == "https" { builder } else { builder.tls_certs_only([]) }
}

pub(crate) fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a dyn Error {
    error.source().map_or(error, root_cause)
}
