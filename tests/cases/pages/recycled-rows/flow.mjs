export default async ({ page, input }) => {
  await page.goto(input.base);
  for (const n of [14, 22, 16]) await page.getByText(`Item ${n}`, { exact: true }).click();
  return page.locator('pre').textContent();
};
