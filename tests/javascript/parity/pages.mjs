import { readFile } from 'node:fs/promises';
import { outcome } from '../checks.mjs';

function pngSize(png) {
  const view = new DataView(png.buffer, png.byteOffset);
  return [view.getUint32(16), view.getUint32(20)];
}

export async function navigation({ page, base }) {
  const blank = [page.url(), await page.goBack()];
  const first = await page.goto(`${base}/redirect`, { waitUntil: 'domcontentloaded' });
  const arrived = [first.status(), first.url(), page.url(), await page.title(), await first.text()];
  const missing = await page.goto(`${base}/missing`);
  const back = [(await page.goBack()).url(), (await page.goForward()).status(), (await page.reload()).ok()];
  const echo = await page.goto(`${base}/echo`, { referer: `${base}/from` });
  return {
    blank,
    arrived,
    missing: [missing.ok(), missing.statusText()],
    back,
    referer: (await echo.json()).headers.referer,
    broken: await outcome(() => page.goto(`${base}/broken`)),
  };
}

export async function navigationWaits({ page, open }) {
  await open('form');
  const [same] = await Promise.all([page.waitForNavigation(), page.click('#hash')]);
  await page.waitForURL(/#part$/);
  const [response] = await Promise.all([
    page.waitForNavigation({ url: '**/second.html' }),
    page.waitForURL((url) => url.pathname === '/second.html', { waitUntil: 'commit' }),
    page.waitForURL('**/sec*.{html,htm}'),
    page.click('#next'),
  ]);
  await page.waitForLoadState('networkidle');
  const redirect = response.request().redirectedFrom();
  page.setDefaultNavigationTimeout(50);
  return {
    same,
    response: [response.url(), redirect.url(), (await redirect.response()).status(), redirect.redirectedTo().url()],
    never: [await outcome(() => page.waitForURL(/never/)), await outcome(() => page.waitForURL('**/never'))],
  };
}

export async function lifecycle({ page, open }) {
  const seen = [];
  const note = (event) => () => seen.push(event);
  const removed = note('removed');
  page.on('framenavigated', (frame) => seen.push(frame.url()));
  page.once('domcontentloaded', note('domcontentloaded')).addListener('load', note('load'));
  page.prependListener('load', note('first')).on('load', removed).off('load', removed);
  await open('second');
  await open('list');
  page.removeAllListeners('load');
  await page.reload();
  const pending = outcome(() => page.waitForEvent('popup'));
  const timeout = await outcome(() => page.waitForEvent('popup', { timeout: 20 }));
  await Promise.all([page.waitForEvent('close'), page.close()]);
  await page.close();
  return { seen, timeout, closed: [page.isClosed(), page.url(), await pending, await outcome(() => page.title())] };
}

export async function popups({ page, context, open }) {
  await open('form');
  const opening = [page.waitForEvent('popup'), context.waitForEvent('page', (opened) => opened !== page)];
  const [popup, same] = await Promise.all([...opening, page.click('#popup')]);
  await popup.waitForLoadState();
  await page.bringToFront();
  const results = [popup === same, (await popup.opener()) === page, await page.opener(), await popup.title()];
  const listed = context.pages().includes(popup);
  await popup.close();
  return [...results, listed, context.pages().includes(popup)];
}

export async function dialogs({ page, open, log }) {
  await open('form');
  const seen = [];
  const answer = (dialog) => {
    seen.push([dialog.type(), dialog.message(), dialog.defaultValue(), dialog.page() === page]);
    return dialog.accept(dialog.type() === 'prompt' ? 'Bo' : undefined);
  };
  page.on('dialog', answer);
  await page.click('#ask');
  page.removeListener('dialog', answer);
  await page.click('#ask');
  page.once('dialog', (dialog) => dialog.accept());
  await page.click('#ask');
  return { seen, log: await log() };
}

export async function messages({ page, context, open }) {
  await open('form');
  const [message, error, webError] = await Promise.all([
    page.waitForEvent('console', { predicate: (each) => each.type() === 'warning' }),
    page.waitForEvent('pageerror'),
    context.waitForEvent('weberror'),
    page.click('#noisy'),
  ]);
  return [message.text(), message.page() === page, error.name, error.message, webError.error().message];
}

export async function downloads({ page, open }) {
  await open('form');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#report')]);
  await download.saveAs('saved/copy.csv');
  const chunks = [];
  for await (const chunk of await download.createReadStream()) chunks.push(chunk);
  return {
    about: [download.url(), download.suggestedFilename(), await download.failure(), download.page() === page],
    saved: [await readFile('saved/copy.csv', 'utf8'), await readFile(await download.path(), 'utf8')],
    streamed: Buffer.concat(chunks).toString(),
  };
}

export async function captures({ page, open }) {
  await page.setViewportSize({ width: 400, height: 300 });
  await open('list');
  const box = page.locator('#box');
  const plain = await box.screenshot({ animations: 'disabled', caret: 'hide', scale: 'css' });
  const masked = await box.screenshot({ mask: [box], maskColor: 'blue' });
  await page.screenshot({ path: 'shot.jpg', quality: 50 });
  await page.pdf({ path: 'page.pdf', format: 'A4', margin: { top: '1cm' }, printBackground: true });
  return {
    viewport: [page.viewportSize(), pngSize(await page.screenshot({ omitBackground: true }))],
    element: pngSize(plain),
    masked: plain.toString('base64') !== masked.toString('base64'),
    clip: pngSize(await page.screenshot({ clip: { x: 1, y: 2, width: 30, height: 20 } })),
    fullPage: pngSize(await page.screenshot({ fullPage: true }))[1] > 3000,
    jpeg: (await readFile('shot.jpg')).subarray(0, 2).toString('hex'),
    pdf: (await readFile('page.pdf')).subarray(0, 4).toString(),
  };
}
