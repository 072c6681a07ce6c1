// Ways in which scripts commonly combine members.

import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { ids, outcome } from '../checks.mjs';

export async function awaitedDialog({ page, open, log }) {
  await open('form');
  const opening = page.waitForEvent('dialog');
  const clicking = page.click('#ask');
  const dialog = await opening;
  const url = page.url();
  // The first use of a kind of event must not wait for the page, which the dialog holds.
  page.on('console', () => {}).on('request', () => {});
  await dialog.accept();
  await clicking;
  return [url, await outcome(() => dialog.dismiss()), await log()];
}

export async function handleProperty({ page, open }) {
  await open('second');
  return (await (await page.$('title')).getProperty('textContent')).jsonValue();
}

export async function writingDates() {
  const day = { year: 'numeric', month: 'long', day: 'numeric' };
  const choices = [
    day,
    { ...day, weekday: 'short', month: 'short' },
    { year: '2-digit', month: '2-digit', day: '2-digit' },
    { month: 'long', year: 'numeric' },
    { ...day, hour: '2-digit', minute: '2-digit', hour12: false },
  ];
  return choices.map((parts) => new Date('2021-03-05T14:07Z').toLocaleString('en-US', { ...parts, timeZone: 'UTC' }));
}

export async function lookingForAFile() {
  await writeFile('there.txt', '');
  return [existsSync('there.txt'), existsSync('gone.txt'), existsSync('.')];
}

export async function racingOutcomes({ page, open }) {
  await open('form');
  const waits = ['nav', '#late'].map((selector) => page.waitForSelector(selector).then(() => selector));
  await page.click('#later');
  return Promise.race(waits);
}

export async function tabsAtOnce({ context, base }) {
  const titleOf = async (name) => {
    const page = await context.newPage();
    await page.goto(`${base}/${name}.html`);
    return page.title().finally(() => page.close());
  };
  return Promise.all(['list', 'form', 'second'].map(titleOf));
}

export async function routedPopup({ page, context, open }) {
  await open('form');
  await context.route('**/second.html', (route) => route.fulfill({ contentType: 'text/html', body: '<h1>Made</h1>' }));
  const [popup, request] = await Promise.all([
    page.waitForEvent('popup'),
    context.waitForEvent('request', (each) => each.isNavigationRequest()),
    page.click('#popup'),
  ]);
  const heading = await popup.innerText('h1');
  await Promise.all([popup.close(), context.unrouteAll()]);
  return [heading, request.url()];
}

export async function writtenPopup({ page, open }) {
  await open('second');
  const writing = () => window.open('').document.write('<button onclick="window.close()">Bye</button>');
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate(writing)]);
  return popup.innerText('button').finally(() => popup.close());
}

export async function blockingByType({ page, open }) {
  const types = [];
  await page.route('**/*', (route) => {
    const type = route.request().resourceType();
    types.push(type);
    return type === 'document' ? route.continue() : route.abort();
  });
  await open('form');
  await page.click('#post');
  return [await page.textContent('#log:not(:empty)'), types.filter((type) => type !== 'other')];
}

export async function responseOfARoute({ page, open }) {
  await open('form');
  const answered = new Promise((resolve) => {
    page.route('**/echo*', async (route, request) => {
      await route.continue();
      resolve(await request.response());
    });
  });
  await page.waitForTimeout(1);
  await page.click('#post');
  return (await (await answered).json()).method;
}

export async function credentialHeaders({ page, context, open }) {
  await open('second');
  const fetching = async (path) => {
    const sending = page.evaluate((url) => fetch(url).then((response) => response.text()), path);
    return (await Promise.all([page.waitForResponse(`**/${path}`), sending]))[0];
  };
  const set = await (await fetching('login')).headerValues('set-cookie');
  const { cookie } = await (await fetching('echo')).request().allHeaders();
  await context.clearCookies();
  return [set, cookie];
}

export async function insideFrames({ page, open }) {
  await open('frames');
  const away = page.frame('away');
  const inside = page.frameLocator('#away');
  const pear = await away.$('#pear');
  await (await away.waitForSelector('#name')).fill('Bo');
  const near = page.frame('near');
  await Promise.all([
    near.waitForNavigation(),
    near.waitForURL(/form/),
    near.evaluate(() => location.assign('form.html')),
  ]);
  return {
    or: await ids(inside.locator('#pear').or(inside.locator('#apple'))),
    handle: [await away.evaluate((item) => item.id, pear), await pear.$eval('b', (b) => b.textContent)],
    value: await away.inputValue('#name'),
    content: (await near.content()).includes('<title>Form</title>'),
    waited: await (await away.waitForFunction(() => document.title)).jsonValue(),
  };
}

export async function plainDataFromPages({ page, open }) {
  await open('list');
  return {
    rect: await page.$eval('#box', (box) => box.getBoundingClientRect()),
    empty: await page.evaluate(() => [new Map([[1, 2]]), new Set([1])]),
    destructured: await page.evaluate(async ({ a, b: [c] = [2] }) => a + c, { a: 1 }),
    statements: await page.evaluate('const twice = 2; twice * 3;'),
    ownKey: await page.evaluate(() => '"$type"'),
  };
}
