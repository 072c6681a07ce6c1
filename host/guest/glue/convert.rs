//! Turns the vocabulary's values into the WIT's, which have the same shape.

use crate::command::{self, Bytes, Outcome};
use crate::guest::bindings::types;

/// As [`Into`], but it reaches into lists and options.
pub(super) trait Convert<T> {
    fn convert(self) -> T;
}

impl<A: Convert<B>, B> Convert<Option<B>> for Option<A> {
    fn convert(self) -> Option<B> {
        self.map(A::convert)
    }
}

impl<A: Convert<B>, B> Convert<Vec<B>> for Vec<A> {
    fn convert(self) -> Vec<B> {
        self.into_iter().map(A::convert).collect()
    }
}

impl Convert<Vec<u8>> for Bytes {
    fn convert(self) -> Vec<u8> {
        self.0
    }
}

impl Convert<types::Error> for command::Error {
    fn convert(self) -> types::Error {
        let outcome = match self.outcome {
            Outcome::NotStarted => types::Outcome::NotStarted,
            Outcome::Completed => types::Outcome::Completed,
            Outcome::Unknown => types::Outcome::Unknown,
        };
        types::Error { code: self.code.to_string(), message: self.message, outcome }
    }
}

macro_rules! unchanged {
    ($($type:ty),*) => {$(
        impl Convert<$type> for $type {
            fn convert(self) -> Self {
                self
            }
        }
    )*};
}

unchanged!(bool, u16, u32, f64, String, (String, String));

macro_rules! records {
    ($($from:ty => $to:path { $($field:ident),* })*) => {$(
        impl Convert<$to> for $from {
            fn convert(self) -> $to {
                $to { $($field: self.$field.convert()),* }
            }
        }
    )*};
}

records! {
    command::Rect => types::Rect { x, y, width, height }
    command::Matches => types::Matches { count, values }
    command::Excerpt => types::Excerpt { text, length, next_offset }
    command::Link => types::Link { text, href }
    command::Table => types::Table { caption, headers, rows }
    command::Form => types::Form { fields, errors }
    command::Field => types::Field {
        label, id, name, kind, value, checked, disabled, read_only, required, visible, invalid, error, placeholder
    }
    command::Navigated => types::Navigated { url, response }
    command::Request => types::Request { id, tab, frame, url, method, resource_type, headers, body, redirected_from }
    command::Response => types::Response { request, status, status_text, headers }
    command::Fetched => types::Fetched { url, status, status_text, headers, body }
    command::ContextInfo => types::ContextInfo { id, active, tabs, active_tab, base_url }
    command::TabInfo => types::TabInfo { id, context, url, title, active, opener, dialog }
    command::FrameInfo => types::FrameInfo { id, parent, url, name }
    command::Dialog => types::Dialog { kind, message, default_value }
    command::Cookie => types::Cookie {
        name, value, url, domain, path, expires, http_only, secure, same_site, partition_key
    }
    types::Cookie => command::Cookie {
        name, value, url, domain, path, expires, http_only, secure, same_site, partition_key
    }
    crate::guest::bindings::input::Choice => command::Choice { value_or_label, value, label, index }
}
