export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByRole('button', { name: 'Review' }).click();
  await page.getByRole('button', { name: 'Keep' }).click();
  return page.locator('#log').textContent();
};
