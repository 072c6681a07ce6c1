import { writeFile } from 'node:fs/promises';
import { outcome } from '../checks.mjs';

export async function values({ page, open }) {
  await open('second');
  const odd = [undefined, Number.NaN, -0, Number.NEGATIVE_INFINITY, 10n ** 20n, new Date(5), /a\/b/gi];
  const sent = [...odd, new URL('http://a.test/x'), new Error('why'), null, { $type: 'date', value: [undefined] }];
  const describe = (all) =>
    all.map((value) => `${value?.constructor.name} ${Object.is(value, -0) ? '-0' : (value?.toJSON?.() ?? value)}`);
  const back = await page.evaluate((all) => all, sent);
  const { method } = {
    method(n) {
      return n + 1;
    },
  };
  return {
    there: await page.evaluate(describe, sent),
    back: describe(back),
    wrapped: back.at(-1),
    method: await page.evaluate(method, 1),
    expression: await page.evaluate('document.title'),
    noArgument: await page.evaluate((missing) => typeof missing),
    thrown: await page.evaluate(() => Promise.reject(new Error('oh no'))).catch(({ message }) => /oh no/.test(message)),
    aFunction: await outcome(() => page.evaluate((given) => given, { call() {} })),
  };
}

export async function evaluatingElements({ page, open }) {
  await open('list');
  return {
    one: await page.locator('b').evaluate((element, suffix) => element.textContent + suffix, '!'),
    all: await page.locator('li').evaluateAll((all, n) => all.length + n, 10),
    none: await page.locator('nav').evaluateAll((all) => all.length),
    short: [await page.$eval('li', (item) => item.id), await page.$$eval('li', (all) => all.map(({ id }) => id))],
    missing: await outcome(() => page.$eval('nav', (nav) => nav.id)),
    several: await outcome(() => page.locator('li').evaluate((item) => item.id)),
  };
}

export async function waitingForFunctions({ page, open }) {
  await open('form');
  await page.click('#later');
  const found = await page.waitForFunction((id) => !document.getElementById(id).hidden && { id }, 'late');
  const polled = await page.waitForFunction('1 + 1', undefined, { polling: 10 });
  const never = await outcome(() => page.waitForFunction(() => false, null, { timeout: 50, polling: 'raf' }));
  return [await found.jsonValue(), await polled.jsonValue(), never];
}

export async function ownContent({ page, open, base }) {
  await writeFile('init.js', 'window.order.push("file")');
  await page.addInitScript((first) => Object.assign(window, { order: [first] }), 'function');
  await page.addInitScript('window.order.push("text")');
  await page.addInitScript({ path: 'init.js' });
  await open('second');
  const order = await page.evaluate('order');
  await page.setContent('<!doctype html><p>Mine</p>');
  const content = await page.content();
  await page.addStyleTag({ content: 'p { display: none }' });
  await page.addScriptTag({ content: 'window.tag = 1' });
  const inline = await page.evaluate('tag');
  await page.addScriptTag({ url: `${base}/tag.js` });
  return { order, content, hidden: await page.isHidden('p'), tags: [inline, await page.evaluate('tag')] };
}

export async function blankContent({ page }) {
  await page.setContent('<button onclick="this.append(1)">Go</button>');
  await page.click('button');
  return page.innerText('button');
}
