export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByRole('button', { name: 'Buy' }).click();
  return page.locator('#log').textContent();
};
