//! Keeps passwords, cookies and storage out of the trace.
//!
//! Where a secret has its own place in a command or reply, that place is blanked. The secret is also
//! remembered, and struck from any later text that repeats it, such as a URL, a log line or a result.

use std::collections::VecDeque;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use url::form_urlencoded::byte_serialize;

use crate::command::{
    Action, Bytes, Command, Cookie, KeyInput, Reply, RouteAnswer, StorageState, Upload, is_credential,
};

pub(super) const REDACTED: &str = "[redacted]";
/// Striking anything shorter would garble ordinary text, and so give it away.
const SHORTEST_PASSWORD: usize = 4;
const SHORTEST_TOKEN: usize = 6;
/// Of passwords, and of other secrets. Each text in the trace is searched for every one.
const MAX_SECRETS: usize = 1024;
/// Keys whose values are the trace's own words.
const OWN_WORDS: [&str; 9] = ["type", "woken", "op", "kind", "event", "effect", "decision", "code", "outcome"];

/// The text or key that a command types.
pub(super) fn typed_text(command: &Command) -> Option<&str> {
    match command {
        Command::Act { action, .. } | Command::Batch { action, .. } => match action {
            Action::Fill { text, .. } | Action::Type { text, .. } => Some(text),
            _ => None,
        },
        Command::Keyboard { input: KeyInput::Type { text, .. } | KeyInput::Insert { text }, .. } => Some(text),
        _ => None,
    }
}

/// A copy of `command` that is fit for the trace. With `hide_typing`, what it types may be a password.
pub(super) fn without_secrets(command: &Command, hide_typing: bool) -> Command {
    let mut command = command.clone();
    match &mut command {
        Command::Act { action, .. } | Command::Batch { action, .. } => match action {
            Action::Fill { text, .. } | Action::Type { text, .. } if hide_typing => blank(text),
            Action::Press { key, .. } if hide_typing => blank_key(key),
            Action::Upload { files } => {
                for file in files {
                    if let Upload::Content { content, .. } = file {
                        content.0 = REDACTED.into();
                    }
                }
            }
            _ => {}
        },
        Command::Keyboard { input, .. } if hide_typing => match input {
            KeyInput::Type { text, .. } | KeyInput::Insert { text } => blank(text),
            KeyInput::Down { key } | KeyInput::Up { key } | KeyInput::Press { key, .. } => blank_key(key),
        },
        Command::Request { options, .. } => options.body.iter_mut().for_each(|body| body.0 = REDACTED.into()),
        Command::Route { answer: RouteAnswer::Rewrite { body: Some(content), .. }, .. }
        | Command::WriteFile { content, .. } => content.0 = REDACTED.into(),
        Command::AddCookies { cookies, .. } => blank_cookies(cookies),
        Command::NewContext { options } => {
            options.storage_state.iter_mut().for_each(blank_state);
            options
                .extra_http_headers
                .iter_mut()
                .filter(|(name, _)| is_credential(name))
                .for_each(|(_, value)| blank(value));
        }
        _ => {}
    }
    command
}

fn blank(text: &mut String) {
    *text = REDACTED.into();
}

fn blank_key(key: &mut String) {
    if !["Backspace", "Enter", "Escape", "Tab"].contains(&key.as_str()) {
        blank(key);
    }
}

fn blank_cookies(cookies: &mut [Cookie]) {
    cookies.iter_mut().for_each(|cookie| blank(&mut cookie.value));
}

fn blank_state(state: &mut StorageState) {
    blank_cookies(&mut state.cookies);
    for origin in &mut state.origins {
        origin.local_storage.iter_mut().for_each(|item| blank(&mut item.value));
        origin.rest.clear();
    }
}

/// The secrets seen most lately, in each spelling.
#[derive(Default)]
pub(super) struct Secrets {
    passwords: VecDeque<String>,
    tokens: VecDeque<String>,
}

/// The oldest makes room, since a site that renews its token at each request would otherwise outlast the list.
fn remember(known: &mut VecDeque<String>, secret: String) {
    known.retain(|other| *other != secret);
    known.push_front(secret);
    known.truncate(MAX_SECRETS);
}

impl Secrets {
    pub fn learn_password(&mut self, password: &str) {
        // A line feed at the end of typed text is the Enter key.
        let password = password.trim_end_matches('\n');
        if password.chars().count() >= SHORTEST_PASSWORD {
            let in_form: String = byte_serialize(password.as_bytes()).collect();
            let in_json = Value::from(password).to_string();
            let in_json = in_json[1..in_json.len() - 1].to_owned();
            for spelling in [password.to_owned(), in_form.replace('+', "%20"), in_form, in_json] {
                remember(&mut self.passwords, spelling);
            }
        }
    }

    fn learn_token(&mut self, token: &str) {
        if token.len() >= SHORTEST_TOKEN {
            remember(&mut self.tokens, token.to_owned());
        }
    }

    pub fn learn_cookies(&mut self, cookies: &[Cookie]) {
        for Cookie { name, value, .. } in cookies {
            // A short value can be told from ordinary text only beside its name.
            self.learn_token(&if value.len() < SHORTEST_TOKEN { format!("{name}={value}") } else { value.clone() });
        }
    }

    pub fn learn_state(&mut self, state: &StorageState) {
        state.origins.iter().flat_map(|origin| &origin.local_storage).for_each(|item| self.learn_token(&item.value));
        self.learn_cookies(&state.cookies);
    }

    /// Learns and blanks the secrets in `reply`. With `is_secret`, it is a password or a file.
    pub fn take_from(&mut self, mut reply: Reply, is_secret: bool) -> Reply {
        let mut take_password = |text: &mut String| {
            self.learn_password(text);
            blank(text);
        };
        match &mut reply {
            Reply::Text(Some(text)) if is_secret => take_password(text),
            Reply::Matches(matches) if is_secret => matches.values.iter_mut().flatten().for_each(take_password),
            Reply::Bytes(content) if is_secret => content.0 = REDACTED.into(),
            Reply::Cookies(cookies) => {
                self.learn_cookies(cookies);
                blank_cookies(cookies);
            }
            Reply::Storage(state) => {
                self.learn_state(state);
                blank_state(state);
            }
            _ => {}
        }
        reply
    }

    /// Strikes secrets from every text in a line of the trace.
    pub fn scrub_line(&mut self, json: &mut Value) {
        match json {
            Value::String(text) => self.scrub_text(text),
            Value::Array(items) => match &mut items[..] {
                [Value::String(name), Value::String(value)] if is_credential(name) => self.take_header(name, value),
                items => items.iter_mut().for_each(|item| self.scrub_line(item)),
            },
            Value::Object(fields) => {
                // A page's request: its body is how a form sends a password.
                if fields.contains_key("resourceType") && fields.get("body").is_some_and(Value::is_string) {
                    fields["body"] = serde_json::json!(Bytes(REDACTED.into()));
                }
                // A cookie in the script's result, however short its value.
                if ["value", "domain", "httpOnly"].iter().all(|key| fields.contains_key(*key)) {
                    fields["value"] = REDACTED.into();
                }
                for (key, value) in fields {
                    if !(OWN_WORDS.contains(&key.as_str()) && value.as_str().is_some_and(is_own_word)) {
                        self.scrub_line(value);
                    }
                }
            }
            _ => {}
        }
    }

    fn take_header(&mut self, name: &str, value: &mut String) {
        let pairs = if name.eq_ignore_ascii_case("set-cookie") { 1 } else { usize::MAX };
        for pair in value.lines().flat_map(|line| line.split(';').take(pairs)) {
            self.learn_token(pair.trim().split_once(['=', ' ']).map_or(pair, |(_, token)| token));
        }
        blank(value);
    }

    fn scrub_text(&self, text: &mut String) {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [r"(://[^/?#@:\s]*:)[^/?#\s]+@", r#"(?i)<input\s(?:[^>"]|"[^"]*")*>"#, r#"(?i) value="[^"]*""#]
                .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
        });
        // The longest go first, since one secret may be the start of another.
        let mut found: Vec<_> =
            self.passwords.iter().chain(&self.tokens).filter(|secret| text.contains(*secret)).collect();
        found.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        for secret in found {
            *text = text.replace(secret, REDACTED);
        }
        if text.contains('@') || text.contains("<input") {
            let [url_password, input, value] = &*PATTERNS;
            let without_logins = url_password.replace_all(text, format!("${{1}}{REDACTED}@"));
            let without_values = input.replace_all(&without_logins, |tag: &Captures<'_>| {
                let is_password = tag[0].to_ascii_lowercase().contains(r#"type="password""#);
                if is_password {
                    value.replace_all(&tag[0], format!(r#" value="{REDACTED}""#)).into()
                } else {
                    tag[0].to_owned()
                }
            });
            *text = without_values.into_owned();
        }
    }
}

/// Tells the trace's own words from a script's data under a key of the same name.
fn is_own_word(text: &str) -> bool {
    text.len() <= "grant-permissions".len() && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_that_is_renewed_without_end_is_still_struck_and_so_is_one_that_stays() {
        let cookie = |value: String| Cookie { value, ..Cookie::default() };
        let mut secrets = Secrets::default();
        for turn in 0..=2 * MAX_SECRETS {
            secrets.learn_cookies(&[cookie("lasting".into()), cookie(format!("renewed-{turn}"))]);
        }
        let mut line = Value::from(format!("lasting; renewed-{}", 2 * MAX_SECRETS));
        secrets.scrub_line(&mut line);
        assert_eq!(line, "[redacted]; [redacted]");
    }
}
