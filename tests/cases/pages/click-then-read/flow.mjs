export default async ({ page, input }) => {
  const here = (url) => url.replace(input.base, 'base/').replace(input.other, 'other/');
  await page.goto(input.base);
  const seen = [];
  for (let i = 0; i < 2; i++) {
    await page.getByRole('link', { name: 'Next' }).click();
    seen.push(`${here(page.url())} ${await page.locator('h1').innerText()}`);
  }
  return seen;
};
