// The operations in JavaScript, for tabwarden and for Playwright alike.
import { timeAll } from './rounds.mjs';

export const operationsOn = (page) => ({
  open: (url) => page.goto(url),
  async role(row) {
    await page.getByRole('button', { name: `Void ${row}`, exact: true }).click();
    return page.locator('output').innerText();
  },
  text: (row) => page.getByText(`Memo ${row}.`).innerText(),
  async loop() {
    const texts = [];
    for (const link of (await page.locator('td a').all()).slice(-20)) texts.push(await link.innerText());
    return texts;
  },
  async fill(row) {
    await page.getByLabel('Note').fill(`Paid ${row}`);
    return page.locator('textarea').inputValue();
  },
  async keys() {
    await page.getByLabel('Note').pressSequentially('Paid late.');
    return page.locator('textarea').inputValue();
  },
  snapshot: () => page.locator('body').ariaSnapshot(),
  markdown: async () => (await page.markdown()).text,
  screenshot: async () => String.fromCharCode(...(await page.screenshot()).subarray(1, 4)),
  results: async () => (await page.locator('td').allInnerTexts()).join('\n'),
  async download(row) {
    const [download] = await Promise.all([page.waitForEvent('download'), page.locator('#export').click()]);
    await download.saveAs(`${row}.csv`);
    return `${row}.csv`;
  },
});

export default ({ page, input }) => timeAll(operationsOn(page), input);
