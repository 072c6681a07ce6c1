export default async ({ page, input }) => {
  const here = (url) => url.replace(input.base, 'base/').replace(input.other, 'other/');
  const response = await page.goto(`${input.base}door`);
  const url = here(page.url());
  const pass = await page.locator('p').innerText();
  await page.getByText('Lift').click();
  await page.waitForURL(input.base);
  return {
    status: response.status(),
    response: here(response.url()),
    url,
    pass,
    final: await page.locator('h2').innerText(),
  };
};
