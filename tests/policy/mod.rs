//! Each flag and sentence of the policy, and the command line around it.

mod command_line;
mod cookies;
mod embedding;
mod files;
mod grants;
pub mod prompt;
mod state;
mod trace;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use axum::Router;
use axum::extract::RawQuery;
use axum::http::header;
use axum::response::{Html, Redirect};
use axum::routing::any;
use serde_json::Value;

use crate::support::{Run, Site};

const SHOP: &str = r#"<title>Shop</title>
<form action="/paid" method="post">
  <label>Name <input name="name"></label>
  <label>Password <input name="password" type="password"></label>
  <button>Pay $40</button>
</form>"#;

/// A site with a form, an open redirect (`/go?URL`), and a page that logs its visitor in (`/login?VALUE`).
fn shop(ip: &str) -> Site {
    let login = async |RawQuery(value): RawQuery| {
        let value = value.unwrap_or_default();
        let page = format!("<script>localStorage.token = 'stored-{value}'</script>");
        ([(header::SET_COOKIE, format!("sid={value}; Path=/; HttpOnly"))], Html(page))
    };
    let router = Router::new()
        .route("/", any(Html(SHOP)))
        .route("/paid", any(Html("<title>Paid</title>")))
        .route("/go", any(async |RawQuery(url): RawQuery| Redirect::to(&url.unwrap_or_default())))
        .route("/login", any(login))
        .route("/token", any(Html("<script>document.title = localStorage.token ?? 'none'</script>")));
    Site::at(ip).router(router)
}

/// A run of `body`, in which `attempt(action)` gives `'ok'` or the message of the action's error.
fn attempts(body: &str) -> Run {
    Run::script(&format!(
        "import {{ appendFile, readFile, writeFile }} from 'node:fs/promises';
        const attempt = async (action) => {{
            try {{ await action(); return 'ok'; }} catch (error) {{ return error.message; }}
        }};
        export default async ({{ page, context, browser, input }}) => {{ {body} }};"
    ))
}

#[track_caller]
fn assert_has(message: &Value, part: &str) {
    assert!(message.as_str().is_some_and(|message| message.contains(part)), "expected {part:?} in {message:#}");
}

/// The `Cookie` header of the last request for `path`.
#[track_caller]
fn cookie_sent(site: &Site, path: &str) -> Option<String> {
    let seen = site.requests().into_iter().rfind(|seen| seen.path == path).expect("a request");
    seen.headers.get(header::COOKIE).map(|value| value.to_str().unwrap().to_owned())
}

#[track_caller]
fn assert_private(path: &Path) {
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
}
