// Calls the members that each grant covers, and gives how each ended: `done`, or its error's code.

import { mapValues } from './checks.mjs';

/** Holds one navigation, and gives the result of answering it with `answer`. */
async function routed(page, url, answer) {
  let answering;
  const handler = (route) => {
    answering = answer(route);
    return answering.catch(() => route.abort());
  };
  await page.route(url, handler, { times: 1 });
  await page.goto(url).catch(() => {});
  return answering;
}

function membersOf({ page, side, context, browser, base }) {
  const [button, text] = [page.locator('#button'), page.locator('#text')];
  const made = { name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('a') };
  const cookie = { name: 'a', value: '1' };
  return {
    read: [
      () => Promise.all([page.title(), page.content(), button.innerText(), button.innerHTML(), text.inputValue()]),
      () => Promise.all([button.count(), button.all(), button.allTextContents(), button.getAttribute('id')]),
      () => Promise.all([button.isVisible(), button.isEnabled(), button.boundingBox(), button.waitFor()]),
      () => Promise.all([page.$('a'), page.$$('a'), page.waitForSelector('a'), page.waitForURL(/form/)]),
      () => Promise.all([page.snapshot(), page.text(), page.markdown(), page.links(), page.tables(), page.formState()]),
      () => page.ariaSnapshot(),
      () => page.screenshot(),
      () => page.pdf(),
      () => side.goto(`${base}/second.html`).then((response) => response.text()),
      () => side.reload(),
      () => side.setViewportSize({ width: 500, height: 400 }),
      () => routed(side, `${base}/echo?aborted`, (route) => route.abort()),
      () => routed(side, `${base}/second.html?continued`, (route) => route.continue()),
    ],
    input: [
      () => button.click(),
      () => button.dblclick(),
      () => button.hover(),
      () => page.check('#tick'),
      () => page.selectOption('#size', 's'),
      () => page.setInputFiles('#file', made),
      () => page.dragAndDrop('#source', '#target'),
      () => text.fill('a'),
      () => text.pressSequentially('a'),
      () => text.press('a'),
      () => text.focus(),
      () => text.selectText(),
      () => page.keyboard.down('a'),
      () => page.keyboard.up('a'),
      () => page.keyboard.type('a'),
      () => page.keyboard.insertText('a'),
      () => text.blur(),
      () => text.scrollIntoViewIfNeeded(),
      () => page.mouse.move(410, 10),
      () => page.mouse.click(410, 10),
      () => page.mouse.wheel(0, 1),
      () => page.request.post(`${base}/echo?input`),
      () => routed(side, `${base}/echo?held`, (route) => route.continue({ url: `${base}/echo?input` })),
    ],
    eval: [
      () => page.evaluate("fetch('echo?eval').then(() => {})"),
      () => button.evaluate((element) => element.click()),
      () => button.evaluateAll((all) => all.length),
      () => page.$eval('a', (link) => link.id),
      () => page.$$eval('a', (links) => links.length),
      () => page.waitForFunction('true'),
      () => page.addScriptTag({ content: "fetch('echo?eval')" }),
      () => page.addStyleTag({ content: 'p {}' }),
      () => button.dispatchEvent('click'),
      () => side.addInitScript("fetch('echo?eval')"),
      () => context.addInitScript("fetch('echo?eval')"),
      () => side.setContent('<img src="echo?eval">'),
      () => routed(side, `${base}/made`, (route) => route.fulfill({ body: '<img src="echo?eval">' })),
    ],
    cookies: [
      () => context.cookies(),
      () => context.addCookies([{ ...cookie, url: base }]),
      () => context.clearCookies(),
      () => context.storageState(),
      () => browser.newContext({ storageState: { cookies: [{ ...cookie, domain: '127.0.0.1', path: '/' }] } }),
    ],
    files: [
      () => page.screenshot({ path: 'shot.png' }),
      () => page.pdf({ path: 'page.pdf' }),
      () => page.setInputFiles('#file', 'shot.png'),
    ],
  };
}

export default async ({ page, context, browser, input: { base } }) => {
  const side = await context.newPage();
  await page.goto(`${base}/form.html`);
  const ended = await mapValues(membersOf({ page, side, context, browser, base }), async (calls) => {
    const byEnding = {};
    for (const call of calls) {
      const ending = await call().then(
        () => 'done',
        (error) => error.code,
      );
      byEnding[ending] = [...(byEnding[ending] ?? []), String(call)];
    }
    // Where the calls disagree, show which did what.
    return Object.keys(byEnding).length === 1 ? Object.keys(byEnding)[0] : byEnding;
  });
  const login = await side.goto(`${base}/login`);
  const seen = await (await side.goto(`${base}/seen`)).json();
  return {
    ...ended,
    pageHeard: (await page.textContent('#log')) !== '',
    serverHeard: [...new Set(seen.filter((path) => path.startsWith('/echo')))],
    cookieHeaderShown: (await login.headerValue('set-cookie')) !== null,
  };
};
