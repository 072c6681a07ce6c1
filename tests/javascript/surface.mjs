// Gives the members of Playwright's, from members.mjs, that are neither offered nor refused by name.

import { chromium, request, selectors } from 'playwright';

export default async ({ page, context, browser, input: { base, members } }) => {
  const response = await page.goto(`${base}/form.html`);
  const clicking = async (selector, event, source = page) =>
    (await Promise.all([source.waitForEvent(event), page.click(selector)]))[0];
  const objects = {
    APIRequest: request,
    APIRequestContext: page.request,
    APIResponse: await page.request.get(base),
    Browser: browser,
    BrowserContext: context,
    BrowserType: chromium,
    ConsoleMessage: await clicking('#noisy', 'console'),
    Download: await clicking('#report', 'download'),
    ElementHandle: await page.$('a'),
    FileChooser: await clicking('#file', 'filechooser'),
    Frame: page.mainFrame(),
    FrameLocator: page.frameLocator('iframe'),
    Keyboard: page.keyboard,
    Locator: page.locator('a'),
    Mouse: page.mouse,
    Page: page,
    Request: response.request(),
    Response: response,
    Selectors: selectors,
    WebError: await clicking('#noisy', 'weberror', context),
  };
  page.on('dialog', (Dialog) => Object.assign(objects, { Dialog }).Dialog.dismiss());
  await page.click('#ask');
  await page.route('**', (Route) => Object.assign(objects, { Route }).Route.continue());
  await page.reload();
  const missing = Object.entries(objects).flatMap(([name, object]) =>
    members[name].filter((member) => !(member in object)).map((member) => `${name}.${member}`),
  );
  return { checked: Object.keys(objects).length, missing };
};
