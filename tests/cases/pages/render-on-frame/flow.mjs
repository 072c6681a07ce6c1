export default async ({ page, input }) => {
  await page.goto(input.base);
  for (let step = 1; step <= 6; step++) await page.getByRole('button', { name: 'Continue' }).click();
  return page.locator('pre').textContent();
};
