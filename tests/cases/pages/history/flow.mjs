export default async ({ page, input }) => {
  const here = (url) => url.replace(input.base, 'base/').replace(input.other, 'other/');
  await page.goto(input.base);
  const urls = [];
  await page.getByRole('link').click();
  await page.waitForURL('**/albums');
  urls.push(here(page.url()));
  const hashResponse = await page.goto(`${input.base}albums#jazz`);
  urls.push(here(page.url()));
  for (const step of ['goBack', 'goBack', 'goForward']) {
    await page[step]();
    urls.push(here(page.url()));
  }
  return { urls, hashResponse, view: await page.locator('main').innerText() };
};
