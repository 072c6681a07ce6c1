//! A frame of a site that pages may load, but that is not granted, is neither read nor sent input.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, Site, browsers};

/// Shows the frame, and lists the input that the frame says it has had.
const OUTER: &str = r#"<!doctype html><body style="margin: 0">
<iframe id="inner" style="border: 0; width: 300px; height: 150px"></iframe>
<button onclick="inner.focus()">Focus</button>
<button onclick="inner.contentWindow.postMessage('report', '*')">Report</button>
<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'a')">Drag</p>
<script>
  inner.src = location.search.slice(1);
  onmessage = ({ data }) => document.body.append(Object.assign(document.createElement('output'), { value: `[${data}]` }));
</script>"#;

/// Its secret is in its text, its console, a response and its address, and its colour is in its query.
const INNER: &str = r#"<!doctype html><body style="margin: 0">
<input style="width: 100vw; height: 100px; background: none" aria-label="Card" value="s3cret"><a href="/s3cret">s3cret</a>
<script>
  document.body.style.background = location.search.slice(1);
  history.replaceState(null, '', '/s3cret');
  console.log('s3cret');
  fetch('/?s3cret');
  const had = new Set();
  for (const type of ['pointerdown', 'pointerup', 'keydown', 'input', 'wheel', 'drop']) {
    addEventListener(type, () => had.add(type), { capture: true, passive: false });
  }
  ondragover = (event) => event.preventDefault();
  onmessage = () => parent.postMessage([...had].sort(), '*');
  throw new Error('s3cret');
</script>"#;

/// Runs `body` with the inner site under `flag`. `open(colour)` shows the page, and `attempt` gives errors as text.
fn run(body: &str, browser: &Path, flag: &str) -> Value {
    let outer = Site::pages(&[("/", OUTER)]);
    let inner = Site::at("127.0.0.2").pages(&[("/", INNER)]);
    let prelude = "const open = (colour) => page.goto(`${input}?${colour}`);
                   const attempt = (action) => action().catch((error) => `failed: ${error.message}`);
                   const frame = page.frameLocator('iframe');";
    let run = Run::body(&format!("{prelude}\n{body}")).browser(browser).allow(&outer).args([flag, &inner.host()]);
    run.arg("--allow-eval").input(outer.url(&format!("/?{}", inner.url("/")))).finish().value()
}

#[test]
fn it_cannot_be_read() {
    let body = "
        const heard = { console: [], errors: [], responses: [] };
        page.on('console', (message) => heard.console.push(message.text()));
        page.on('pageerror', (error) => heard.errors.push(error.message));
        page.on('response', (response) => heard.responses.push(attempt(() => response.text())));
        await open('white');
        return {
          text: await attempt(() => frame.locator('a').innerText()),
          value: await attempt(() => frame.locator('input').inputValue()),
          snapshot: await attempt(() => frame.locator('body').ariaSnapshot()),
          content: await attempt(() => page.frames()[1].content()),
          eval: await attempt(() => page.frames()[1].evaluate(() => document.body.innerText)),
          url: page.frames()[1].url(),
          ...heard,
          responses: await Promise.all(heard.responses),
        };";
    for browser in browsers() {
        for (flag, readable) in [("--allow", true), ("--allow-load", false)] {
            for (way, read) in run(body, &browser, flag).as_object().unwrap() {
                assert_eq!(read.to_string().contains("s3cret"), readable, "{way} with {flag}: {read}");
            }
        }
    }
}

#[test]
fn it_takes_no_input() {
    let body = "
        await open('white');
        const actions = [
          () => frame.locator('input').fill('a'),
          () => frame.locator('input').click(),
          () => page.locator('iframe').click({ timeout: 500 }),
          () => page.locator('iframe').click({ force: true, timeout: 500 }),
          () => page.getByText('Drag').dragTo(page.locator('iframe')),
          () => page.mouse.click(50, 50),
          () => page.mouse.move(50, 50).then(() => page.mouse.wheel(0, 9)),
          () => page.mouse.move(600, 600).then(() => page.mouse.down()).then(() => page.mouse.move(50, 50)),
          () => page.mouse.up(),
          () => page.locator('iframe').press('a', { timeout: 500 }),
          () => page.getByText('Focus').click().then(() => page.keyboard.type('a')),
          () => page.getByText('Focus').click().then(() => page.keyboard.insertText('a')),
          () => page.getByText('Focus').press('Shift+Tab').then(() => page.keyboard.press('a')),
          () => page.getByText('Focus').press('Shift+Tab+a'),
          () => page.getByText('Focus').pressSequentially(' abc'),
        ];
        for (const action of actions) await attempt(action);
        await page.getByText('Report').click();
        return page.innerText('output');";
    for browser in browsers() {
        let granted = run(body, &browser, "--allow");
        assert!(granted.as_str().unwrap().contains("keydown,pointerdown,pointerup"), "{granted}");
        for flag in ["--allow-load", "--allow-read"] {
            assert_eq!(run(body, &browser, flag), "[]", "with {flag} on {}", browser.display());
        }
    }
}

#[test]
fn it_is_masked_in_screenshots() {
    let body = "
        const shots = [
          () => page.screenshot(),
          () => page.screenshot({ fullPage: true }),
          () => page.screenshot({ clip: { x: 9, y: 9, width: 50, height: 50 }, maskColor: 'transparent' }),
          () => page.locator('iframe').screenshot(),
        ];
        const taken = { red: [], blue: [] };
        for (const colour of ['red', 'blue']) {
          await open(colour);
          for (const shot of shots) taken[colour].push(Array.from(await shot()).join());
        }
        return taken.red.map((red, index) => red !== taken.blue[index]);";
    for browser in browsers() {
        for (flag, shows) in [("--allow", true), ("--allow-load", false)] {
            assert_eq!(run(body, &browser, flag), json!(vec![shows; 4]), "with {flag} on {}", browser.display());
        }
    }
}
