//! Who may call: the token, and the checks that keep web pages out.

use std::borrow::Cow;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderName, StatusCode, header};
use percent_encoding::percent_decode_str;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::command::{Code, Error};

pub(super) struct Guard {
    /// Digests are all of one length, so comparing them does not give the token's away.
    token_digest: [u8; 32],
    hosts: Vec<String>,
}

impl Guard {
    pub fn new(token: &str, hosts: Vec<String>) -> Self {
        Self { token_digest: Sha256::digest(token).into(), hosts }
    }

    /// Lets a request in, with the token taken out of its path.
    pub fn admit(&self, request: &mut Request) -> Result<(), (StatusCode, Error)> {
        let forbidden = |error: Error| Err((StatusCode::FORBIDDEN, error));
        let host = text_of(request, header::HOST).unwrap_or_default();
        if !self.is_own(&host) {
            let error = Error::new(Code::Denied, format!("this server does not answer to the host {host:?}"));
            return forbidden(error.note("to allow a name: --allow-host NAME"));
        }
        // The server has no pages, so any other origin is some other site's script.
        let is_same = |origin: &str| origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(&host));
        if let Some(origin) = text_of(request, header::ORIGIN).filter(|origin| !is_same(origin)) {
            return forbidden(Error::new(Code::Denied, format!("pages of {origin:?} may not call this server")));
        }

        let in_path = request.uri().path().strip_prefix('/').and_then(|path| path.split_once('/'));
        let in_path = in_path.filter(|(first, _)| self.is_token(&Cow::from(percent_decode_str(first))));
        if let Some(uri) = in_path.and_then(|(_, rest)| format!("/{rest}").parse().ok()) {
            *request.uri_mut() = uri;
            return Ok(());
        }
        let authorization = text_of(request, header::AUTHORIZATION).unwrap_or_default();
        match authorization.split_once(' ') {
            Some((scheme, token))
                if scheme.eq_ignore_ascii_case("bearer") && self.is_token(token.trim().as_bytes()) =>
            {
                Ok(())
            }
            _ => {
                let error = Error::new(Code::Denied, "the token is missing or wrong")
                    .note("send it as \"Authorization: Bearer TOKEN\", or as the first segment of the path");
                Err((StatusCode::UNAUTHORIZED, error))
            }
        }
    }

    fn is_token(&self, given: &[u8]) -> bool {
        Sha256::digest(given).ct_eq(&self.token_digest).into()
    }

    /// A page can point a name of its own at this server, but not an address or `localhost`.
    fn is_own(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| match url::Host::parse(authority.host()) {
            Ok(url::Host::Domain(name)) => {
                name == "localhost" || self.hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(&name))
            }
            address => address.is_ok(),
        })
    }
}

fn text_of(request: &Request, name: HeaderName) -> Option<String> {
    request.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}
