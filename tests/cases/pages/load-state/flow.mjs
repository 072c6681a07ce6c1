export default async ({ page, input }) => {
  await page.goto(input.base, { waitUntil: 'networkidle' });
  const items = await page.getByRole('listitem').allInnerTexts();
  await page.goto(`${input.base}live.html`);
  return { items, live: await page.locator('p').innerText() };
};
