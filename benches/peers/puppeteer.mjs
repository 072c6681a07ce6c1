// Runs a direct.mjs under Puppeteer in its quickest form that still sends real input: a pipe, the tab that the
// browser starts with, plain CSS, no locators (so no waiting for an element), and text inserted whole.
import puppeteer from 'puppeteer-core';
import { executablePath, sandboxFlags } from './browser.mjs';
import { flow, input } from './runner.mjs';

const browser = await puppeteer.launch({
  executablePath,
  headless: executablePath.includes('headless') ? 'shell' : true,
  pipe: true,
  args: sandboxFlags,
  defaultViewport: { width: 1280, height: 720 },
});
try {
  const [page] = await browser.pages();
  const tab = {
    goto: (url) => page.goto(url),
    click: (css) => page.click(css),
    follow: (css) => Promise.all([page.waitForNavigation(), page.click(css)]),
    async fill(css, text) {
      await page.evaluate((css) => {
        const field = document.querySelector(css);
        field.focus();
        field.select();
      }, css);
      await page.keyboard.sendCharacter(text);
    },
    press: (key) => page.keyboard.press(key),
    select: (css, value) => page.select(css, value),
    texts: (css) => page.evaluate((css) => [...document.querySelectorAll(css)].map((node) => node.innerText), css),
    snapshot: async () => JSON.stringify(await page.accessibility.snapshot()),
  };
  console.log(JSON.stringify(await flow({ tab, input })));
} finally {
  await browser.close();
}
