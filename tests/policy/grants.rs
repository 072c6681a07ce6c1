//! What each grant lets through, judged by what the servers saw.

use std::fs;

use serde_json::json;

use super::{assert_has, attempts, shop};
use crate::support::{Run, Site};

#[test]
fn with_no_grant_and_no_terminal_nothing_leaves_and_the_error_names_the_flag() {
    let site = shop("127.0.0.1");
    let run = Run::body("await page.goto(input);").input(site.url("/")).finish();
    run.assert_status(3).assert_stderr(&format!("to allow it: --allow {}", site.host()));
    assert_eq!(run.stdout, "");
    site.assert_untouched();
}

#[test]
fn opening_tabs_and_contexts_needs_any_site_grant() {
    let body = "return [await attempt(() => context.newPage()), await attempt(() => browser.newContext())];";
    let denied = attempts(body).finish().value();
    assert_has(&denied[0], "denied: open a tab");
    assert_has(&denied[1], "denied: open a context");
    assert_eq!(attempts(body).args(["--allow-read", "shop.test"]).finish().value(), json!(["ok", "ok"]));
}

#[test]
fn each_kind_of_grant_allows_its_own_and_no_more() {
    let [allowed, read_only, asked, denied] = [(); 4].map(|()| shop("127.0.0.1"));
    let result = attempts(
        "const results = [];
        for (const url of input) {
            const open = await attempt(() => page.goto(url));
            const act = open === 'ok' && [await page.title(), await attempt(() => page.click('button'))];
            results.push({ open, act, request: await attempt(() => context.request.post(url + 'paid')) });
        }
        return results;",
    )
    .input([&allowed, &read_only, &asked, &denied].map(|site| site.url("/")).to_vec())
    .args(["--allow", &format!("{},{}", allowed.host(), denied.host()), "--allow", &asked.host()])
    .args(["--allow-read", &read_only.host(), "--ask", &asked.host(), "--deny", &denied.host()])
    .finish()
    .value();

    assert_eq!(result[0], json!({ "open": "ok", "act": ["Shop", "ok"], "request": "ok" }));
    assert_eq!(allowed.paths(), ["/", "/paid", "/paid"]);
    assert_eq!(result[1]["act"][0], "Shop");
    assert_has(&result[1]["act"][1], &format!("to allow it: --allow {}", read_only.host()));
    assert_has(&result[1]["request"], "denied");
    assert_eq!(read_only.paths(), ["/"]);
    assert_has(&result[2]["open"], "nobody can be asked");
    assert_has(&result[3]["open"], &format!("--deny {}", denied.host()));
    asked.assert_untouched();
    denied.assert_untouched();
}

#[test]
fn a_redirect_takes_neither_a_tab_nor_a_request_to_a_site_that_is_not_granted() {
    let (site, other) = (shop("127.0.0.1"), shop("127.0.0.2"));
    let result =
        attempts("return [await attempt(() => page.goto(input)), await attempt(() => context.request.get(input))];")
            .input(site.url(&format!("/go?{}", other.url("/"))))
            .allow(&site)
            .finish()
            .value();
    assert_has(&result[0], &format!("{} redirected there", site.host()));
    for message in result.as_array().unwrap() {
        assert_has(message, &format!("to allow it: --allow {}", other.host()));
    }
    other.assert_untouched();
}

#[test]
fn allow_all_opens_every_site_but_no_other_scheme_and_no_files() {
    let site = shop("127.0.0.1");
    let urls = ["javascript:alert(1)", "data:text/html,hi", "FILE:///", "chrome://version", "view-source:about:blank"];
    let result = attempts(
        "await page.goto(input.site);
        const granted = [await page.evaluate('1 + 1'), await context.cookies()];
        granted.push(await attempt(() => page.goto('about:blank')));
        const refused = [await attempt(() => readFile('secret.txt')), await attempt(() => writeFile('new.txt', ''))];
        for (const url of input.urls) refused.push(await attempt(() => page.goto(url)));
        return { granted, refused };",
    )
    .input(json!({ "site": site.url("/"), "urls": urls }))
    .file("secret.txt", "secret")
    .arg("-A")
    .finish()
    .value();
    assert_eq!(result["granted"], json!([2, [], "ok"]));
    result["refused"].as_array().unwrap().iter().for_each(|message| assert_has(message, "denied"));
}

#[test]
fn eval_needs_its_flag_and_a_site_with_allow() {
    let (site, read_only) = (shop("127.0.0.1"), shop("127.0.0.2"));
    let run = || {
        attempts(
            "const results = [await attempt(() => context.addInitScript(`fetch('/init')`))];
            for (const url of input) {
                await page.goto(url, { waitUntil: 'networkidle' });
                results.push(await attempt(() => page.evaluate(`fetch('/eval').then(() => 0)`)));
                results.push(await attempt(() => page.waitForFunction('true')));
            }
            results.push(await attempt(() => page.setContent('<img src=/content>')));
            return results;",
        )
        .input(vec![site.url("/"), read_only.url("/")])
        .allow(&site)
        .args(["--allow-read", &read_only.host()])
    };
    run().finish().value().as_array().unwrap().iter().for_each(|message| assert_has(message, "--allow-eval"));
    assert_eq!(site.paths(), ["/"]);

    let result = run().arg("--allow-eval").finish().value();
    let (allowed, denied) = result.as_array().unwrap().split_at(3);
    assert_eq!(allowed, ["ok"; 3]);
    denied.iter().for_each(|message| assert_has(message, &format!("--allow {}", read_only.host())));
    assert!(site.paths().contains(&"/init".into()) && site.paths().contains(&"/eval".into()));
    assert_eq!(read_only.paths(), ["/", "/"]);
}

#[test]
fn what_a_page_loads_follows_the_network_flags() {
    // With --allow-private, a loopback site stands in for a public one.
    for (flags, loads) in [
        ("", false),
        ("--allow-load *", false),
        ("--allow-private CDN", true),
        ("--allow-private CDN --deny CDN", false),
        ("--allow-private CDN --strict-network", false),
        ("--allow-private CDN --allow-eval", false),
        ("--allow-private CDN --allow-eval --allow-load *", true),
        ("--strict-network --allow-load CDN", true),
    ] {
        let cdn = Site::at("127.0.0.2").pages(&[("/app.js", "document.title = 'loaded'")]);
        let site = Site::pages(&[("/", &format!("<script src={}></script>", cdn.url("/app.js")))]);
        let result = attempts(
            "await page.goto(input[0]);
            const timeout = await attempt(() => page.waitForSelector('#never', { timeout: 1 }));
            return [await page.title(), timeout, await attempt(() => page.goto(input[1]))];",
        )
        .input(vec![site.url("/"), cdn.url("/")])
        .allow(&site)
        .args(flags.replace("CDN", &cdn.host()).split_whitespace())
        .finish()
        .value();

        assert_has(&result[2], "denied: open");
        if loads {
            assert_eq!((&result[0], cdn.paths()), (&json!("loaded"), vec!["/app.js".into()]), "{flags}");
        } else {
            assert_has(&result[1], &format!("blocked {}", cdn.host()));
            cdn.assert_untouched();
        }
    }
}

#[test]
fn the_clipboard_and_the_users_devices_need_their_grants() {
    let site = shop("127.0.0.1");
    let run = || {
        attempts(
            "await page.goto(input);
            return [
                await attempt(() => page.press('[name=name]', 'ControlOrMeta+v')),
                await attempt(() => context.grantPermissions(['clipboard-read'])),
                await attempt(() => browser.newContext({ permissions: ['clipboard-write'] })),
                await attempt(() => context.grantPermissions(['camera'])),
            ];",
        )
        .input(site.url("/"))
        .allow(&site)
    };
    let (without, with) = (run().finish().value(), run().arg("--allow-clipboard").finish().value());
    for index in 0..3 {
        assert_has(&without[index], "--allow-clipboard");
        assert_eq!(with[index], "ok");
    }
    assert_has(&with[3], "--allow-all");
}

#[test]
fn a_policy_file_counts_only_when_it_is_named() {
    let site = shop("127.0.0.1");
    let policy = format!("\u{feff}# Saved on Windows.\r\nallow = ['HTTP://{}/']\r\ndir = ['data']\r\n", site.host());
    let run = || {
        attempts("await page.goto(input); return readFile('rules/data/a.txt', 'utf8');")
            .input(site.url("/"))
            .file("rules/data/a.txt", "read")
            .file("rules/policy.toml", &policy)
            .file("policy.toml", &policy)
            .file("tabwarden.toml", &policy)
    };
    run().finish().assert_status(3);
    site.assert_untouched();
    assert_eq!(run().args(["--policy", "rules/policy.toml"]).finish().value(), "read");
    run().args(["--policy", "rules/policy.toml", "--deny", "127.0.0.1"]).finish().assert_status(3);
}

#[test]
fn save_policy_writes_the_least_that_repeats_the_run() {
    let cdn = Site::at("127.0.0.3").pages(&[("/app.js", "document.title = 'loaded'")]);
    let news = Site::at("127.0.0.2").pages(&[("/", &format!("<script src={}></script>", cdn.url("/app.js")))]);
    let site = shop("127.0.0.1");
    let run = || {
        Run::body(
            "await page.goto(input[0]); await page.click('button'); await page.goto(input[1]); return page.title();",
        )
        .input(vec![site.url("/"), news.url("/")])
    };
    let first = run().args(["-A", "--dir", ".", "--save-policy", "saved.toml"]).finish();
    assert_eq!(first.value(), "loaded");
    let saved = fs::read_to_string(first.folder().join("saved.toml")).unwrap();
    let [site, news, cdn] = [&site, &news, &cdn].map(Site::host);
    assert_eq!(saved, format!("version = 1\nallow = [{site:?}]\nallow-read = [{news:?}]\nallow-load = [{cdn:?}]\n"));
    assert_eq!(run().file("saved.toml", saved).args(["--policy", "saved.toml"]).finish().value(), "loaded");
}
