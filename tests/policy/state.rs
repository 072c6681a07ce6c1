//! Saved logins.

use std::fs;

use serde_json::{Value, json};

use super::{assert_private, cookie_sent, shop};
use crate::support::{Finished, Run, Site};

fn saved(run: &Finished) -> Value {
    run.assert_status(0);
    serde_json::from_slice(&fs::read(run.folder().join("state.json")).unwrap()).unwrap()
}

#[test]
fn a_saved_login_works_in_a_later_run_and_saving_keeps_the_rest_of_the_file() {
    let site = shop("127.0.0.1");
    let foreign_cookie = json!({ "name": "sid", "value": "theirs", "domain": "bank.test", "path": "/", "_extra": 1 });
    let foreign_origin = json!({ "origin": "https://bank.test", "localStorage": [], "indexedDB": [1] });
    let stale = json!({ "name": "stale", "value": "1", "domain": "127.0.0.1", "path": "/" });
    let before = json!({ "cookies": [foreign_cookie, stale], "origins": [foreign_origin], "note": "mine" });
    let login = Run::body("await page.goto(input); await context.close();")
        .input(site.url("/login?ours"))
        .allow(&site)
        .file("state.json", format!("\u{feff}{before}"))
        .args(["--save-state", "state.json"])
        .finish();

    let state = saved(&login);
    assert_private(&login.folder().join("state.json"));
    assert_eq!((&state["cookies"][0], &state["note"]), (&foreign_cookie, &json!("mine")));
    assert_eq!((&state["cookies"][1]["value"], &state["cookies"][2]), (&json!("ours"), &Value::Null));
    assert!(state["origins"].as_array().unwrap().contains(&foreign_origin));

    let later = Run::body("await page.goto(input); return page.title();")
        .input(site.url("/token"))
        .args(["--allow-read", &site.host(), "--state", "state.json", "--save-state", "state.json"])
        .file("state.json", state.to_string())
        .finish();
    assert_eq!(later.value(), "stored-ours");
    assert_eq!(cookie_sent(&site, "/token").unwrap(), "sid=ours");
    assert_eq!(saved(&later), state);
}

#[test]
fn login_saves_what_the_site_set_once_enter_is_pressed() {
    let site = shop("127.0.0.1");
    let run = Run::new(["login", &site.url("/login?person"), "--save-state", "state.json"]).file("keys", "\n");
    let keys = fs::File::open(run.folder().join("keys")).unwrap();
    let run = run.configure(|command| _ = command.stdin(keys)).finish();
    assert_eq!(saved(&run)["cookies"][0]["value"], "person");
    assert_private(&run.folder().join("state.json"));
}

#[test]
fn only_granted_sites_cookies_are_loaded() {
    let cdn = Site::at("127.0.0.2").pages(&[("/", "<img src=/image>")]);
    let site = Site::pages(&[("/", &format!("<iframe src={}></iframe>", cdn.url("/")))]);
    let cookie =
        |at| json!({ "name": "sid", "value": "saved", "domain": at, "path": "/", "sameSite": "none", "secure": true });
    let state = json!({ "cookies": [cookie("127.0.0.1"), cookie("127.0.0.2")] });
    for (flag, sent) in [("--allow-read", Some("sid=saved".to_owned())), ("--allow-load", None)] {
        Run::body("await (await browser.newPage()).goto(input);")
            .input(site.url("/"))
            .allow(&site)
            .args([flag, &cdn.host(), "--state", "state.json"])
            .file("state.json", state.to_string())
            .finish()
            .assert_status(0);
        assert_eq!(cookie_sent(&site, "/").unwrap(), "sid=saved");
        assert_eq!(cookie_sent(&cdn, "/"), sent, "{flag}");
    }
}

#[test]
fn a_file_that_is_no_saved_state_is_neither_loaded_nor_overwritten() {
    for (content, cause) in [
        (r#"{"name": "app"}"#, "\"cookies\""),
        ("[]", "\"cookies\""),
        (r#"{"cookies": [{"domain": "a.test", "sameSite": "?"}]}"#, "cookie 1"),
        ("{\"cookies\": [", "line 1"),
    ] {
        for flag in ["--state", "--save-state"] {
            let run = Run::body("").file("other.json", content).args([flag, "other.json"]).finish();
            run.assert_status(2).assert_stderr("other.json").assert_stderr(cause);
            assert_eq!(fs::read_to_string(run.folder().join("other.json")).unwrap(), content);
        }
    }
}
