// What tabwarden does that Playwright does not: extraction, and its own refusals.

import { chromium, devices, firefox } from 'tabwarden';
import { flowOf, ids, mapValues } from './checks.mjs';

/** The code of a call's error, and whether its message names `cause`. */
async function refusal([cause, call]) {
  try {
    return `gave ${await call()}`;
  } catch ({ code, message }) {
    return message.includes(cause) ? code : message;
  }
}

async function extraction({ page, open }) {
  await open('article');
  const whole = await page.text();
  const start = await page.text({ limit: 5 });
  const rest = await page.text({ offset: start.nextOffset });
  const { fields } = await page.formState();
  const [, ref] = (await page.locator('p').snapshot()).text.match(/\b(e\d+)\b/);
  return {
    cut: [start.text, start.truncated, start.length === whole.length, rest.truncated],
    joined: start.text + rest.text === whole.text,
    markdown: (await page.locator('p').markdown()).text.trim(),
    links: await page.links(),
    tables: await page.tables(),
    fields: fields.map(({ label, type, value, required }) => ({ label, type, value, required })),
    byRef: await page.getByRef(ref).innerText(),
  };
}

async function extractionInFrames({ page, open }) {
  await open('frames');
  return [(await page.frameLocator('#near').text()).text.trim(), (await page.frame('deep').formState()).fields.length];
}

async function unicodePatterns({ page, open }) {
  await open('list');
  return ids(page.getByText(/it'\p{L}/u).first());
}

async function downloadContent({ page, open }) {
  await open('form');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#report')]);
  return (await download.body()).toString();
}

async function notOffered({ page, context }) {
  const calls = {
    method: ['page.exposeFunction', () => page.exposeFunction('f', () => {})],
    object: ['context.tracing', () => context.tracing.start()],
    event: ["'websocket'", () => page.on('websocket', () => {})],
    browser: ['firefox.launch', () => firefox.launch()],
    device: ['Nokia N9', () => devices['Nokia N9']],
  };
  return mapValues(calls, refusal);
}

async function unknownOptions({ page, context, browser, open, base }) {
  await open('form');
  const odd = { odd: true };
  const button = page.locator('#button');
  const calls = [
    () => chromium.launch(odd),
    () => browser.newContext(odd),
    () => context.storageState(odd),
    () => context.clearCookies(odd),
    () => context.grantPermissions(['geolocation'], odd),
    () => context.request.get(base, odd),
    () => page.goto(base, odd),
    () => page.reload(odd),
    () => page.close(odd),
    () => page.click('#button', odd),
    () => page.$('#button', odd),
    () => page.getByRole('button', odd),
    () => page.getByText('Press', odd),
    () => page.locator('button', odd),
    () => page.route('**', () => {}, odd),
    () => page.screenshot(odd),
    () => page.pdf(odd),
    () => page.text(odd),
    () => page.waitForEvent('load', odd),
    () => page.waitForFunction('1', undefined, odd),
    () => page.waitForResponse('**', odd),
    () => page.waitForURL(/form/, odd),
    () => page.waitForNavigation(odd),
    () => page.keyboard.press('a', odd),
    () => page.mouse.click(1, 1, odd),
    () => button.fill('a', odd),
    () => button.innerText(odd),
    () => button.waitFor(odd),
    () => button.selectOption(odd),
  ];
  const accepted = [];
  for (const call of calls) if ((await refusal(['odd', call])) !== 'invalid') accepted.push(String(call));
  return accepted;
}

async function badArguments({ page, context }) {
  const loop = [];
  loop.push(loop);
  const calls = {
    selector: ['selector', () => page.locator('')],
    text: ['expected a string', () => page.fill('input', undefined)],
    url: ['expected a string', () => page.goto()],
    point: ['expected a number', () => page.mouse.click('1', 2)],
    size: ['whole number', () => page.setViewportSize({ width: -1, height: 2 })],
    role: ['not a role', () => page.getByRole('button >> a')],
    state: ['level', () => page.getByRole('heading', { level: '1] >> a' })],
    glob: ['braces', () => page.route('**/{a', () => {})],
    cookie: ['value', () => context.addCookies([{ name: 'a' }])],
    circular: ['contains itself', () => page.evaluate((value) => value, loop)],
    timeout: ['milliseconds', () => page.setDefaultTimeout('5')],
    image: ['image type', () => page.screenshot({ path: 'shot.gif' })],
  };
  return mapValues(calls, refusal);
}

/** Members that fail after their first step. Gives those whose error lacks this file's line. */
async function errorLines({ page, open, base }) {
  await open('form');
  const calls = [
    () => page.$('a', { strict: true }),
    () => page.$eval('a', (link) => link.no.such),
    () => page.addScriptTag({ url: `${base}/missing.js` }),
    () => page.selectOption('select', 'Huge', { timeout: 50 }),
    () => page.screenshot({ path: '/outside/shot.png' }),
    () => page.request.get(`${base}/missing`, { failOnStatusCode: true }),
  ];
  const stacks = [];
  for (const call of calls) stacks.push(await call().catch(({ stack }) => stack));
  return calls.filter((_, index) => !String(stacks[index]).includes('own.mjs')).map(String);
}

export default flowOf({
  errorLines,
  extraction,
  extractionInFrames,
  unicodePatterns,
  downloadContent,
  notOffered,
  unknownOptions,
  badArguments,
});
