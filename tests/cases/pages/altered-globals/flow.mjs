export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByLabel('Item').fill('tea');
  await page.getByRole('button', { name: 'Add' }).click();
  return {
    log: await page.locator('#log').textContent(),
    items: await page.locator('li').allInnerTexts(),
    data: await page.evaluate((n) => ({ list: [1, n], own: window.own }), 2),
  };
};
