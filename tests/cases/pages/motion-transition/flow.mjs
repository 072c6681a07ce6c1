export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByRole('button', { name: 'Details' }).click();
  await page.getByRole('button', { name: 'Close' }).click();
  return page.locator('#log').textContent();
};
