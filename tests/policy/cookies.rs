//! Cookies, storage and credential headers.

use serde_json::json;

use super::{assert_has, attempts, cookie_sent, shop};

#[test]
fn without_their_grant_cookies_are_used_but_neither_seen_nor_set() {
    let site = shop("127.0.0.1");
    let result = attempts(
        "const byPage = await (await page.goto(input + 'login?first')).allHeaders();
        const byRequest = (await context.request.get(input + 'go?/login?second')).headers();
        await context.request.get(input + 'paid');
        await page.goto(input);
        const cookie = { name: 'a', value: 'b', url: input };
        return { headers: [byPage, byRequest], denied: [
            await attempt(() => context.cookies()),
            await attempt(() => context.storageState()),
            await attempt(() => context.addCookies([cookie])),
            await attempt(() => context.clearCookies()),
            await attempt(() => browser.newContext({ storageState: { cookies: [cookie], origins: [] } })),
            await attempt(() => browser.newContext({ extraHTTPHeaders: { Authorization: 'Bearer x' } })),
            await attempt(() => context.request.get(input + 'denied', { headers: { COOKIE: 'a=b' } })),
            await attempt(() => context.request.get(input.replace('//', '//user:pass@') + 'denied')),
        ] };",
    )
    .input(site.url("/"))
    .allow(&site)
    .finish()
    .value();

    assert!(result["headers"][1]["content-type"].is_string() && !result["headers"].to_string().contains("sid="));
    result["denied"].as_array().unwrap().iter().for_each(|message| assert_has(message, "--allow-cookies"));
    assert_eq!(cookie_sent(&site, "/login?second").unwrap(), "sid=first");
    assert_eq!(cookie_sent(&site, "/paid").unwrap(), "sid=second");
    assert_eq!(cookie_sent(&site, "/").unwrap(), "sid=second");
    assert!(!site.paths().contains(&"/denied".into()));
}

#[test]
fn the_grant_reaches_only_sites_that_have_allow() {
    let (site, read_only) = (shop("127.0.0.1"), shop("127.0.0.2"));
    let result = attempts(
        "const [site, readOnly] = input;
        await page.goto(readOnly + 'login?theirs');
        await page.goto(site + 'login?ours');
        const seen = [await context.cookies(), await context.cookies(readOnly), await context.storageState()];
        const set = await attempt(() => context.addCookies([{ name: 'sid', value: 'forged', url: readOnly }]));
        await context.clearCookies();
        for (const url of input) await page.goto(url);

        const cookies = input.map((url) => ({ name: 'sid', value: 'brought', url }));
        const other = await (await browser.newContext({ storageState: { cookies, origins: [] } })).newPage();
        for (const url of input) await other.goto(url + 'paid');
        return { seen, set };",
    )
    .input(vec![site.url("/"), read_only.url("/")])
    .allow(&site)
    .args(["--allow-read", &read_only.host(), "--allow-cookies"])
    .finish()
    .value();

    assert_eq!(result["seen"][0][0]["value"], "ours");
    assert_eq!(result["seen"][2]["origins"][0]["localStorage"], json!([{ "name": "token", "value": "stored-ours" }]));
    assert!(!result["seen"].to_string().contains("theirs"), "{result:#}");
    assert_has(&result["set"], "denied");
    assert_eq!([&site, &read_only].map(|site| cookie_sent(site, "/")), [None, Some("sid=theirs".into())]);
    assert_eq!([&site, &read_only].map(|site| cookie_sent(site, "/paid")), [Some("sid=brought".into()), None]);
}

#[test]
fn a_request_has_its_contexts_headers_and_takes_no_login_to_another_origin() {
    let (site, other) = (shop("127.0.0.1"), shop("127.0.0.2"));
    let result = attempts(
        "const extraHTTPHeaders = { 'X-Extra': '1' };
        const own = await browser.newContext({ userAgent: 'agent', extraHTTPHeaders, baseURL: input[0] });
        const headers = { Authorization: 'Bearer t' };
        const response = await own.request.post('go?' + input[1], { data: 'body', headers });
        return [response.url(), (await own.request.get('go?/', { maxRedirects: 0 })).status()];",
    )
    .input(vec![site.url("/"), other.url("/paid")])
    .allow(&site)
    .allow(&other)
    .arg("--allow-cookies")
    .finish()
    .value();

    assert_eq!(result, json!([other.url("/paid"), 303]));
    let (first, second) = (&site.requests()[0], &other.requests()[0]);
    assert_eq!((&*first.method, &*first.body, &*second.method, &*second.body), ("POST", "body", "GET", ""));
    assert!(first.headers.contains_key("authorization") && !second.headers.contains_key("authorization"));
    assert!(second.headers["user-agent"] == "agent" && second.headers["x-extra"] == "1");
}
