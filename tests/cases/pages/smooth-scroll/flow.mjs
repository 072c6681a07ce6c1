export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByRole('link').click();
  for (const row of [3, 140, 70]) await page.getByRole('button', { name: `Row ${row}`, exact: true }).click();
  return page.locator('#log').textContent();
};
