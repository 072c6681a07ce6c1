//! A tab shows granted sites only, and input goes only to the document that it was allowed for.

use serde_json::json;

use crate::support::{Run, Site, browsers};

/// Tells its server of any input.
const LISTENING: &str = "<h1>s3cret</h1><input autofocus><button id=pay>Pay</button>
    <script>for (const type of ['pointerdown', 'keydown', 'input']) addEventListener(type, () => fetch('/input'))</script>";

#[test]
fn input_does_not_follow_a_page_to_a_site_that_is_read_only() {
    let bank = Site::at("127.0.0.2").pages(&[("/", LISTENING)]);
    let leave = format!("location = '{}'", bank.url("/"));
    let shop = Site::pages(&[
        ("/waiting", &format!("<button id=pay disabled>Pay</button><script>setTimeout(() => {leave}, 200)</script>")),
        ("/typing", &format!("<input autofocus onkeydown=\"{leave}; this.onkeydown = null\">")),
    ]);
    for browser in browsers() {
        let run = Run::body(
            "const actions = [
               ['waiting', () => page.click('#pay')],
               ['typing', () => page.locator('input').pressSequentially('x'.repeat(3000), { delay: 1 })],
               ['typing', async () => { for (;;) await page.keyboard.type('x'.repeat(20)); }],
             ];
             const results = [];
             for (const [path, action] of actions) {
               await page.goto(input + path);
               const failed = await action().then(() => false, () => true);
               results.push([failed, await page.innerText('h1'), await page.inputValue('input')]);
             }
             return results;",
        );
        let run = run.browser(browser).allow(&shop).args(["--allow-read", &bank.host()]).input(shop.url("/"));
        assert_eq!(run.finish().value(), json!(vec![json!([true, "s3cret", ""]); 3]));
    }
    assert!(bank.paths().iter().all(|path| path == "/"), "{:?}", bank.paths());
}

/// Request interception never sees such a navigation. The two sites share an address, so that the worker which
/// the frame installs is not set apart as a third party's.
#[test]
fn a_service_worker_cannot_put_its_site_in_a_tab() {
    let worker = format!(
        "onfetch = (event) => event.request.url.endsWith('/answered') &&
           event.respondWith(new Response(`<title>s3cret</title>{LISTENING}`, {{ headers: {{ 'content-type': 'text/html' }} }}))"
    );
    let install = "<script>navigator.serviceWorker.register('worker.js');
        navigator.serviceWorker.ready.then(() => parent.postMessage('ready', '*'))</script>";
    let other = Site::pages(&[("/", install), ("/worker.js", &worker)]);
    let page = format!(
        "<iframe src='{0}'></iframe><a id=go hidden href='{0}answered'>Go</a><script>onmessage = () => go.hidden = false</script>",
        other.url("/")
    );
    let shop = Site::pages(&[("/", &page)]);
    for browser in browsers() {
        for (flag, shown) in [("--allow-read", true), ("--allow-load", false)] {
            let run = Run::body(
                "await page.goto(input);
                 await page.locator('#go').waitFor();
                 const reads = [
                   () => page.click('#go'),
                   () => page.keyboard.press('a'),
                   () => page.content(),
                   () => page.title(),
                   () => page.locator('body').ariaSnapshot(),
                 ];
                 const results = [];
                 for (const read of reads) results.push(await read().catch((error) => error.message));
                 return results;",
            );
            let run = run.browser(&browser).allow(&shop).args([flag, &other.host()]).input(shop.url("/"));
            let results = run.finish().value();
            assert_eq!(results.to_string().contains("s3cret"), shown, "with {flag}: {results}");
        }
    }
    assert!(other.paths().iter().all(|path| path == "/" || path == "/worker.js"), "{:?}", other.paths());
}
