// Drives a browser by bare protocol messages, with real input and no checks: roughly what the browser itself costs.
// In place of a snapshot it reads the page's text.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { executablePath, sandboxFlags } from './browser.mjs';

const profile = mkdtempSync(join(tmpdir(), 'floor-'));
const flags = [
  '--headless',
  '--remote-debugging-pipe',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-features=RenderDocument,PaintHolding,DIPS,DeclarativePerformanceObserver,DomStorageSqliteInMemory',
  '--enable-features=NetworkServiceInProcess2',
  '--window-size=1,1',
  `--user-data-dir=${profile}`,
  ...sandboxFlags,
];
const browser = spawn(executablePath, flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'], detached: true });

/** Emits each reply under its id, and each event under its name and session. */
const messages = new EventEmitter();
let unread = '';
browser.stdio[4].setEncoding('utf8').on('data', (chunk) => {
  const texts = (unread + chunk).split('\0');
  unread = texts.pop();
  for (const message of texts.map((text) => JSON.parse(text)))
    messages.emit(String(message.id ?? message.method + message.sessionId), message);
});

let lastId = 0;
export async function call(method, params, sessionId) {
  const id = ++lastId;
  browser.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
  const [{ result, error }] = await once(messages, String(id));
  if (error) throw new Error(`${method}: ${error.message}`);
  return result;
}

const KEYS = { Enter: { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13, text: '\r' } };

export async function openTab(browserContextId) {
  const { targetId } = await call('Target.createTarget', { url: 'about:blank', browserContextId });
  const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
  const send = (method, params) => call(method, params, sessionId);
  const loaded = () => once(messages, `Page.loadEventFired${sessionId}`);
  const viewport = { width: 1280, height: 720, deviceScaleFactor: 1, mobile: false };
  await Promise.all([send('Page.enable'), send('Emulation.setDeviceMetricsOverride', viewport)]);

  async function evaluate(inPage, ...args) {
    const expression = `(${inPage})(...${JSON.stringify(args)})`;
    return (await send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
  }

  async function click(css) {
    const point = await evaluate((css) => {
      const element = document.querySelector(css);
      element.scrollIntoViewIfNeeded();
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, css);
    const mouse = (type) => send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
    await Promise.all([mouse('mousePressed'), mouse('mouseReleased')]);
  }

  return {
    goto: (url) => Promise.all([loaded(), send('Page.navigate', { url })]),
    click,
    follow: (css) => Promise.all([loaded(), click(css)]),
    async fill(css, text) {
      await evaluate((css) => {
        const field = document.querySelector(css);
        field.focus();
        field.select();
      }, css);
      await send('Input.insertText', { text });
    },
    press: (key) =>
      Promise.all(['keyDown', 'keyUp'].map((type) => send('Input.dispatchKeyEvent', { type, ...KEYS[key] }))),
    select: (css, value) =>
      evaluate(
        (css, value) => Object.assign(document.querySelector(css), { value }).dispatchEvent(new Event('change')),
        css,
        value,
      ),
    texts: (css) => evaluate((css) => [...document.querySelectorAll(css)].map((node) => node.innerText), css),
    snapshot: () => evaluate(() => document.body.innerText),
  };
}

export function close() {
  process.kill(-browser.pid, 'SIGKILL');
  rmSync(profile, { recursive: true, maxRetries: 5 });
}
